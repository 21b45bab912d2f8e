/** What an agent's function may return. */

import { TeamError } from "../errors.ts";
import { isObject } from "../json.ts";
import { hasBody } from "../task/parts.ts";
import type { Reply, TaskFile } from "./content.ts";

export function isReply(value: unknown): value is Reply {
  if (!isObject(value) || typeof (value.text ?? "") !== "string") return false;
  const { files = [], sources = [] } = value;
  const isFile = (file: TaskFile): boolean => isObject(file) && typeof file.name === "string" && hasBody(file);
  const said = "text" in value || "data" in value || "files" in value;
  return said && Array.isArray(files) && files.every(isFile) && Array.isArray(sources) && sources.every(isObject);
}

export function checkedReply(returned: unknown): Reply {
  if (isReply(returned)) return returned;
  throw new TeamError("reply_invalid", "The agent returned something that is neither text nor a reply.", {
    hint: "Return a string, nothing, or { text, data?, files? } where each file has a name and bytes or a url.",
  });
}
