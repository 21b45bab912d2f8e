/** A run's steps and model calls, as a person reads them. */

import type { TeamSettings } from "../config/schema.ts";
import type { ToolCall } from "../core/model/model.ts";
import type { ModelCall } from "../core/task/model-calls.ts";
import { kindOf } from "../runtime/journal/operation.ts";
import type { RunStep } from "../team/runs/inside.ts";
import { costText } from "./result-text.ts";
import { paint, print, tell } from "./terminal.ts";

export function printSteps(steps: readonly RunStep[]): void {
  if (steps.length === 0) return;
  const width = steps.reduce((most, { step }) => Math.max(most, step.length), 0);
  print("\n", paint("bold", "Steps"));
  for (const { step, agent, label, reused, error, isCutOff } of steps) {
    // The key of a model call is for the journal, and tells a reader nothing.
    const what = kindOf(label) === "generate" ? "generate" : label;
    const cutOff = kindOf(label) === "step" ? "cut off, and may have taken effect" : "cut off";
    const fate = error?.code ?? (isCutOff ? cutOff : reused && "reused");
    print(paint("dim", `${step.padEnd(width)}  ${agent}: ${what}${fate ? ` (${fate})` : ""}`));
  }
}

function printMessage(role: string, said: { text: string; toolCalls?: ToolCall[]; files?: string[] }): void {
  const { text, toolCalls = [], files = [] } = said;
  const calls = toolCalls.map(({ name, input }) => `→ ${name} ${JSON.stringify(input)}`);
  print(paint("cyan", `${role}:`));
  for (const part of [text, ...calls, ...files.map((name) => `(${name})`)]) if (part) print(part.replace(/^/gm, "  "));
}

export function printCalls(calls: readonly ModelCall[], { currency, prompts }: TeamSettings): void {
  if (calls.length === 0)
    tell(prompts === false ? "The team file has `prompts: false`, so none was kept." : "The run called no model.");
  for (const { step, agent, model, messages, tools, reply, error, tokens, costUsd } of calls) {
    const usage = tokens && { ...tokens, modelCalls: 1, costUsd, complete: true };
    const spent = usage ? [`${usage.inputTokens} tokens in, ${usage.outputTokens} out`, costText(usage, currency)] : [];
    print(paint("bold", [...(step ? [`step ${step}`] : []), agent, model, ...spent].join(" · ")));
    if (tools.length > 0) print(paint("cyan", "tools: "), tools.map(({ name }) => name).join(", "));
    for (const message of messages) printMessage(message.role, message);
    if (reply) printMessage("reply", reply);
    if (error) printMessage("error", { text: `${error.code}: ${error.message}` });
    if (messages.length === 0) print(paint("dim", "Its prompt was not kept."));
    else if (!reply && !error) print(paint("dim", "It gave no reply."));
    print();
  }
}
