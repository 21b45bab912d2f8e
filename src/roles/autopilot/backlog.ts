/** From a request, and the board that its conversation has left, to this run's board. */

import type { Task } from "../../core/agent/agent.ts";
import type { TaskFile } from "../../core/agent/content.ts";
import { TeamError } from "../../core/errors.ts";
import { saysMore } from "../../core/task/approval.ts";
import { decodeText } from "../../core/text/encoding.ts";
import { languageOf } from "../../core/text/language.ts";
import { type Board, type BoardState, type Item, type NewItem, REFUSED } from "./board.ts";
import { boardState } from "./board-state.ts";
import { type List, readList } from "./list.ts";
import { PHRASES } from "./phrases.ts";
import type { Planner } from "./planner.ts";

const LIST_FILE = /\.(md|markdown|txt)$|^[^.]+$/i;

/** The first attachment that holds a list. */
function attachedList(files: readonly TaskFile[]): { name: string; list: List } | undefined {
  for (const { name, bytes } of files) {
    if (!bytes || !LIST_FILE.test(name)) continue;
    // Notepad and PowerShell write these encodings.
    const list = readList(decodeText(bytes) ?? decodeText(bytes, bytes[0] === 0xff ? "utf-16le" : "euc-kr") ?? "");
    if (list) return { name, list };
  }
  return undefined;
}

/** A retry, or a run beside an unfinished one, cannot see the other run's board, and would do its items again. */
async function refuseSecondRun(task: Task): Promise<void> {
  if (task.origin !== task.id) {
    throw new TeamError("usage", "An autopilot's run is continued, and not retried, so that no item is done twice.", {
      hint: `Run: a2a-team ask --continue ${task.origin}`,
    });
  }
  const [open] = await task.step("open turns", () => task.openTurns());
  if (!open) return;
  throw new TeamError("run_unfinished", `Run ${open} is still at work on this conversation's items, or waits.`, {
    hint: `It goes on by itself while the team is up. \`a2a-team show ${open}\` says what it waits for.`,
  });
}

function earlierBoard({ history }: Task): BoardState | undefined {
  for (const { reply } of history.toReversed()) {
    const { data } = boardState.safeParse(reply?.data);
    if (data) return data;
  }
  return undefined;
}

function reopened(item: Item): Item {
  if (item.state === "done" || REFUSED.includes(item.error ?? "")) return item;
  const { waitsFor, underWay, error, reason, hint, ...rest } = item;
  return { ...rest, state: "not_started" };
}

/** An entry that is on the board already stays that item, so a list can be sent again with more in it. */
function addList(board: Board, { entries }: List): void {
  const keyOf = ({ title, section }: Pick<Item, "title" | "section">): string => `${section ?? ""}\n${title}`;
  const known = new Map<string, Item[]>();
  for (const item of board.items.toReversed()) {
    if (!known.get(keyOf(item))?.push(item)) known.set(keyOf(item), [item]);
  }
  const ids: number[] = [];
  const added: NewItem[] = [];
  for (const { title, details, section, ticked, after } of entries) {
    const same = known.get(keyOf({ title, section }))?.pop();
    const needs = after.flatMap((place) => ids[place] ?? []);
    const typed = { details: details || undefined, needs: needs.length > 0 ? needs : undefined };
    if (!same) added.push({ title, section, ...typed, state: ticked ? "done" : undefined });
    else if (same.state !== "done")
      board.update(same.id, ticked ? { state: "done", error: undefined, reason: undefined } : typed);
    ids.push(same?.id ?? board.items.length + added.length);
  }
  board.add(added);
}

interface Backlog {
  /** The attachments that are material for the items. */
  material: TaskFile[];
  /** What failed in a run that was stopped. It goes last, or it would stop every later run at the same place. */
  late: Set<number>;
}

/** Fills the board. */
export async function readBacklog(task: Task, board: Board, planner: Planner): Promise<Backlog> {
  await refuseSecondRun(task);
  const { text, files = [] } = task.input;
  const goesOn = task.attached.goOn === true;
  const earlier = earlierBoard(task);
  if (earlier) board.change({ ...earlier, items: earlier.items.map(reopened), stopped: null, reason: undefined });

  const typed = readList(text);
  const attached = typed ? undefined : attachedList(files);
  const isBacklog = attached && (!text.trim() || (await planner.isBacklog(text, attached.name, attached.list)));
  const list = typed ?? (isBacklog ? attached.list : undefined);
  const language = earlier?.language ?? languageOf(`${text} ${list?.entries.map(({ title }) => title).join(" ")}`);
  const listFile = isBacklog ? attached.name : undefined;

  if (list) {
    const goal = [typed ? "" : text.trim(), list.prose].filter(Boolean).join("\n");
    board.change({ language, goal: goal || earlier?.goal, listFile: listFile ?? earlier?.listFile });
    addList(board, list);
  } else if (!earlier && (goesOn || !saysMore({ parts: [{ text }] }))) {
    throw new TeamError("backlog_invalid", "The request has no goal and no list.", {
      hint: "Type one, or attach a .md or .txt file with an item on each line that starts with - or a number.",
    });
  } else if (!earlier) board.change({ language, goal: text.trim(), unplanned: true });
  else if (!goesOn && task.hasModel) await planner.plan(text);
  else if (!goesOn && !board.items.some(({ state }) => state === "not_started")) task.warn(PHRASES[language].onlyLists);

  const given = [...task.history.flatMap(({ input }) => input.files ?? []), ...files];
  const latest = new Map(given.map((file) => [file.name, file]));
  const failed = earlier?.stopped ? earlier.items.filter(({ state }) => state === "failed") : [];
  return {
    material: [...latest.values()].filter(({ name }) => name !== board.state.listFile),
    late: new Set(failed.map(({ id }) => id)),
  };
}
