/** Everyone outside the team who has a part in a run: its person, a shop, two approvers and a webhook's sender. */

import { randomBytes, randomUUID } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { messageOf } from "../../src/core/errors.ts";
import type { Approval } from "../../src/core/task/approval.ts";
import { sleep } from "../../src/core/waiting.ts";
import { clientConnection, request } from "../../src/team/client/client.ts";

const RUN_TIMEOUT_MS = 100_000;
/** A frozen replica keeps its connections open and answers nothing. */
const TRY_TIMEOUT_MS = 3000;
/** A task that has waited this long has left memory. */
const PARKED_MS = 1300;

export const HOOK_SECRET = `whsec_${randomBytes(24).toString("base64")}`;
export const CLIENTS = {
  person: { token: randomUUID() },
  shop: { token: randomUUID() },
  approver: { token: randomUUID(), groups: ["staff"] },
  denier: { token: randomUUID(), groups: ["staff"] },
};

/** What the person had been told after an update. */
type Sight = { text: string; entries: string };

/** With more than one try, an earlier one may have counted though its answer was lost. */
export interface Answer {
  status: number;
  tries: number;
  body: { outcome?: string; run?: string; approvals?: Approval[]; error?: { message: string } };
}

export interface Watched {
  state: string;
  text: string;
  sights: Sight[];
  events: Answer[];
  /** The approver's, and then the denier's. */
  decisions: Answer[];
  deliveries: Answer[];
}

/** Neighbouring runs send the same file, which is stored once. */
export function fileOf(n: number): Buffer {
  return Buffer.alloc(20_000, `order ${n >> 1};`);
}

export function entriesOf(timeline: readonly { seq: number }[]): string {
  return timeline.map(({ seq }) => `${seq},`).join("");
}

/** Tries again for as long as there is no answer, or a 503. */
async function send(url: string, signal: AbortSignal, headers: Record<string, string>, body?: string): Promise<Answer> {
  for (let tries = 1; ; tries += 1) {
    const init = { method: body ? "POST" : "GET", headers, body, signal: AbortSignal.timeout(TRY_TIMEOUT_MS) };
    const answer = await fetch(url, init)
      .then(async (response) => ({ status: response.status, tries, body: (await response.json()) as Answer["body"] }))
      .catch(() => undefined);
    if (answer && answer.status !== 503) return answer;
    await sleep(200, signal);
  }
}

function as(client: keyof typeof CLIENTS): Record<string, string> {
  return { authorization: `Bearer ${CLIENTS[client].token}` };
}

async function twice(atOnce: boolean, post: () => Promise<Answer>): Promise<Answer[]> {
  return atOnce ? Promise.all([post(), post()]) : [await post(), await post()];
}

function emit(url: string, n: number, signal: AbortSignal): Promise<Answer[]> {
  const headers = { ...as("shop"), "idempotency-key": `payment-${n}` };
  return twice(n % 2 === 0, () => send(`${url}/events/paid/${n}`, signal, headers, JSON.stringify({ n })));
}

function deliver(url: string, n: number, signal: AbortSignal): Promise<Answer[]> {
  const [id, at, body] = [`order-${n}`, new Date(), JSON.stringify({ n })];
  const headers = {
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(at.getTime() / 1000)),
    "webhook-signature": new Webhook(HOOK_SECRET).sign(id, at, body),
  };
  return twice(n % 2 === 0, () => send(`${url}/hooks/order`, signal, headers, body));
}

async function decide(url: string, n: number, signal: AbortSignal): Promise<Answer[]> {
  const { body } = await send(`${url}/approvals`, signal, as("approver"));
  const approval = body.approvals?.find(({ action }) => action === `refund ${n}`);
  if (!approval) throw new Error("The run waits for an approval that is not listed.");
  const answer = async (client: "approver" | "denier", turn: number): Promise<Answer> => {
    // They take turns to be a moment ahead.
    await sleep((n + turn) % 2);
    const decision = JSON.stringify({ approved: client === "approver" });
    return send(`${url}/approvals/${approval.id}`, signal, as(client), decision);
  };
  return Promise.all([answer("approver", 0), answer("denier", 1)]);
}

/** Plays run `n` to its end. The others act on what the person's stream says that the run waits for. */
export async function play(urls: { front: string; back: string }, n: number): Promise<Watched> {
  const signal = AbortSignal.timeout(RUN_TIMEOUT_MS);
  const seen: Watched = { state: "", text: "", sights: [], events: [], decisions: [], deliveries: [] };
  const shown = new Set<string | undefined>();

  async function shows(kind: string, thenMs: number): Promise<void> {
    while (!shown.has(kind) && !seen.state) await sleep(20, signal);
    await sleep(thenMs);
  }

  async function person(): Promise<void> {
    const { state, text } = await request(
      clientConnection("front", urls.front, true, CLIENTS.person.token),
      {
        content: {
          text: String(n),
          files: [{ name: "order.bin", mediaType: "application/octet-stream", bytes: fileOf(n) }],
        },
      },
      {
        signal,
        until: (task) => task.settled,
        onUpdate(task) {
          seen.sights.push({ text: task.text, entries: entriesOf(task.timeline) });
          shown.add(task.data.waiting?.kind);
        },
      },
    );
    Object.assign(seen, { state, text });
  }

  async function shopAndStaff(): Promise<void> {
    // The event comes before its wait, as the wait begins, or when the task has left memory.
    if (n % 3 > 0) await shows("event", n % 3 === 1 ? 0 : PARKED_MS);
    seen.events = await emit(urls.back, n, signal);
    await shows("approval", n % 3 === 0 ? PARKED_MS : 0);
    if (!seen.state) seen.decisions = await decide(urls.back, n, signal);
  }

  async function hookSender(): Promise<void> {
    seen.deliveries = await deliver(urls.back, n, signal);
  }

  return Promise.all([person(), shopAndStaff(), hookSender()]).then(
    () => seen,
    (error: unknown) => ({ ...seen, state: `lost (${messageOf(error)})` }),
  );
}
