/** A team inside another program. Importing this loads nothing else: the team starts at its first request. */

import type { Agent } from "../../core/agent/agent.ts";
import type { AgentDefinition } from "../../core/agent/define-agent.ts";
import type { ErasureReport } from "../../core/task/erasure.ts";
import type { SignedIn } from "../../core/task/owner.ts";
import { ignore } from "../../core/waiting.ts";
import type { Embedding } from "./embedded-team.ts";

export interface EmbedOptions {
  /** The code of these agents, in place of their `run` modules, so that the program's own bundler builds it. */
  agents?: Record<string, Agent | AgentDefinition> | undefined;
  /** Keeps a serverless host from suspending the process while tasks run, such as Next.js's `after`. */
  waitUntil?: ((work: Promise<void>) => void) | undefined;
}

export interface HandlerOptions {
  /** By default, the team's entry. */
  agent?: string | undefined;
  /** Where the handler is mounted, such as `/api/agent`. */
  path?: string | undefined;
  /** Names the person whom the program has signed in, and their groups. With no name, the request needs a client's token. */
  identify?: ((request: Request) => SignedIn | undefined | Promise<SignedIn | undefined>) | undefined;
}

export interface EmbeddedTeam {
  /** One agent, as a standard A2A server. */
  handler(options?: HandlerOptions): (request: Request) => Promise<Response>;
  /**
   * Erases all that is a signed-in person's or, with `run`, one run of theirs, as `a2a-team erase --yes` does.
   * `person` is the name that `identify` gives.
   */
  erase(person: string, run?: string): Promise<ErasureReport>;
  /** Running tasks get `drainMs` to finish, and the rest resume elsewhere or at the next request. */
  stop(drainMs?: number): Promise<void>;
}

export function embedTeam(file: string, options: EmbedOptions = {}): EmbeddedTeam {
  let starting: Promise<Embedding> | undefined;
  const started = (): Promise<Embedding> => {
    starting ??= import("./embedded-team.ts")
      .then(({ Embedding }) => Embedding.start(file, options))
      .catch((error: unknown) => {
        // The next request tries again, since the store may be back by then.
        starting = undefined;
        throw error;
      });
    return starting;
  };
  return {
    handler: (mount = {}) => {
      return (request) =>
        started().then(
          (embedding) => embedding.handle(request, mount),
          async (error) => (await import("./embedded-team.ts")).startFailure(error),
        );
    },
    erase: async (person, run) => (await started()).erase(person, run),
    async stop(drainMs = 0) {
      const stopping = starting;
      starting = undefined;
      await (await stopping?.catch(ignore))?.stop(drainMs);
    },
  };
}
