/** Reads a patch as people send one. */

import { hasCode } from "../../core/errors.ts";
import { decodeText } from "../../core/text/encoding.ts";

const FIRST_HEADER = /^(?:diff --git |--- )[^\n]*\n/m;
const HEADER = /^((?:--- |\+\+\+ |[^ +\n-])[^\n]*)\r$/gm;

/** latin1 keeps every byte. PowerShell's `>` writes UTF-16. */
function textOf(bytes: Uint8Array): string {
  const wide = bytes[0] === 0xff && bytes[1] === 0xfe ? decodeText(bytes, "utf-16le") : undefined;
  return Buffer.from(wide ?? bytes)
    .toString("latin1")
    .replace(/^\xef\xbb\xbf/, "");
}

export function isPatch(bytes: Uint8Array): boolean {
  return FIRST_HEADER.test(textOf(bytes));
}

/**
 * Hands the patch to `apply`. Where a mailer or an editor has ended every line with CRLF, nothing says whether
 * a file's own lines did, so each file's part is tried both ways.
 */
export async function applyPatch(bytes: Uint8Array, apply: (patch: Buffer) => Promise<void>): Promise<void> {
  const text = textOf(bytes);
  const asIs = (part: string): Promise<void> => apply(Buffer.from(part, "latin1"));
  if (!FIRST_HEADER.exec(text)?.[0].endsWith("\r\n")) return asIs(text);
  const withLf = (part: string, otherwise: () => Promise<void>): Promise<void> =>
    asIs(part.replaceAll("\r\n", "\n")).catch((error: unknown) =>
      hasCode(error, "patch_invalid") ? otherwise() : Promise.reject(error),
    );
  await withLf(text, async () => {
    const parts = text.split(/(?<=\n)(?=diff --git )/).filter((part) => FIRST_HEADER.test(part));
    for (const part of parts) await withLf(part, () => asIs(part.replace(HEADER, "$1")));
  });
}

/** What `git format-patch` says of where a patch comes from: its own commit, and with `--base` its base. */
export function originOf(bytes: Uint8Array): { commit?: string | undefined; base?: string | undefined } {
  const text = textOf(bytes);
  return {
    commit: /^From ([\da-f]{40,64}) /.exec(text)?.[1],
    base: /^base-commit: ([\da-f]{40,64})\r?$/m.exec(text)?.[1],
  };
}
