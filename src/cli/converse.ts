import { createInterface } from "node:readline/promises";
import type { Connection } from "../a2a/client/connection.ts";
import type { Question } from "../core/task/extension.ts";
import type { RemoteTask } from "../core/task/remote-task.ts";
import { resultOf } from "../core/task/result.ts";
import { languageOf } from "../core/text/language.ts";
import type { Request } from "../team/client/client.ts";
import { cancelRun, interruption, requestUnlessInterrupted } from "./interruption.ts";
import { LiveView } from "./live-view.ts";
import { writtenResult } from "./output-folder.ts";
import { exitCodeOf, type Presentation, printDetails } from "./result-text.ts";
import { paint, printJson, tell } from "./terminal.ts";

export interface OutputOptions {
  out?: string;
  force?: boolean;
  json?: boolean;
}

/** Runs a request to its end, asking the person whatever the agents ask if there is a terminal to ask on. */
export async function converse(
  connection: Connection,
  first: Request,
  options: OutputOptions & Pick<Presentation, "currency">,
): Promise<void> {
  const language = languageOf(first.content.text);
  const interactive = process.stdin.isTTY && process.stderr.isTTY && !options.json;
  const view = new LiveView(
    language,
    !!process.stdout.isTTY && !options.json,
    first.after?.question ? first.after.data.seq : 0,
  );
  const interrupted = interruption();
  const send = (asked: Request): Promise<RemoteTask> =>
    requestUnlessInterrupted(connection, asked, interrupted.signal, (update) => view.update(update));
  let task = await send(first);
  while (interactive && task.question) {
    view.erase();
    const text = await prompt(task.question, interrupted);
    if (text === undefined && !interrupted.signal.aborted) break;
    task = text === undefined ? await cancelRun(connection, task.id) : await send({ content: { text }, after: task });
  }
  if (!options.json) {
    view.finish(task);
    printDetails(task, { language, currency: options.currency });
  }
  const result = options.out ? writtenResult(task, options.out, options.force).result : resultOf(task);
  if (options.json) printJson(result, 2);
  process.exitCode = exitCodeOf(result);
}

/** Undefined when the person leaves without answering: Ctrl-D keeps the run waiting, and Ctrl-C cancels it. */
async function prompt({ kind, text, details }: Question, interrupted: AbortController): Promise<string | undefined> {
  tell(paint("bold", kind === "approval" ? `Approve? ${text}` : text, process.stderr));
  if (details !== undefined) tell(JSON.stringify(details, undefined, 2));
  const lines = createInterface({
    input: process.stdin,
    output: process.stderr,
    prompt: kind === "approval" ? "yes or no> " : "> ",
  });
  lines.on("SIGINT", () => {
    interrupted.abort();
    lines.close();
  });
  lines.prompt();
  try {
    for await (const line of lines) {
      if (line.trim()) return line;
      lines.prompt();
    }
    return undefined;
  } finally {
    lines.close();
  }
}
