import { useChat } from "@ai-sdk/react";
import { DefaultChatTransport, lastAssistantMessageIsCompleteWithApprovalResponses, type UIMessage } from "ai";
import { type ReactNode, useEffect, useState } from "react";

type Message = UIMessage<unknown, { progress: { text: string } }>;

const transport = new DefaultChatTransport<Message>({ api: "/api/agent/chat" });

function savedChat(): { id: string; messages: Message[] } {
  return JSON.parse(sessionStorage.getItem("chat") ?? "null") ?? { id: crypto.randomUUID(), messages: [] };
}

function Part({
  part,
  decide,
}: {
  part: Message["parts"][number];
  decide(id: string, approved: boolean): void;
}): ReactNode {
  if (part.type === "text") return <p>{part.text}</p>;
  if (part.type === "source-document") return <cite>{`[${part.sourceId}] ${part.title}`}</cite>;
  if (part.type !== "dynamic-tool" || part.state !== "approval-requested") return null;
  return (
    <>
      <p>{part.toolName}?</p>
      <button type="button" onClick={() => decide(part.approval.id, true)}>
        Approve
      </button>
      <button type="button" onClick={() => decide(part.approval.id, false)}>
        Deny
      </button>
    </>
  );
}

export function Chat(): ReactNode {
  const [saved] = useState(savedChat);
  const { id, messages, status, error, sendMessage, addToolApprovalResponse } = useChat<Message>({
    ...saved,
    transport,
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
    resume: true,
  });
  useEffect(() => sessionStorage.setItem("chat", JSON.stringify({ id, messages })), [id, messages]);
  const [draft, setDraft] = useState("");
  const working = status === "submitted" || status === "streaming";
  const progress = messages.at(-1)?.parts.findLast((part) => part.type === "data-progress")?.data.text;

  return (
    <>
      <div role="log" aria-label="Conversation">
        {messages.map((message) => (
          <div key={message.id} className={message.role === "user" ? "you" : "desk"}>
            {message.parts.map((part, index) => (
              <Part key={index} part={part} decide={(id, approved) => addToolApprovalResponse({ id, approved })} />
            ))}
          </div>
        ))}
      </div>
      <p role="status">{working && (progress ?? "Working…")}</p>
      {error && <p role="alert">{error.message}</p>}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void sendMessage({ text: draft });
          setDraft("");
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
