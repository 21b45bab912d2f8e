/** Many open streams, each waiting for a slow model over HTTP. */

import { setTimeout as sleep } from "node:timers/promises";
import { ratio, report } from "./figures.ts";
import { connection, stream } from "./load.ts";
import { other, ours, scratchDir, send } from "./subjects.ts";

const STREAMS = 5000;
const OPENED_AT_ONCE = 100;

export async function streams(): Promise<void> {
  const provider = await other("slow-model");
  const model = { name: "openai/slow", timeout: "10m", url: `http://127.0.0.1:${provider.port}/v1` };
  const team = await ours(scratchDir(), { run: undefined, role: "assistant", model, concurrency: STREAMS + 1 });
  async function answerTimes(label: string): Promise<void> {
    const times: number[] = [];
    for (let round = 0; round < 100; round += 1) {
      const began = performance.now();
      await send(team, "quick");
      times.push(performance.now() - began);
      await sleep(100);
    }
    report(label, times.slice(1), "ms");
  }

  await answerTimes("a request, with no stream open");
  const clients = Array.from({ length: STREAMS }, () => connection(team.port));
  const unopened = clients.values();
  async function open(): Promise<void> {
    for (const client of unopened) {
      const updates = stream(client, "slow");
      while (!(await updates.next()).value.artifactUpdate);
    }
  }
  await Promise.all(Array.from({ length: OPENED_AT_ONCE }, open));
  await answerTimes(`a request, beside ${STREAMS.toLocaleString("en")} streams`);
  ratio("MB at the most", team.peakMb(), "under 500");
  await Promise.all(clients.map((client) => client.destroy()));
  await provider.stop();
  await team.stop();
}
