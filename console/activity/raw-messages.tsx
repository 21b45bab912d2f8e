import type { ReactNode } from "react";
import { previewParts } from "../../src/core/task/parts.ts";
import type { Step } from "../../src/core/task/steps.ts";
import type { Run } from "../../src/react/index.ts";
import type { Text } from "../language/text.ts";
import { useText } from "../language/text.ts";
import { JsonCode } from "../result/code.tsx";
import { Dialog } from "../ui/dialog.tsx";

function messagesOf({ entry, closing, agent }: Step, { history, parts }: Run, t: Text): [string, object][] {
  if (entry.type === "call_started") {
    const sent: [string, object] = [`${entry.agent} → ${agent}`, entry.message];
    if (closing?.type !== "call_ended") return [sent];
    return [sent, [`${agent} → ${entry.agent}`, { state: closing.state, parts: closing.parts }]];
  }
  if (entry.type !== "task_started") return (closing ? [entry, closing] : [entry]).map((each) => [each.type, each]);
  const [asked, answered] = [`${t.you} → ${agent}`, `${agent} → ${t.you}`];
  const messages = history.map((message): [string, object] => [
    message.role === "ROLE_USER" ? asked : answered,
    { ...message, parts: previewParts(message.parts) },
  ]);
  if (closing?.type !== "task_ended") return messages;
  return [...messages, [answered, { state: closing.state, error: closing.error, parts: previewParts(parts) }]];
}

export function RawMessages({ step, run, onClose }: { step: Step; run: Run; onClose(): void }): ReactNode {
  const t = useText();
  return (
    <Dialog title={`${t.rawMessages}: ${step.agent}`} subtitle={t.rawHint} onClose={onClose}>
      {messagesOf(step, run, t).map(([label, value], index) => (
        <div key={index} className="grid grid-cols-1 gap-1.5">
          <h3 className="caption">{label}</h3>
          <JsonCode value={value} />
        </div>
      ))}
    </Dialog>
  );
}
