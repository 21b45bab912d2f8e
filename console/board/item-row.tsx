import { CircleCheck, CircleDashed, CircleX, Hand, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import type { Usage } from "../../src/core/task/extension.ts";
import type { Item } from "../../src/roles/autopilot/board.ts";
import { PHRASES, type Phrases } from "../../src/roles/autopilot/phrases.ts";
import { brief, type Section } from "../../src/roles/autopilot/report.ts";
import { useMeaning } from "../language/errors.ts";
import { useFormat } from "../language/format.ts";
import { language } from "../language/text.ts";
import type { Look } from "../ui/state-marks.tsx";

export interface BoardRow {
  key: string;
  item: Item;
  section: Section;
  /** Those of its needs that are not done. */
  lacking: number[];
  usage: Usage | undefined;
}

export const SECTION_LOOKS: Record<Section, Look & { fill: string }> = {
  done: { icon: CircleCheck, tone: "text-success", fill: "bg-success" },
  failed: { icon: CircleX, tone: "text-error", fill: "bg-error" },
  blocked: { icon: Hand, tone: "text-warning", fill: "bg-warning" },
  underWay: { icon: LoaderCircle, tone: "text-primary", fill: "bg-primary" },
  not_started: { icon: CircleDashed, tone: "text-muted", fill: "bg-base-content/15" },
};

/** The words of the autopilot's own report, in the page's language. */
export function usePhrases(): Phrases {
  return PHRASES[language.useValue()];
}

/** What holds an item up, if anything but a failure does. */
export function holdUpOf({ item: { waitsFor, parts }, lacking }: BoardRow, say: Phrases): string | undefined {
  if (waitsFor) return say.waitsFor(waitsFor);
  if (parts) return say.split(parts.join(", "));
  return lacking.length > 0 ? say.needs(lacking.join(", ")) : undefined;
}

export function ItemRow({ row, onOpen }: { row: BoardRow; onOpen(id: number): void }): ReactNode {
  const say = usePhrases();
  const format = useFormat();
  const { id, title, agent, attempts, error, reason, result } = row.item;
  const { icon: Icon, tone } = SECTION_LOOKS[row.section];
  const meaning = useMeaning()(error, reason ?? "");
  const remark = holdUpOf(row, say) ?? meaning ?? reason ?? result;
  const facts = [agent, attempts > 1 && say.tries(attempts), remark && brief(remark)].filter(Boolean);
  return (
    <button
      type="button"
      onClick={() => onOpen(id)}
      className="flex w-full gap-2.5 rounded-lg px-2 py-1.5 text-left hover:bg-base-content/4"
    >
      <Icon
        role="img"
        aria-label={say[row.section]}
        className={`mt-0.5 ${tone} ${row.section === "underWay" ? "motion-safe:animate-spin" : ""}`}
      />
      <span className="min-w-0 grow">
        <span className="block truncate text-[13px] leading-5 font-medium">
          <span className="mr-0.5 font-normal text-muted tabular-nums">#{id}</span> {brief(title)}
        </span>
        <span className="block truncate text-xs leading-4 text-muted">{facts.join(" · ") || say[row.section]}</span>
      </span>
      {!!row.usage?.costUsd && (
        <span className="shrink-0 text-xs leading-5 text-muted tabular-nums">{format.dollars(row.usage.costUsd)}</span>
      )}
    </button>
  );
}
