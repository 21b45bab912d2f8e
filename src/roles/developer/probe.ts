import type { Probe } from "../../core/agent/define-agent.ts";
import { problemOf } from "../../core/errors.ts";
import type { RepositoryContext, RepositoryOptions } from "../../repository/options.ts";
import { openRepository } from "../../repository/repository.ts";

/** Goes the way of a run up to its first model call, which also fills the cache of `setup`. */
export async function probeRepository(options: RepositoryOptions, context: RepositoryContext): Promise<Probe[]> {
  const probes: Probe[] = [];
  let subject = "repository";
  try {
    const repository = await openRepository(options, context);
    const base = await repository.resolve();
    probes.push({ subject, ok: true, detail: `${repository.root} at ${base.slice(0, 12)}` });
    subject = options.setup ? "setup" : "working copy";
    const copy = await repository.copyAt(base);
    probes.push({ subject, ok: true, detail: options.setup ?? "ready" });
    subject = "sandbox";
    await copy.run("true").finally(() => copy.remove());
    const detail = context.sandbox.settings.isolated
      ? "ready"
      : "none, so the model's commands run with your own rights";
    return [...probes, { subject, ok: true, detail }];
  } catch (error) {
    return [...probes, { subject, ok: false, detail: problemOf(error) }];
  }
}
