import { structuredPatch } from "diff";
import { type ReactNode, useMemo, useState } from "react";
import { useText } from "../language/text.ts";
import { Scroll } from "../ui/scroll.tsx";

const LOOKS: Record<string, string> = {
  "+": "bg-success/10 text-success",
  "-": "bg-error/10 text-error",
  "@": "text-muted",
};

/** Past this the two texts have little in common, and finding that little would stall the page. */
const MAX_EDITS = 2000;

function linesOf(before: string, after: string): string[] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MAX_EDITS });
  const marked = (sign: string, text: string): string[] => text.split("\n").map((line) => sign + line);
  if (!patch) return [...marked("-", before), ...marked("+", after)];
  return patch.hunks.flatMap(({ oldStart, newStart, lines }) => [
    `@@ -${oldStart} +${newStart} @@`,
    ...lines.filter((line) => !line.startsWith("\\")),
  ]);
}

/** How a file changed from one round of review to the next. */
export function Changes({ rounds }: { rounds: readonly { round: number; text: string }[] }): ReactNode {
  const t = useText();
  const [to, setTo] = useState(rounds.length - 1);
  const lines = useMemo(() => linesOf(rounds[to - 1]?.text ?? "", rounds[to]?.text ?? ""), [rounds, to]);
  return (
    <>
      {rounds.length > 2 && (
        <select
          aria-label={t.rounds}
          value={to}
          onChange={(event) => setTo(Number(event.target.value))}
          className="select m-2 w-auto select-sm"
        >
          {rounds.slice(1).map(({ round }, index) => (
            <option key={round} value={index + 1}>
              {t.round(rounds[index]?.round ?? 0)} → {t.round(round)}
            </option>
          ))}
        </select>
      )}
      {lines.length === 0 && <p className="p-4 text-muted">{t.noChanges}</p>}
      {lines.length > 0 && (
        <Scroll className="max-h-80 bg-base-200 py-2 font-mono text-xs leading-5">
          <div className="w-max min-w-full">
            {lines.map((line, index) => (
              <p key={index} className={`px-3 whitespace-pre ${LOOKS[line.charAt(0)] ?? ""}`}>
                {line}
              </p>
            ))}
          </div>
        </Scroll>
      )}
    </>
  );
}
