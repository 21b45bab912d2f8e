import { refusalLog } from "../../access/refusal.ts";
import { verifyGithub, verifyStandard } from "../../access/webhook-signatures.ts";
import type { WebhookTrigger } from "../../config/triggers.ts";
import { TeamError } from "../../core/errors.ts";
import { hasRoundedNumber, isObject, type Json } from "../../core/json.ts";
import { readBytes } from "../http/body.ts";
import type { App, HttpContext } from "../http/context.ts";
import { jsonOf } from "../http/parse-json.ts";
import { messageFor, submit, type TriggerServices } from "./submit.ts";

export const HOOKS_PATH = "/hooks";

interface Sender {
  maxBytes: number;
  verify: typeof verifyGithub;
  /** Undefined for a delivery that only tries the address. */
  read(body: Buffer, c: HttpContext): { data: Json; event?: string | undefined } | undefined;
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** A 64-bit id would be rounded to another's, and its sender cannot be asked to quote it. So it is kept as text. */
function dataOf(body: Buffer): Json {
  const data = jsonOf(body);
  if (!hasRoundedNumber(data)) return data;
  const quoted = (token: string): string =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
  return jsonOf(Buffer.from(body.toString().replace(STRING_OR_NUMBER, quoted)));
}

const SENDERS: Record<WebhookTrigger["webhook"]["signature"], Sender> = {
  standard: { maxBytes: 2 ** 20, verify: verifyStandard, read: (body) => ({ data: dataOf(body) }) },
  github: {
    // GitHub sends nothing larger.
    maxBytes: 25 * 2 ** 20,
    verify: verifyGithub,
    // No header is signed, so the body itself says whether it is a form, and whether it is a ping.
    read(body, c) {
      const isForm = body.toString("latin1", 0, 8) === "payload=";
      const data = dataOf(isForm ? Buffer.from(new URLSearchParams(body.toString()).get("payload") ?? "") : body);
      const event = c.req.header("x-github-event");
      return event === "ping" || (isObject(data) && "zen" in data && "hook_id" in data) ? undefined : { data, event };
    },
  },
};

/** The signature is the sender's only credential, so an agent that admits no client has these routes too. */
export function hookRoutes(
  app: App,
  triggers: readonly WebhookTrigger[],
  { runtime, logger, receipts, clock }: TriggerServices,
): void {
  const logRefusal = refusalLog(logger, "webhook");

  async function deliver(c: HttpContext, trigger: WebhookTrigger): Promise<Response> {
    const { maxBytes, verify, read } = SENDERS[trigger.webhook.signature];
    const body = await readBytes(c, maxBytes);
    const verified = verify(trigger.webhook.secret, { header: (name) => c.req.header(name), body });
    if ("refusal" in verified) {
      throw new TeamError("unauthenticated", "The delivery has no valid signature.", {
        hint: "The reason is in the agent's log.",
        cause: verified.refusal,
      });
    }
    const content = read(body, c);
    if (!content) return c.json({ run: null });
    const message = messageFor(trigger, verified.id, content.data);
    const earlier = await receipts.runOfDelivery(message.messageId);
    const run = earlier ?? (await submit(runtime, trigger, message, { event: content.event }));
    if (!earlier) {
      const time = new Date(clock.now()).toISOString();
      await Promise.all([
        receipts.putDelivery(trigger, message.messageId, run),
        receipts.putLatest(trigger, time, run),
      ]);
    }
    return c.json({ run }, 202);
  }

  app.post(`${HOOKS_PATH}/:name`, (c) => {
    const trigger = triggers.find(({ name }) => name === c.req.param("name"));
    if (!trigger) {
      throw new TeamError("webhook_not_found", "This agent has no webhook of that name.", {
        hint: "`a2a-team check` prints the address of each.",
      });
    }
    return deliver(c, trigger).catch((error: unknown) => {
      if (error instanceof TeamError)
        logRefusal(`triggers.${trigger.name}: ${typeof error.cause === "string" ? error.cause : error.message}`);
      throw error;
    });
  });
}
