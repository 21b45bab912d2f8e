/** The developer's reply, as it is written and as a later round, a later turn and the delivery read it. */

import * as z from "zod";
import type { Reply, TaskFile } from "../../core/agent/content.ts";
import { mediaTypeOf } from "../../core/text/media-types.ts";

const PATCH_FILE = "change.patch";

const id = z.string().regex(/^[0-9a-f]{40,64}$/);

export const resultData = z.object({ branch: z.string(), base: id, commit: id });

/** The rest of the commit, and who made it. */
const origin = z.object({ parent: id, message: z.string(), time: z.int(), task: z.string(), run: z.string() });

export type Draft = z.infer<typeof resultData> & z.infer<typeof origin>;

export function replyOf(text: string, { branch, base, commit, ...rest }: Draft, patch: Uint8Array): Reply {
  const files = [{ name: PATCH_FILE, mediaType: mediaTypeOf(PATCH_FILE), bytes: patch }];
  // A reviewer holds a later step to a proof of its own, and so has to know where the step starts.
  const data = { branch, base, commit, ...(rest.parent !== base && { parent: rest.parent }) };
  return { text, data, files, attached: { change: rest } };
}

export function draftIn<File extends TaskFile>(reply: Reply<File> | undefined): (Draft & { file: File }) | undefined {
  const { data } = resultData.safeParse(reply?.data);
  const { data: rest } = origin.safeParse(reply?.attached?.change);
  const file = reply?.files?.find(({ name }) => name === PATCH_FILE);
  return data && rest && file && { ...data, ...rest, file };
}

/** As git counts them, so a rename is one. No line of a file's content starts so in a patch. */
export function countFiles(stored: string): number {
  return new Set(stored.split("\n").filter((line) => line.startsWith("diff --git "))).size;
}

/** A patch need not be UTF-8. Unlike base64, latin1 lets the journal see the secrets that it must not store. */
export function storePatch(patch: Uint8Array): string {
  return Buffer.from(patch).toString("latin1");
}

export function restorePatch(stored: string): Buffer {
  return Buffer.from(stored, "latin1");
}
