/** One `tools/call`, from its start to its result. */

import * as z from "zod";
import { TeamError } from "../../../core/errors.ts";
import { jsonResponse } from "../../a2a/exchange.ts";
import { parsed, streamOf, type Visit } from "../core/entrance.ts";
import { follow, handleOf, isAtRest, open, type Run } from "../core/run.ts";
import { progressText } from "../core/wording.ts";
import { whileCancelable } from "./cancellation.ts";
import { formFor, submitForm } from "./elicitation.ts";
import { type Client, errorMessage, MODERN, metaOf, type RpcMessage, resultMessage, rpcErrorOf } from "./protocol.ts";
import { failedResult, toolResult } from "./result.ts";
import { runTool, type Tool, toolsOf } from "./tools.ts";

/** A call that is silent for longer is answered as a stream, whose heartbeat keeps proxies from closing it. */
const PLAIN_ANSWER_MS = 1000;

const FORM = "question";

const JSON_TYPE = { "content-type": "application/json" };

const callParams = z.object({
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()).nullish(),
  requestState: z.string().max(100).optional(),
  inputResponses: z.record(z.string(), z.unknown()).optional(),
});

interface Call {
  visit: Visit;
  client: Client;
  request: RpcMessage;
  tool: Tool;
}

async function runOf({ visit, tool }: Call, params: z.infer<typeof callParams>): Promise<Run> {
  const { requestState: handle, inputResponses } = params;
  if (handle === undefined) return runTool(visit, tool, params.arguments ?? {});
  const response = inputResponses?.[FORM];
  return response === undefined ? { view: await open(visit, handle) } : submitForm(visit, handle, response);
}

/** The messages of the response. The last is the result. */
async function* messages({ visit, client, request, tool }: Call, run: Run): AsyncGenerator<object[], void, void> {
  const { view } = run;
  const { progressToken } = metaOf(request);
  const over = whileCancelable(visit, client, request.id, run);
  let putToPerson: string | undefined;
  // The answer to a form comes in a request of its own, perhaps to another replica, and so is learnt of from the log.
  const isDone = (): boolean => isAtRest(view) && (!view.question || view.question.id !== putToPerson);
  try {
    for (;;) {
      for await (const steps of follow(visit, run, isDone)) {
        const notifications = steps.flatMap((step) => {
          const message = progressToken !== undefined && "entry" in step && progressText(step.entry, view);
          if (!message) return [];
          const params = { progressToken, progress: step.entry.seq, message };
          return { jsonrpc: "2.0", method: "notifications/progress", params };
        });
        if (notifications.length > 0) yield notifications;
      }
      if (!view.question || !client.elicits || client.version === MODERN) break;
      putToPerson = view.question.id;
      yield [{ jsonrpc: "2.0", id: handleOf(view), ...formFor(view, view.question) }];
    }
  } finally {
    // A notification may follow the closing of its call's response.
    if (isAtRest(view)) over();
  }
  const inputRequests = view.question && client.elicits && { [FORM]: formFor(view, view.question) };
  const result = inputRequests
    ? { resultType: "input_required", inputRequests, requestState: handleOf(view) }
    : await toolResult(visit, client, tool, run);
  run.release?.(true);
  yield [resultMessage(request.id, client, result)];
}

async function respond(call: Call, run: Run): Promise<Response> {
  const { visit, request } = call;
  const all = messages(call, run);
  const first = all.next();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const early = await new Promise<object | undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), PLAIN_ANSWER_MS);
    first.then(
      ({ value }) => resolve(value?.[0]),
      () => resolve(undefined),
    );
  });
  clearTimeout(timer);
  if (early && "result" in early) return jsonResponse(early, visit.services.runtime.log.files, JSON_TYPE);
  async function* rest(): AsyncGenerator<object[], void, void> {
    yield (await first).value ?? [];
    yield* all;
  }
  return streamOf(visit, rest(), { failure: (error) => errorMessage(request.id, rpcErrorOf(error)) });
}

export async function callTool(visit: Visit, client: Client, request: RpcMessage): Promise<Response> {
  const params = parsed(callParams, request.params);
  const tools = toolsOf(visit);
  const tool = tools.get(params.name);
  if (!tool) {
    throw new TeamError("invalid_params", `There is no tool "${params.name.slice(0, 100)}".`, {
      hint: `The tools are: ${[...tools.keys()].join(", ")}.`,
    });
  }
  const call = { visit, client, request, tool };
  try {
    return respond(call, await runOf(call, params));
  } catch (error) {
    // What a model can put right is a result, which it is shown.
    if (!(error instanceof TeamError)) throw error;
    return Response.json(resultMessage(request.id, client, failedResult(error)));
  }
}
