/** The runtime hides secrets in what an agent delivers, and a verdict has to cover the work as it then is. */

import type { Content } from "../core/agent/content.ts";
import { stableJson } from "../core/json.ts";
import { redactor } from "../core/redaction/logger.ts";
import type { ReviewContext } from "./context.ts";
import type { SignedVerdict } from "./verdict.ts";
import { asReceived } from "./work.ts";

/** The content as it leaves this agent. */
export function asDelivered({ text, data, files = [] }: Content, { slice }: ReviewContext): Content {
  const redact = redactor(slice.secrets);
  const hidden = files.map((file) => ({ ...file, name: redact(file.name), url: redact(file.url) }));
  return asReceived({ ...redact({ text, data }), files: hidden });
}

/** File names, addresses and findings can be read from a verdict's signed part, where nothing can be hidden. */
export function revealsSecret({ work, checks }: SignedVerdict, { slice }: ReviewContext): boolean {
  const readable = [work.files.map(({ name, sha256 }) => [name, sha256.startsWith("url:") && sha256]), checks];
  return stableJson(redactor(slice.secrets)(readable)) !== stableJson(readable);
}
