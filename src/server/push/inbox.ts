import { createHmac } from "node:crypto";
import { EventEmitter } from "node:events";
import type { Inbox, Waiter } from "../../a2a/client/connection.ts";
import { isSameSecret } from "../../access/webhook-signatures.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { App } from "../http/context.ts";

/**
 * Where peers called with `delivery: push` say that a task has changed. A notification only wakes the call, which then
 * gets the task from the peer. Its body is never read, so a forged, late or repeated one can do no harm.
 */
export class PushInbox implements Inbox {
  readonly #url: string;
  readonly #secret: string;
  readonly #waiting = new EventEmitter();

  constructor(url: string, secret: string) {
    this.#url = url;
    this.#secret = secret;
  }

  webhook({ task, call }: Waiter): { id: string; url: string; token: string } {
    const token = createHmac("sha256", this.#secret).update(`push ${task} ${call}`).digest("hex");
    return { id: call, url: `${this.#url}/notifications/${task}/${call}`, token };
  }

  listen({ call }: Waiter, onNotice: () => void): () => void {
    this.#waiting.on(call, onNotice);
    return () => this.#waiting.off(call, onNotice);
  }

  serve(app: App, runtime: Runtime): void {
    const path = "/notifications/:task/:call";
    // Servers of A2A 0.1 check a webhook by having it repeat a token of theirs.
    app.get(path, (c) => c.text(/^[\w-]{1,128}$/.exec(c.req.query("validationToken") ?? "")?.[0] ?? ""));
    app.post(path, async (c) => {
      const waiter = c.req.param();
      const given = c.req.header("x-a2a-notification-token") ?? c.req.header("authorization")?.replace(/^bearer /i, "");
      if (!isSameSecret(given ?? "", this.webhook(waiter).token)) {
        return c.body(null, 401, { "www-authenticate": "Bearer" });
      }
      if (!this.#waiting.emit(waiter.call)) await runtime.wake(waiter.task);
      return c.body(null, 204);
    });
  }
}
