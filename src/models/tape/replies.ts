/** Keeps a model's replies by their prompts, and plays them back in its place. */

import * as z from "zod";
import { derivedId, sha256 } from "../../core/ids.ts";
import { stableJson } from "../../core/json.ts";
import type { ChatMessage, Completion, Model, ModelChoice, Prompt } from "../../core/model/model.ts";
import type { ModelSettings, Tape } from "../../core/model/providers.ts";
import type { Redact } from "../../core/redaction/logger.ts";
import { differenceFrom, notRecorded } from "./missing.ts";
import { aligned, counterparts, type Moment, replaced, withoutPassing } from "./passing-values.ts";
import { Shelf } from "./shelf.ts";

const take = z.object({
  model: z.string(),
  at: z.iso.datetime(),
  prompt: z.array(z.string()),
  reply: z.looseObject({ text: z.string(), toolCalls: z.array(z.unknown()), truncated: z.boolean() }),
});

/** One call. A prompt that was sent several times has several, which are played back in turn. */
type Take = z.output<typeof take>;

function messageText(message: ChatMessage): string {
  const extras =
    message.role === "assistant"
      ? (message.toolCalls ?? []).map(({ name, input }) => `${name} ${stableJson(input)}`)
      : (message.files ?? []).map(({ name, url, bytes }) => `${name} ${bytes ? sha256(bytes) : url}`);
  return [`${message.role}: ${message.text}`, ...extras].join("\n");
}

/** All that decides the reply. The ids of tool calls do not, and the room for output moves with the budget. */
function promptText({ system, tools, schema, temperature, messages = [], text, files }: Prompt): string {
  const asked: ChatMessage[] = text === undefined && !files ? [] : [{ role: "user", text: text ?? "", files }];
  const settings = Object.entries({ tools, schema, temperature }).filter(([, value]) => value !== undefined);
  return [
    ...(system ? [`system: ${system}`] : []),
    ...settings.map(([name, value]) => `${name}: ${stableJson(value)}`),
    ...[...messages, ...asked].map(messageText),
  ].join("\n");
}

const nameOf = (text: string): string => derivedId(withoutPassing(text)).slice(0, 16);

const momentOf = ({ prompt, at }: Take): Moment => ({ text: prompt.join("\n"), at: Date.parse(at) });

function recording(models: Model[], shelf: Shelf<Take[]>, redact: Redact): Model[] {
  const takes = new Map<string, Take[]>();
  return models.map((model) => ({
    ...model,
    async complete(prompt, options) {
      const [text, at] = [redact(promptText(prompt)), new Date().toISOString()];
      const completion = await model.complete(prompt, options);
      const { providerData, ...reply } = completion;
      const name = nameOf(text);
      const kept = { model: model.name, at, prompt: text.split("\n"), reply: redact({ details: reply }).details };
      const all = [...(takes.get(name) ?? []), kept];
      takes.set(name, all);
      shelf.set(name, all);
      return completion;
    },
  }));
}

/** One model stands for all of the list: the first that was recorded. */
function replaying(models: Model[], shelf: Shelf<Take[]>, redact: Redact): Model[] {
  const files = shelf.all().map((all) => all.filter(({ model }) => models.some(({ name }) => name === model)));
  const takes = files.flat();
  const byName = new Map(files.map((all) => [nameOf(all[0]?.prompt.join("\n") ?? ""), all]));
  const plays = new Map<Take, number>();
  const playsOf = (played: Take): number => plays.get(played) ?? 0;
  const complete: Model["complete"] = async (prompt, { onText }) => {
    const now = { text: redact(promptText(prompt)), at: Date.now() };
    const [best] = (byName.get(nameOf(now.text)) ?? [])
      .flatMap((one) => {
        const pairs = counterparts(momentOf(one), now);
        return pairs ? { one, pairs } : [];
      })
      .sort((a, b) => a.pairs.size - b.pairs.size || playsOf(a.one) - playsOf(b.one));
    if (!best) {
      const recorded = takes.map((one) => aligned(momentOf(one), now));
      throw notRecorded("recording_missing", "This prompt", differenceFrom(recorded, now.text));
    }
    plays.set(best.one, playsOf(best.one) + 1);
    const reply: Completion = JSON.parse(replaced(JSON.stringify(best.one.reply), best.pairs));
    if (reply.text) onText(reply.text);
    return reply;
  };
  const model = models.find(({ name }) => takes.some((one) => one.model === name)) ?? models[0];
  return model ? [{ ...model, complete }] : [];
}

export function tapedChoice(
  list: ModelSettings[],
  choose: (list: ModelSettings[]) => ModelChoice,
  { mode, dir }: Tape,
  redact: Redact,
): ModelChoice {
  const shelf = new Shelf(dir, z.array(take));
  // No model is called in a replay, so none is passed over for want of a key.
  const choice = choose(mode === "record" ? list : list.map((settings) => ({ ...settings, key: "unused" })));
  return { ...choice, models: (mode === "record" ? recording : replaying)(choice.models, shelf, redact) };
}
