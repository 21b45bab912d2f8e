import { cardOf } from "../../a2a/card.ts";
import { createGate } from "../../access/gate.ts";
import type { Admission } from "../../access/grant.ts";
import { replaceableGate } from "../../access/replaceable-gate.ts";
import { callerWakers } from "../../access/wake.ts";
import { setVariables } from "../../config/process-variables.ts";
import { quotaFor } from "../../config/quotas.ts";
import type { Slice } from "../../config/slice.ts";
import type { Agent } from "../../core/agent/agent.ts";
import type { AgentDefinition } from "../../core/agent/define-agent.ts";
import type { ModelChoice } from "../../core/model/model.ts";
import { loadOptional, packageVersion } from "../../core/modules/installation.ts";
import { withNamedActions } from "../../core/policy/named-actions.ts";
import { jsonLogger, redactor } from "../../core/redaction/logger.ts";
import { withTools } from "../../core/tools/with-tools.ts";
import { priceOf } from "../../models/price.ts";
import { openQueue } from "../../queue/open.ts";
import { withReview } from "../../review/wrap.ts";
import { passingSearchConsent } from "../../roles/peers/search-consent.ts";
import { passingAudience } from "../../roles/permissions/audience.ts";
import { type Clock, SYSTEM_CLOCK } from "../../runtime/clock.ts";
import type { Environment } from "../../runtime/environment.ts";
import { Eraser } from "../../runtime/erasure/eraser.ts";
import type { Keeping } from "../../runtime/erasure/holdings.ts";
import { sealsFor } from "../../runtime/journal/outcomes.ts";
import { Peers } from "../../runtime/peers.ts";
import { Runtime } from "../../runtime/runtime.ts";
import { Accounts } from "../../runtime/spending/accounts.ts";
import { createEndpoint } from "../../server/a2a/endpoint.ts";
import type { GrpcService } from "../../server/a2a/grpc.ts";
import { TaskHandler } from "../../server/a2a/task-handler.ts";
import { createApp } from "../../server/app.ts";
import type { App } from "../../server/http/context.ts";
import type { Restarts } from "../../server/operator-routes.ts";
import { ApprovalNotices } from "../../server/push/approval-notices.ts";
import { PushInbox } from "../../server/push/inbox.ts";
import { Receipts, withReceipts } from "../../server/triggers/receipts.ts";
import { Triggers } from "../../server/triggers/triggers.ts";
import { Memories } from "../../store/memories.ts";
import { openStore } from "../../store/open.ts";
import { openSpending } from "../../store/spending/open.ts";
import type { Store } from "../../store/store.ts";
import { TaskLog } from "../../store/task-log.ts";
import { eraseFromLogs } from "../erasure/logs.ts";
import { describeAgent, type Share } from "../slices.ts";
import { codeOf, definitionOf } from "./definition.ts";
import { keepRegistered } from "./heartbeat.ts";
import { modelsOf } from "./models.ts";
import { type OpenAgent, openAgent } from "./open-agent.ts";
import { peerConnection } from "./peer-connection.ts";

export interface StartOptions {
  /** Resume every unfinished task. Otherwise only those that a request touches. */
  resume: boolean;
  writeLog(line: string): void;
  /** The process is another program's, whose environment stays as it is. */
  embedded?: boolean | undefined;
  /** One record for all of the agent's replicas, which their supervisors keep up to date. */
  restarts?: Restarts | undefined;
  /** Stand in for the agent's code and its models, in tests. */
  agent?: Agent | AgentDefinition | undefined;
  models?: ModelChoice | undefined;
  clock?: Clock | undefined;
}

export interface RunningAgent {
  app: App;
  /** Whether this process has a task in hand, or one to take up. */
  isBusy(): Promise<boolean>;
  /** Submits what its cron triggers owe, for a host on which no timer runs between requests. */
  fireDue(): Promise<void>;
  /** Its gRPC server, if it has a `grpc_port`. */
  grpc: GrpcService | undefined;
  /** Takes up tasks, and fires triggers. With `takesOver`, another process has done so until now. */
  begin(takesOver?: boolean): Promise<void>;
  /** The team has been reloaded without this process: it fires no trigger, and admits callers by the new `terms`. */
  retire(terms: Terms): Promise<void>;
  /** Hands its tasks on, as `Scheduler.stop` says. It still answers requests. A second call can only hasten that. */
  drain(drainMs: number, finishMs?: number): Promise<void>;
  /** Closes its resources and its store. */
  close(): Promise<void>;
}

/** What decides who gets in to an agent. */
export interface Terms {
  slice: Slice;
  clients: Admission;
}

/** Wires one agent from its share of the team. It listens on no port, and does nothing until it is told to begin. */
export async function prepareAgent(share: Share, options: StartOptions): Promise<RunningAgent> {
  const stops: (() => void | Promise<void>)[] = [];
  const stopAll = async (): Promise<void> => {
    for (const stop of stops.reverse()) await stop();
  };
  let closed: Promise<void> | undefined;
  const close = (): Promise<void> => (closed ??= stopAll());
  try {
    return { ...(await wire(share, options, (stop) => stops.push(stop))), close };
  } catch (error) {
    await close();
    throw error;
  }
}

type OnStop = (stop: () => void | Promise<void>) => void;

/** Opens the agent's code, and gathers all that its tasks run with. Nothing starts. */
export async function environmentOf(
  { slice, grant, review }: Share,
  options: StartOptions,
  store: Store,
  onStop: OnStop,
): Promise<{
  env: Omit<Environment, "events">;
  opened: OpenAgent;
  inbox: PushInbox;
  receipts: Receipts;
  description: string;
}> {
  const { team, name, settings, shared, limits } = slice;
  const { concurrency, rate, retries } = settings;
  const redact = redactor(slice.secrets);
  const logger = jsonLogger(name, redact, options.writeLog);
  const location = { team, name, stateDir: slice.stateDir, store: shared.store };
  const definition = await definitionOf(options.agent ?? (await codeOf(slice)), slice, store.records);
  // A bare function that stands in for an agent keeps that agent's card, and has no use for its options.
  const isBare = typeof options.agent === "function";
  const opened = await openAgent(
    definition,
    isBare ? { ...slice, settings: { ...settings, with: undefined } } : slice,
    logger,
    store,
  );
  onStop(opened.close);

  const { description, skills } = describeAgent(name, settings, isBare ? undefined : definition);
  const models = options.models ?? modelsOf(slice);
  const loop = { contextTokens: models.models[0]?.contextTokens };
  const agent: Agent = (task) => opened.run(withTools(task, loop));

  const peers = new Peers(store.records);
  const inbox = new PushInbox(slice.url, grant.privateKey);
  for (const peer of slice.peers) {
    peers.add(peerConnection({ slice, grant, records: store.records, inbox }, peer), peer.declared);
  }
  const queueRate = rate && { count: rate.count, perMs: rate.per };
  // A team that was started for one request must not take others' tasks from a shared queue.
  const queue = options.resume ? shared.queue : undefined;
  // A role's steps are its inner workings, and it declares its actions itself.
  const ruled = withNamedActions(agent, { steps: !!settings.run });
  const reviewed = await withReview(ruled, { slice, grant, review, records: store.records });
  const strangers = slice.peers.flatMap(({ edge, foreign }) => (foreign ? edge.agent : []));
  const delivering = opened.delivering(reviewed);
  const receipts = new Receipts(store.records);
  const clock = options.clock ?? SYSTEM_CLOCK;
  const env: Omit<Environment, "events"> = {
    name,
    skills,
    limits,
    concurrency,
    retries,
    peers,
    logger,
    redact,
    agent: withReceipts(passingAudience(passingSearchConsent(delivering), strangers), slice.triggers, receipts),
    secrets: slice.secrets,
    seals: sealsFor(slice.secrets),
    variables: slice.env,
    team: slice.team,
    logPlace: slice.logPlace,
    maxQueued: settings.max_queued,
    checkpointed: definition.checkpointed ?? false,
    currentNode: definition.currentNode,
    memories: new Memories(store.records),
    log: new TaskLog(store, { agent: name, redact, logger, soFar: definition.soFar }),
    queue: await openQueue({ ...location, queue, concurrency, rate: queueRate, leaseMs: shared.lease, logger }),
    models,
    keepsPrompts: shared.prompts !== false,
    revision: opened.revision === 1 ? undefined : opened.revision,
    checkInput: opened.checkInput,
    priceOf: (model) => priceOf(slice.models.find((listed) => listed.name === model) ?? { name: model }),
    callers: callerWakers(slice, grant),
    clock,
    rules: slice.rules,
    groups: slice.groups,
    parkAfterMs: settings.park_after,
    leaseMs: shared.lease,
    keep: { ageMs: shared.keep.age, count: shared.keep.count },
  };
  return { env, opened, inbox, receipts, description };
}

function loadGrpc(): Promise<typeof import("../../server/a2a/grpc.ts")> {
  return loadOptional("`grpc_port`", "@grpc/grpc-js @bufbuild/protobuf", () => import("../../server/a2a/grpc.ts"));
}

async function wire(share: Share, options: StartOptions, onStop: OnStop): Promise<Omit<RunningAgent, "close">> {
  const { slice, grant } = share;
  const { team, name, settings, shared, stateDir } = slice;
  if (!options.embedded) onStop(setVariables(slice.env));
  const store = await openStore({ team, name, stateDir, store: shared.store });
  onStop(() => store.close());
  const { env, opened, inbox, receipts, description } = await environmentOf(share, options, store, onStop);
  const { skills, peers, logger, redact, clock } = env;
  const notify = settings.notify ?? shared.notify;
  const { quotas } = slice;
  const open = () => openSpending({ team, stateDir, store: shared.store });
  const accounts =
    quotas && new Accounts({ agent: name, store, open, quotaOf: (person) => quotaFor(quotas, person), clock, logger });
  onStop(() => accounts?.close());
  const runtime: Runtime = new Runtime({
    ...env,
    accounts,
    announce: async (id, approval) => notices?.announce(id, approval),
  });
  const notices = notify && new ApprovalNotices(notify, { slice, runtime, logger, clock });
  if (notices) onStop(() => notices.stop());
  const { gate, replaceGate } = replaceableGate(createGate(slice, grant, logger));
  const served = { version: packageVersion(), security: gate.security, grpcPort: settings.grpc_port };
  const facts = { ...slice, ...redact({ description, skills }), ...served };
  const card = cardOf({ ...facts, skills: facts.skills.filter((skill) => !skill.private) });
  const extendedCard = cardOf(facts);
  const handler = new TaskHandler(runtime, slice);
  const keeping: Keeping = { store, erasable: opened.erasable, eraseFromLogs: (tasks) => eraseFromLogs(slice, tasks) };
  const eraser = new Eraser(keeping, runtime, logger);
  onStop(() => eraser.close());
  const parts = { gate, handler, runtime, eraser, peers, hooks: opened };
  const services = { slice, grant, card, extendedCard, ...parts, logger, onStop };
  const endpoint = createEndpoint(services);
  const grpc = settings.grpc_port ? (await loadGrpc()).grpcService(services, endpoint) : undefined;
  const app = createApp({ ...services, restarts: options.restarts }, endpoint);
  inbox.serve(app, runtime);
  const triggers = new Triggers(slice.triggers, { runtime, receipts, clock, logger });
  await triggers.check();
  if (options.resume) triggers.serve(app);
  let unregister: ReturnType<typeof keepRegistered> | undefined;
  return {
    app,
    grpc,
    isBusy: () => runtime.isBusy(),
    fireDue: () => triggers.fireDue(),
    async begin(takesOver = false) {
      await eraser.start();
      await runtime.start(options);
      // A team that was started for one command fires no trigger.
      if (!options.resume) return;
      unregister = keepRegistered(slice, logger);
      await triggers.start(takesOver);
    },
    async retire(terms) {
      void triggers.stop();
      void unregister?.(true);
      await replaceGate(createGate(terms.slice, { ...grant, clients: terms.clients }, logger));
    },
    async drain(drainMs, finishMs) {
      await Promise.all([runtime.stop(drainMs, finishMs), triggers.stop(), unregister?.(false)]);
    },
  };
}
