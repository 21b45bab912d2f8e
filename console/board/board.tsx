import { OctagonPause, Play } from "lucide-react";
import { type ReactNode, useCallback, useMemo, useState } from "react";
import { isObject } from "../../src/core/json.ts";
import type { TimelineEntry } from "../../src/core/task/extension.ts";
import { goOn } from "../../src/core/task/follow-ups.ts";
import { isEnded } from "../../src/core/task/wire.ts";
import type { RunResult } from "../../src/react/index.ts";
import { Board, type BoardState } from "../../src/roles/autopilot/board.ts";
import { ledgersByItem } from "../../src/roles/autopilot/item-usage.ts";
import { isLeft, type Section, sectionOf } from "../../src/roles/autopilot/report.ts";
import { useFollowUp } from "../inside/use-follow-up.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { Problem } from "../ui/notices.tsx";
import { SkipTo } from "../ui/skip-to.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { ItemDialog } from "./item-dialog.tsx";
import { type BoardRow, ItemRow, SECTION_LOOKS, usePhrases } from "./item-row.tsx";

interface Props {
  result: RunResult;
  timeline: readonly TimelineEntry[];
}

const END_ID = "board-end";
const ORDER = Object.keys(SECTION_LOOKS) as Section[];

/** The result of an ended run also says what its end cut off. */
function boardOf({ result, timeline }: Props): { state: BoardState; rows: BoardRow[] } {
  const notes = timeline.flatMap((entry) => (entry.type === "note" && entry.task === result.run ? entry : []));
  const board = Board.fromNotes(notes) ?? new Board();
  if (isEnded(result.state) && isObject(result.data)) board.change(result.data);
  const ledgers = ledgersByItem(timeline, result.run);
  const rows = board.items.map((item) => ({
    key: String(item.id),
    item,
    section: sectionOf(item),
    lacking: item.state === "not_started" ? board.lacking(item) : [],
    usage: ledgers.get(item.id)?.usage,
  }));
  return { state: board.state, rows };
}

export function BoardView({ result, timeline }: Props): ReactNode {
  const t = useText();
  const say = usePhrases();
  const { state, rows } = useMemo(() => boardOf({ result, timeline }), [result, timeline]);
  const [chosen, setChosen] = useState<Section>();
  const [openId, setOpenId] = useState(0);
  const counts = new Map<Section, number>();
  for (const { section } of rows) counts.set(section, (counts.get(section) ?? 0) + 1);
  const filter = chosen && counts.size > 1 && counts.has(chosen) ? chosen : undefined;
  const shown = useMemo(() => rows.filter(({ section }) => section === (filter ?? section)), [rows, filter]);
  const render = useCallback((row: BoardRow) => <ItemRow row={row} onOpen={setOpenId} />, []);
  const opened = rows[openId - 1];
  return (
    <section aria-label={t.board} className="grid grid-cols-1 gap-3">
      <h2 className="text-[15px] font-semibold tracking-tight">{say.tally(counts.get("done") ?? 0, rows.length)}</h2>
      <div className="flex h-1.5 gap-0.5 empty:hidden">
        {ORDER.map((section) => {
          const [flexGrow, { fill }] = [counts.get(section), SECTION_LOOKS[section]];
          return flexGrow && <span key={section} style={{ flexGrow }} className={`min-w-1.5 rounded-full ${fill}`} />;
        })}
      </div>
      <Outlook state={state} result={result} />
      {rows.length > 0 && (
        <div className="panel flex max-h-[max(16rem,56dvh)] flex-col overflow-hidden">
          {counts.size > 1 && <Filters counts={counts} all={rows.length} value={filter} onChange={setChosen} />}
          <SkipTo id={END_ID} label={t.skipItems} />
          <div className="flex min-h-0 flex-col pt-2">
            <VirtualList key={filter} label={t.boardItems} items={shown} rowPx={48}>
              {render}
            </VirtualList>
          </div>
          <span id={END_ID} tabIndex={-1} />
        </div>
      )}
      {Object.entries(state.branches ?? {}).map(([agent, branch]) => (
        <p key={agent} className="text-[13px] text-muted">
          {say.branch(agent, branch)}
        </p>
      ))}
      {opened && <ItemDialog row={opened} run={result.run} onClose={() => setOpenId(0)} />}
    </section>
  );
}

/** Why the run stopped, and the way to go on. */
function Outlook({ state, result }: { state: BoardState; result: RunResult }): ReactNode {
  const t = useText();
  const say = usePhrases();
  const followUp = useFollowUp(result.conversation);
  const mayGoOn = isEnded(result.state) && isLeft(state);
  if (!state.stopped && !mayGoOn) return null;
  const { text, data } = goOn(result.text);
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2.5 rounded-box bg-base-200 p-3.5 text-[13px]">
        <div className="grid min-w-0 grow basis-56 grid-cols-1 gap-1">
          {state.stopped && (
            <p className="flex gap-2 text-sm font-medium">
              <OctagonPause className="mt-0.5 text-warning" />
              {t.stoppedBy[state.stopped]}
            </p>
          )}
          {state.stopped === "same_failure" && <p>{state.reason}</p>}
          {mayGoOn && <p className="text-muted">{`${state.unplanned ? `${say.unplanned} ` : ""}${t.goOnHint}`}</p>}
        </div>
        {mayGoOn && (
          <button
            type="button"
            className="btn btn-primary btn-sm"
            onClick={() => followUp.mutate({ parts: [{ text }], data })}
          >
            <Play className="size-3.5" />
            {t.goOn}
          </button>
        )}
      </div>
      {followUp.error && <Problem error={followUp.error} />}
    </>
  );
}

interface FilterProps {
  counts: Map<Section, number>;
  all: number;
  value: Section | undefined;
  onChange(section: Section | undefined): void;
}

function Filters({ counts, all, value, onChange }: FilterProps): ReactNode {
  const t = useText();
  const say = usePhrases();
  const format = useFormat();
  return (
    <div className="flex shrink-0 flex-wrap gap-0.5 border-b p-1.5">
      {[undefined, ...ORDER.filter((section) => counts.has(section))].map((section) => (
        <button
          key={section ?? "all"}
          type="button"
          aria-pressed={section === value}
          onClick={() => onChange(section)}
          className="flex h-7 items-center gap-1.5 rounded-md px-2 text-xs font-medium text-muted hover:text-base-content aria-pressed:bg-base-content/6 aria-pressed:text-base-content"
        >
          {section && <span className={`size-2 rounded-full ${SECTION_LOOKS[section].fill}`} />}
          {section ? say[section] : t.allItems}{" "}
          <span className="font-normal tabular-nums">{format.count((section && counts.get(section)) ?? all)}</span>
        </button>
      ))}
    </div>
  );
}
