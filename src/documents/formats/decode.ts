import { decodeText } from "../../core/text/encoding.ts";
import { type DocumentFile, unreadable } from "../document.ts";

/** UTF-8, unless the media type or the format itself declares a charset. Lines end in \n. */
export function decode({ bytes, mediaType }: DocumentFile, declared?: string): string {
  const charset = /charset="?([\w-]+)/i.exec(mediaType ?? "")?.[1] ?? declared ?? "UTF-8";
  const text = decodeText(bytes, charset);
  if (text !== undefined) return text.replace(/\r\n?/g, "\n");
  throw unreadable(`it is not ${charset} text`, "Save it with the UTF-8 encoding (in Excel, as CSV UTF-8).");
}
