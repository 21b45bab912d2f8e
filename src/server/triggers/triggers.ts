import { teamFileError } from "../../config/problems.ts";
import type { CronTrigger, Trigger, WebhookTrigger } from "../../config/triggers.ts";
import { hasCode, messageOf, TeamError } from "../../core/errors.ts";
import { clientOwner } from "../../core/task/owner.ts";
import { abortable, ignore } from "../../core/waiting.ts";
import type { LastRun } from "../console/api.ts";
import type { App } from "../http/context.ts";
import { viewerIn } from "../viewer.ts";
import { hookRoutes } from "./hooks.ts";
import { messageFor, submitTick, type TriggerServices } from "./submit.ts";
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
    app.get("/operator/triggers", async (c) => c.json(await this.#lastRuns(viewerIn(c).person ?? "")));
    app.post("/operator/triggers", async (c) => c.json({ time: await this.#fireNow(c.req.query("name")) }));
  }

  async start(takesOver: boolean): Promise<void> {
    const { receipts, clock } = this.#services;
    for (const { trigger, startMs } of await receipts.declare(this.#crons, clock.now())) {
      const { Ticker } = await import("./ticker.ts");
      const ticker = new Ticker(trigger, startMs, this.#services);
      this.#tickers.push(ticker);
      clock.track?.(ticker);
      void ticker.run(takesOver);
    }
  }

  /** Resolves once what is due has been submitted, or cannot be for now. */
  fireDue(): Promise<void> {
    return this.#eachTicker((ticker) => ticker.look());
  }

  stop(): Promise<void> {
    return this.#eachTicker((ticker) => ticker.stop());
  }

  async #lastRuns(person: string): Promise<LastRun[]> {
    const { receipts, runtime } = this.#services;
    const runs: LastRun[] = [];
    for (const trigger of [...this.#crons, ...this.#webhooks]) {
      const latest = await receipts.latest(trigger);
      if (!latest) continue;
      const row = await runtime.log.store.get(latest.run);
      const isWaiting = row?.state === "working" && (await runtime.log.view(row)).waiting;
      runs.push({
        trigger: trigger.name,
        time: latest.time,
        state: isWaiting ? "waiting" : row?.state,
        run: row?.owner === clientOwner(person) ? row.id : undefined,
      });
    }
    return runs;
  }

  /** An extra tick. Its receipt stands for every time before it, so what is due goes first. */
  async #fireNow(name: string | undefined): Promise<string> {
    const trigger = this.#crons.find((one) => one.name === name);
    if (!trigger) {
      const hint = "A webhook runs only on a delivery. `a2a-team check` lists the triggers.";
      throw new TeamError("invalid_params", "This agent has no cron trigger of that name.", { hint });
    }
    const time = new Date(this.#services.clock.now()).toISOString();
    await this.fireDue();
    await submitTick(this.#services, trigger, time);
    return time;
  }

  /** A silent store holds up neither an answer nor a shutdown. What is due then stays due. */
  async #eachTicker(work: (ticker: Ticker) => Promise<void>): Promise<void> {
    if (this.#tickers.length === 0) return;
    await abortable(Promise.all(this.#tickers.map(work)), AbortSignal.timeout(STORE_TIMEOUT_MS)).catch(ignore);
  }
}
