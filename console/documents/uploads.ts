/** The files on their way to the team, and what became of each. They go on while another page is open. */

import { type ErrorInfo, errorInfo, type TeamError } from "../../src/core/errors.ts";
import { agentPath, isOutage, request } from "../shell/api.ts";
import { kept, personal } from "../shell/stored.ts";

export const MAX_DOCUMENT_BYTES = 64_000_000;

/** What systems and editors leave in a folder. */
const HIDDEN = /(^|\/)(\.|~\$|(__MACOSX|node_modules)\/|(thumbs\.db|desktop\.ini)$)/i;

export interface Upload {
  key: string;
  agent: string;
  name: string;
  state: "waiting" | "added" | "replaced" | "skipped" | "tooLarge" | "exists" | "interrupted" | "refused";
  error?: ErrorInfo | undefined;
  replace: boolean;
  /** Gone after a reload. */
  file?: File | undefined;
}

const saved = personal("uploads", "[]");
export const uploads = kept<Upload[]>(JSON.parse(saved.get()));

addEventListener("pagehide", () => {
  const left = uploads
    .get()
    .map(({ file: _, ...one }) => (one.state === "waiting" ? { ...one, state: "interrupted" } : one));
  saved.set(JSON.stringify(left));
});

async function outcomeOf(
  { agent, name, file, replace }: Upload,
  more: boolean,
): Promise<Pick<Upload, "state" | "error">> {
  const query = new URLSearchParams({ name, ...(replace && { replace: "yes" }), ...(more && { more: "yes" }) });
  try {
    await request(agentPath(agent, `documents?${query}`), { method: "PUT", body: file });
    return { state: replace ? "replaced" : "added" };
  } catch (thrown) {
    const error = errorInfo(thrown as TeamError);
    if (error.code === "document_exists") return { state: "exists" };
    return isOutage(error) ? { state: "interrupted" } : { state: "refused", error };
  }
}

const waiting = (): Upload[] => uploads.get().filter(({ state }) => state === "waiting");

let isSending = false;

addEventListener("beforeunload", (event) => {
  if (isSending) event.preventDefault();
});

async function sendAll(): Promise<void> {
  if (isSending) return;
  isSending = true;
  for (let [next, after] = waiting(); next; [next, after] = waiting()) {
    const sent = next;
    const outcome = await outcomeOf(sent, after?.agent === sent.agent);
    uploads.set(uploads.get().map((one) => (one === sent ? { ...one, ...outcome } : one)));
  }
  isSending = false;
}

/** The earlier outcome of a file of the same name gives way. */
export function send(files: readonly Pick<Upload, "agent" | "name" | "file" | "replace">[]): void {
  const all = new Map(uploads.get().map((one) => [one.key, one]));
  for (const { agent, name, file, replace } of files) {
    const key = `${agent}/${name.normalize()}`;
    const isTooLarge = (file?.size ?? 0) > MAX_DOCUMENT_BYTES;
    const state = HIDDEN.test(name) ? "skipped" : isTooLarge ? "tooLarge" : "waiting";
    all.set(key, { key, agent, name, file, replace, state });
  }
  uploads.set([...all.values()]);
  void sendAll();
}
