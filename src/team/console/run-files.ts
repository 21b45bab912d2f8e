/** What the console opens beside a run: its drafts, and the files that it cites. */

import type { TeamFile } from "../../config/team-file.ts";
import type { Source } from "../../core/agent/content.ts";
import type { Viewer } from "../../core/agent/define-agent.ts";
import { sha256 } from "../../core/ids.ts";
import type { Redact } from "../../core/redaction/logger.ts";
import { type Caller, ownerOf } from "../../core/task/owner.ts";
import { toParts } from "../../core/task/parts.ts";
import { decodeText } from "../../core/text/encoding.ts";
import { mediaTypeOf } from "../../core/text/media-types.ts";
import { ignore } from "../../core/waiting.ts";
import { viewerOf } from "../../server/console/caller.ts";
import type { RunServices } from "../../server/console/routes/runs.ts";
import { checkedVerdicts, readAttached, readNoted } from "../runs/noted-files.ts";

/** Reads from an agent's folder what its `readers` allow the viewer. */
type ReadDocument = (agent: string, name: string, viewer: Viewer) => Promise<Uint8Array>;

export function runFiles(team: TeamFile, redact: Redact, readDocument: ReadDocument): RunServices["runFiles"] {
  /** A draft never passed the agents above its own, which would have struck their secrets from it. */
  function withoutSecrets(bytes: Uint8Array): Uint8Array {
    const text = decodeText(bytes);
    const hidden = text && redact(text);
    return hidden && hidden !== text ? Buffer.from(hidden) : bytes;
  }

  /** Without a digest, as from an agent of the user's own, a name is all that there is to go by. */
  async function cited(source: Source, agents: readonly string[], caller: Caller): Promise<Uint8Array | undefined> {
    const { file = "", sha256: digest } = source;
    for (const agent of agents) {
      // Most agents have no documents.
      const bytes = await readDocument(agent, file, viewerOf(caller)).catch(ignore);
      if (bytes && (digest === undefined || sha256(bytes) === digest)) return bytes;
    }
    return digest === undefined ? undefined : readAttached(team, ownerOf(caller), String(digest));
  }

  return {
    cited,
    async rowsAround({ file: name = "", sheet, row = 0 }, bytes) {
      const { readRows } = await import("../../documents/read.ts");
      return readRows({ name, bytes }, { sheet, row });
    },
    async draft(note, { person }) {
      const files = (await readNoted(team, note, person))?.map(({ name, bytes }) => {
        return { name, mediaType: mediaTypeOf(name), bytes: withoutSecrets(bytes) };
      });
      return files && toParts({ text: "", files });
    },
    verdicts: (timeline, { person }) => checkedVerdicts(team, timeline, person),
  };
}
