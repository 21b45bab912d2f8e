import type { Agent } from "../../core/agent/agent.ts";
import { type Source, sourceLabel } from "../../core/agent/content.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import { languageOf } from "../../core/text/language.ts";
import { basisOf } from "../evidence/references.ts";
import { askAgain } from "../peers/ask-again.ts";
import { arrange, write } from "./compose.ts";
import { materialOf } from "./material.ts";
import type { ReportOptions } from "./role.ts";
import { templatesFor } from "./template.ts";

const MAX_NAME_CHARS = 60;

const TEXT = {
  en: {
    references: "References",
    nothing:
      "There is nothing to write the report from. Attach notes, put them after a colon, or have them looked up first.",
  },
  ko: {
    references: "참고 자료",
    nothing: "보고서에 담을 내용이 없습니다. 자료를 첨부하거나, 콜론 뒤에 적거나, 먼저 조사를 요청해 주세요.",
  },
};

/** Titles come from other people's pages, and must stay text. */
function referenceLine({ url, ...source }: Source, index: number): string {
  const label = sourceLabel(source)
    .replace(/\s+/g, " ")
    .replace(/[\\`*[\]<>]/g, "\\$&");
  const link = url && /^https?:/i.test(url) && `<${url.replace(/[<>\s]/g, encodeURIComponent)}>`;
  return `${index + 1}. ${[label, link].filter(Boolean).join(", ")}`;
}

function fileNameOf(title: string): string {
  const words = [...title.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")].slice(0, MAX_NAME_CHARS).join("");
  return `${words.replace(/^-|-$/g, "") || "report"}.md`;
}

export function reportAgent(options: ReportOptions, context: AgentContext): Agent {
  return async (task) => {
    const material = await materialOf(task, context);
    const { request, findings, gaps } = material;
    const language = languageOf(typeof task.attached.request === "string" ? task.attached.request : request);
    const nothing = { text: [TEXT[language].nothing, ...gaps].join("\n"), basis: "none" as const };
    // Where looking found nothing, or no attachment could be read, a model's own knowledge must not stand in.
    if (findings.length === 0 && (gaps.length > 0 || task.input.files?.length)) return nothing;

    const { template, others } = await task.step("choose the template", () =>
      templatesFor(task, { request, language, dir: context.dir }, options),
    );
    const date = await task.step("read the date", async () => new Date().toLocaleDateString("sv"));
    const input = { material, template, others, language, date, instruction: options.instruction };
    const body = (await write(task, input)) ?? (findings.length > 0 ? arrange(task, input) : undefined);
    if (!body) return material.topic ? nothing : askAgain(nothing.text);

    const { text, sources } = body;
    const list =
      sources.length > 0 ? `\n\n## ${TEXT[language].references}\n\n${sources.map(referenceLine).join("\n")}` : "";
    const name = fileNameOf(/^# +(.+)/m.exec(text)?.[1] ?? template.label);
    const files = [{ name, mediaType: "text/markdown", bytes: Buffer.from(`${text}${list}\n`) }];
    return { text, sources, files, basis: basisOf(sources) ?? (findings.length === 0 ? "model" : undefined) };
  };
}
