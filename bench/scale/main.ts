/** npm run bench:scale -- [replicas] [cost] [dbos] [--backend all|redis|postgres|sqlite] */

import { parseArgs } from "node:util";
import { report } from "../speed/figures.ts";
import { cost } from "./cost.ts";
import { type Backend, backendsNamed, type Servers, startServers } from "./processes.ts";
import { throughput } from "./throughput.ts";
import { versusDbos } from "./versus-dbos.ts";

async function onNew<T>(backend: Backend, measure: (servers: Servers) => Promise<T>): Promise<T> {
  const servers = await startServers(backend);
  return measure(servers).finally(servers.close);
}

const MEASURES: Record<string, (backend: Backend) => Promise<void>> = {
  async replicas(backend) {
    console.log(`${backend}: an agent that waits 200 ms`);
    const one = report("one replica", [await onNew(backend, (servers) => throughput(servers, 1))], "tasks/s");
    const four = report("four replicas", [await onNew(backend, (servers) => throughput(servers, 4))], "tasks/s");
    report("four against one", [four / one], "times");
  },
  async cost(backend) {
    for (const steps of [0, 3]) {
      console.log(`${backend}: each task of ${steps} steps`);
      const figures = await onNew(backend, (servers) => cost(servers, steps));
      for (const [name, value] of Object.entries(figures)) report(name, [value], "");
    }
  },
  dbos: async (backend) => void (backend === "postgres" && (await versusDbos())),
};

const options = { backend: { type: "string", default: "all" } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
for (const name of positionals.length > 0 ? positionals : Object.keys(MEASURES)) {
  const measure = MEASURES[name];
  if (!measure) throw new Error(`The measures are ${Object.keys(MEASURES).join(", ")}.`);
  for (const backend of backendsNamed(values.backend)) await measure(backend);
}
