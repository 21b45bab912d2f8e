import type { Documents, ListedDocument } from "../core/agent/define-agent.ts";
import { TeamError } from "../core/errors.ts";
import { mediaTypeOf } from "../core/text/media-types.ts";
import { lackedBy, wordsOf } from "../core/text/word-match.ts";
import { ignore } from "../core/waiting.ts";
import type { DocumentPage } from "./console/api.ts";
import { readBytes } from "./http/body.ts";
import type { App, HttpContext } from "./http/context.ts";
import type { AgentServices } from "./services.ts";
import { viewerIn } from "./viewer.ts";

const PAGE_SIZE = 20;

export function keepsNoDocuments(agent: string): TeamError {
  return new TeamError("invalid_params", `${agent} keeps no documents.`, { hint: "Name an agent whose role is docs." });
}

/** A page past the end is the last one, as after the removal of a page's only file. */
function pageOf(all: ListedDocument[], { search = "", only, from }: Record<string, string>): DocumentPage {
  const words = wordsOf(search.slice(0, 200));
  const troubled = all.filter(({ problem }) => problem);
  const found = (only === "troubled" ? troubled : all).filter(({ name }) => lackedBy(name, words).length === 0);
  const wanted = Math.max(0, Math.min(Number(from) || 0, found.length - 1));
  const start = wanted - (wanted % PAGE_SIZE);
  const documents = found.slice(start, start + PAGE_SIZE);
  return { documents, from: start, pageSize: PAGE_SIZE, matches: found.length, troubled: troubled.length };
}

/** The documents that an agent shares, which the operator opens for a person in the console. */
export function documentRoutes(app: App, { slice, hooks }: AgentServices): void {
  function opened(c: HttpContext): { documents: Documents; name: string; groups: readonly string[] } {
    if (!hooks.documents) throw keepsNoDocuments(slice.name);
    return { documents: hooks.documents, name: c.req.query("name") ?? "", groups: viewerIn(c).groups };
  }

  app.get("/operator/documents", async (c) => {
    const { documents, name, groups } = opened(c);
    const bytes = await documents.read(name, groups);
    if (bytes) return c.body(new Uint8Array(bytes));
    throw new TeamError("invalid_params", `There is no document ${name}.`, { hint: "Give the `file` of a source." });
  });

  app.get("/operator/documents/list", async (c) => {
    const { documents, groups } = opened(c);
    const all = await documents.list?.(groups);
    // What is wrong with a file is for those who can mend it.
    const shown = viewerIn(c).isAdmin
      ? all
      : all?.flatMap(({ problem: _, ...document }) => (document.state === "unreadable" ? [] : document));
    return Response.json(shown ? pageOf(shown, c.req.query()) : null);
  });

  app.post("/operator/documents", async (c) => {
    const { documents, name, groups } = opened(c);
    const how = { replace: !!c.req.query("replace"), more: !!c.req.query("more") };
    await documents.add({ name, mediaType: mediaTypeOf(name), bytes: await readBytes(c) }, groups, how);
    return c.json({ name });
  });

  app.post("/operator/documents/index", async (c) => Response.json(await opened(c).documents.index(ignore)));

  app.delete("/operator/documents", async (c) => {
    const { documents, name, groups } = opened(c);
    if (!documents.remove) {
      const hint = "Give the agent's `documents` a `remove`.";
      throw new TeamError("invalid_params", `${slice.name} cannot remove a document.`, { hint });
    }
    await documents.remove(name, groups);
    return c.json({ name });
  });
}
