import type { Agent } from "../../core/agent/agent.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import { languageOf } from "../../core/text/language.ts";
import { basisOf } from "../evidence/references.ts";
import { askAgain } from "../peers/ask-again.ts";
import { asksOnlyForFormat } from "../wording/formats.ts";
import { arrange, write } from "./compose.ts";
import { filesOf, formatsOf } from "./deliver.ts";
import { materialOf } from "./material.ts";
import type { ReportOptions } from "./role.ts";
import { templatesFor } from "./template.ts";

const NOTHING = {
  en: "There is nothing to write the report from. Attach notes, put them after a colon, or have them looked up first.",
  ko: "보고서에 담을 내용이 없습니다. 자료를 첨부하거나, 콜론 뒤에 적거나, 먼저 조사를 요청해 주세요.",
};

export function reportAgent(options: ReportOptions, context: AgentContext): Agent {
  return async (task) => {
    const material = await materialOf(task, context);
    const { request, findings, gaps } = material;
    const language = languageOf(typeof task.attached.request === "string" ? task.attached.request : request);
    const nothing = { text: [NOTHING[language], ...gaps].join("\n"), basis: "none" as const };
    // Where looking found nothing, or no attachment could be read, a model's own knowledge must not stand in.
    if (findings.length === 0 && (gaps.length > 0 || task.input.files?.length)) return nothing;

    const { template, others } = await task.step("choose the template", () =>
      templatesFor(task, { request, language, dir: context.dir }, options),
    );
    const date = await task.step("read the date", async () => new Date().toLocaleDateString("sv"));
    const input = { material, template, others, language, date, instruction: options.instruction };
    const same = material.revises && asksOnlyForFormat(request) ? material.earlier : undefined;
    const body = same ?? (await write(task, input)) ?? (findings.length > 0 ? arrange(task, input) : undefined);
    if (!body) return material.topic ? nothing : askAgain(nothing.text);

    const { text, sources } = body;
    const formats = await formatsOf(task, material, options.formats);
    const writtenIn = same ? languageOf(text.split("\n")[0] ?? "") : language;
    const files = await filesOf(task, body, { formats, language: writtenIn, label: template.label });
    return { text, sources, files, basis: basisOf(sources) ?? (findings.length === 0 ? "model" : undefined) };
  };
}
