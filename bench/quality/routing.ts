/** CLINC150's queries, routed with no model to ten agents: a domain each, 15 skills, 5 examples a skill. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Peer } from "../../src/index.ts";
import { router } from "../../src/roles/peers/routing/router.ts";

const EXAMPLES = 5;
const TARGET = 0.88;

type Queries = [text: string, intent: string][];

export async function routing(dataDir: string): Promise<void> {
  const read = (name: string): string => readFileSync(join(dataDir, "routing", `clinc150.${name}.json`), "utf8");
  const { train, val }: Record<"train" | "val", Queries> = JSON.parse(read("train-val"));
  const domains = Object.entries<string[]>(JSON.parse(read("domains")));
  const spoken = (name: string): string => name.replaceAll("_", " ");
  const peers = domains.map(
    ([domain, intents]): Peer => ({
      name: domain,
      description: spoken(domain),
      skills: intents.map((id) => {
        const examples = train.filter(([, intent]) => intent === id).map(([text]) => text);
        return {
          id,
          name: spoken(id),
          description: spoken(id),
          tags: [spoken(id)],
          examples: examples.slice(0, EXAMPLES),
        };
      }),
    }),
  );
  const domainOf = new Map(domains.flatMap(([domain, intents]) => intents.map((intent) => [intent, domain])));
  const route = router();
  const right =
    val.filter(([text, intent]) => route(peers, text).peer?.name === domainOf.get(intent)).length / val.length;
  console.log(`Routing CLINC150 by cards: ${right.toFixed(3)} of ${val.length} validation queries (target ${TARGET})`);
}
