import type { AgentContext } from "../../core/agent/context.ts";
import type { Probe } from "../../core/agent/define-agent.ts";
import { problemOf, TeamError } from "../../core/errors.ts";
import { withCopy } from "../../review/proof/change.ts";
import { listed, PHRASES } from "../../review/proof/phrases.ts";
import { runAtBase } from "../../review/proof/suite-run.ts";
import { type RepositoryReview, suitesOf } from "./options.ts";
import { repositoryOf } from "./repository.ts";

/** Runs `setup` and each suite at the base, as a review would. */
export async function probeRepository(options: RepositoryReview, context: AgentContext): Promise<Probe[]> {
  const probes: Probe[] = [];
  let subject = "repo";
  try {
    const place = { repository: await repositoryOf(options, context), signal: undefined };
    const base = await place.repository.resolve();
    if (options.setup) subject = "setup";
    await withCopy(place, base, (copy) => copy.run("true"));
    probes.push({ subject, ok: true, detail: `ready at ${base.slice(0, 12)}` });
    for (const one of suitesOf(options)) {
      subject = one.name ?? "suite";
      const run = await withCopy(place, base, (copy) => runAtBase(copy, one));
      const having = (wanted: string): string[] =>
        run.tests.flatMap(({ name, outcome }) => (outcome === wanted ? name : []));
      const [passed, failed] = [having("passed"), having("failed")];
      const tally = PHRASES.en.tally(passed.length, failed.length, having("skipped").length);
      const more = passed.length === 0 ? run.output : failed.length > 0 && `These fail at the base: ${listed(failed)}.`;
      probes.push({ subject, ok: passed.length > 0, detail: more ? `${tally} ${more}` : tally });
    }
  } catch (error) {
    if (!(error instanceof TeamError)) throw error;
    probes.push({ subject, ok: false, detail: problemOf(error) });
  }
  return probes;
}
