import type { WebhookSettings } from "./trigger-settings.ts";

const MIN_KEY_BYTES = 16;

/** It never quotes the secret. */
export function secretProblem({ signature, secret }: WebhookSettings): string | undefined {
  if (secret !== secret.trim()) return "The secret starts or ends with a space or a line break. Remove that";
  if (signature === "github") return undefined;
  const key = /^whsec_([A-Za-z0-9+/]+)={0,2}$/.exec(secret)?.[1];
  const remedy = 'Copy the other side\'s whole secret, or make one with `echo "whsec_$(openssl rand -base64 32)"`';
  if (!key) return `A Standard Webhooks secret is whsec_ and then its key in base64. ${remedy}`;
  if (Buffer.from(key, "base64").length < MIN_KEY_BYTES) return `Its key has under ${MIN_KEY_BYTES} bytes. ${remedy}`;
  return undefined;
}
