import { TeamError } from "../../../core/errors.ts";
import type { Part } from "../../../core/task/wire.ts";
import { mediaTypeOf } from "../../../core/text/media-types.ts";

const DATA_URL = /^data:([^;,]{0,200})(?:;[^;,]{1,200}){0,5};base64,/i;

/** A file from base64, a `data:` address or a web address. The last is fetched only by an agent that reads it. */
export function filePart(source: string, name: string | undefined, statedType?: string): Part {
  const isAddress = /^https?:\/\//i.test(source);
  const [prefix = "", urlType] = DATA_URL.exec(source) ?? [];
  const givenName = name || (isAddress ? URL.parse(source)?.pathname.split("/").at(-1) : undefined);
  const mediaType = statedType || urlType || mediaTypeOf(givenName ?? "");
  // Readers go by a file's extension, which for pictures and PDFs is the subtype.
  const filename = givenName || `attachment.${/\/(\w+)$/.exec(mediaType)?.[1]?.replace("plain", "txt") ?? "bin"}`;
  if (isAddress) return { url: source, filename, mediaType };
  const raw = source.slice(prefix.length);
  if (!/[^\w\s+/=-]/.test(raw)) return { raw, filename, mediaType };
  throw new TeamError("invalid_params", `${filename.slice(0, 200)} is not in base64.`, {
    hint: "Send it as data:TYPE;base64,BYTES, or by an http or https address.",
  });
}
