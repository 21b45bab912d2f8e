import { teamFileError } from "../../config/problems.ts";
import type { CronTrigger, Trigger, WebhookTrigger } from "../../config/triggers.ts";
import { hasCode, messageOf } from "../../core/errors.ts";
import { abortable, ignore } from "../../core/waiting.ts";
import type { App } from "../http/context.ts";
import { hookRoutes } from "./hooks.ts";
import { messageFor, type TriggerServices } from "./submit.ts";
import type { Ticker } from "./ticker.ts";

const STORE_TIMEOUT_MS = 3000;

/** One agent's triggers. A tick or a delivery is an ordinary request, which the runtime takes like any other. */
export class Triggers {
  readonly #crons: CronTrigger[];
  readonly #webhooks: WebhookTrigger[];
  readonly #services: TriggerServices;
  readonly #tickers: Ticker[] = [];

  constructor(triggers: readonly Trigger[], services: TriggerServices) {
    this.#crons = triggers.filter((trigger) => "cron" in trigger);
    this.#webhooks = triggers.filter((trigger) => "webhook" in trigger);
    this.#services = services;
  }

  /** Only the agent's own code knows its `input`, so this fault of the team file shows when the agent starts. */
  async check(): Promise<void> {
    for (const trigger of this.#crons) {
      await this.#services.runtime.checkRequest(messageFor(trigger, "", trigger.data)).catch((error: unknown) => {
        if (!hasCode(error, "skill_input_invalid")) throw error;
        const { place, name, to } = trigger;
        const fault = messageOf(error).replace(/\.$/, "");
        throw teamFileError([`${place}: triggers.${name}: ${fault}. Give it \`data\` that fits the input of ${to}.`]);
      });
    }
  }

  serve(app: App): void {
    hookRoutes(app, this.#webhooks, this.#services);
  }

  async start(): Promise<void> {
    const { receipts, clock } = this.#services;
    for (const { trigger, startMs } of await receipts.declare(this.#crons, clock.now())) {
      const { Ticker } = await import("./ticker.ts");
      const ticker = new Ticker(trigger, startMs, this.#services);
      this.#tickers.push(ticker);
      clock.track?.(ticker);
      void ticker.run();
    }
  }

  /** Resolves once what is due has been submitted, or cannot be for now. */
  fireDue(): Promise<void> {
    return this.#eachTicker((ticker) => ticker.look());
  }

  stop(): Promise<void> {
    return this.#eachTicker((ticker) => ticker.stop());
  }

  /** A silent store holds up neither an answer nor a shutdown. What is due then stays due. */
  async #eachTicker(work: (ticker: Ticker) => Promise<void>): Promise<void> {
    if (this.#tickers.length === 0) return;
    await abortable(Promise.all(this.#tickers.map(work)), AbortSignal.timeout(STORE_TIMEOUT_MS)).catch(ignore);
  }
}
