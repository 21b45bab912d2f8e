import { useRun } from "a2a-team/react";
import { type ReactNode, useState } from "react";

type Line = { id: number; from: "you" | "desk"; text: string };

export function Chat(): ReactNode {
  const [run] = useState(() => new URLSearchParams(location.search).get("run") ?? undefined);
  const { result, timeline, sending, error, send, answer } = useRun({ url: "/api/agent", run });
  const [lines, setLines] = useState<Line[]>([]);
  const [draft, setDraft] = useState("");
  const working = sending || result?.state === "submitted" || result?.state === "working";
  const said = sending ? undefined : (result?.question?.text ?? result?.error?.message ?? result?.text);
  const progress = timeline.findLast((entry) => entry.type === "progress")?.text;

  async function submit(): Promise<void> {
    const earlier: Line[] = said ? [...lines, { id: lines.length, from: "desk", text: said }] : lines;
    setLines([...earlier, { id: earlier.length, from: "you", text: draft }]);
    const accepted = await (result?.question ? answer(draft) : send(draft));
    if (!accepted) return setLines(lines);
    setDraft("");
    // With the run in the address, a reload finds it again.
    history.replaceState(null, "", `?run=${accepted.run}`);
  }

  return (
    <>
      <div role="log" aria-label="Conversation">
        {lines.map(({ id, from, text }) => (
          <p key={id} className={from}>
            {text}
          </p>
        ))}
        {said && <p className="desk">{said}</p>}
      </div>
      <p role="status">{error?.message ?? (working ? (progress ?? "Working…") : "")}</p>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void submit();
        }}
      >
        <input
          aria-label="Message"
          placeholder="Where is order 1001?"
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
        />
        <button type="submit" disabled={working || !draft.trim()}>
          Send
        </button>
      </form>
    </>
  );
}
