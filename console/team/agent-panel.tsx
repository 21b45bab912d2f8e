import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Member, MemberStatus } from "../../src/server/console/api.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { JsonCode } from "../result/code.tsx";
import { agentPath, read } from "../shell/api.ts";
import { AgentMark } from "../ui/agent-mark.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Loading, Problem } from "../ui/notices.tsx";

const TONES = {
  up: "text-success",
  unavailable: "text-error",
  unresponsive: "text-error",
  down: "text-error",
  external: "text-muted",
};
const COUNTS = ["waiting", "active", "delayed", "sleeping", "asking", "completed", "failed"] as const;

export function AgentPanel({ member, status }: { member: Member; status: MemberStatus }): ReactNode {
  const t = useText();
  const format = useFormat();
  const [cardOpen, setCardOpen] = useState(false);
  const { name, kind, description, models } = member;
  const { health, problem, restarts, restartReason, queue } = status;
  return (
    <article aria-label={name} className="panel flex flex-col">
      <div className="flex items-center gap-2.5 px-4 pt-4">
        <AgentMark name={name} />
        <div className="min-w-0 grow leading-4">
          <h3 className="truncate font-semibold">{name}</h3>
          <p className="truncate text-xs text-muted">
            {[t.kinds[kind] ?? kind, ...models.filter((model) => model !== "none")].join(" · ")}
          </p>
        </div>
        <span className={`pill ${TONES[health]}`}>
          <span className="size-1.5 rounded-full bg-current" />
          {t.health[health]}
        </span>
      </div>
      <p className="mx-4 mt-3 line-clamp-2 text-[13px] text-muted">{description}</p>
      <div className="mt-auto flex items-center justify-between py-2 pr-2 pl-4 text-xs">
        <span className={restarts > 0 ? "font-medium text-warning" : "text-muted"}>
          {health !== "external" && t.restarts(restarts)}
          {restartReason && ` · ${t.restartReasons[restartReason]}`}
        </span>
        <button
          type="button"
          aria-label={t.cardOf(name)}
          className="btn btn-ghost text-primary btn-xs"
          onClick={() => setCardOpen(true)}
        >
          {t.card}
        </button>
      </div>
      {health !== "up" && health !== "external" && (
        <p className="border-t px-4 py-3 text-xs text-error">
          {t.healthHints[health]} {problem}
        </p>
      )}
      {queue && (
        <dl className="flex justify-between gap-1 border-t px-4 py-2.5">
          {COUNTS.map((count) => (
            <div key={count}>
              <dt className="text-[11px] text-muted">{t.queue[count]}</dt>
              <dd
                className={`font-semibold tabular-nums ${queue[count] === 0 ? "text-muted" : count === "failed" ? "text-error" : ""}`}
              >
                {format.count(queue[count])}
              </dd>
            </div>
          ))}
        </dl>
      )}
      {cardOpen && <CardDialog member={member} served={health !== "external"} onClose={() => setCardOpen(false)} />}
    </article>
  );
}

function CardDialog({ member, served, onClose }: { member: Member; served: boolean; onClose(): void }): ReactNode {
  const t = useText();
  const path = agentPath(member.name, "card");
  const card = useQuery({ queryKey: [path], queryFn: () => read<object>(path), enabled: served });
  return (
    <Dialog title={t.cardOf(member.name)} subtitle={member.description} onClose={onClose}>
      {member.skills.map(({ id, name, description, tags }) => (
        <div key={id}>
          <h3 className="font-semibold">{name}</h3>
          <p className="text-muted">{description}</p>
          <p className="mt-1.5 flex flex-wrap gap-1">
            {[...new Set(tags)].map((tag) => (
              <span key={tag} className="pill text-muted">
                {tag}
              </span>
            ))}
          </p>
        </div>
      ))}
      {card.isLoading && <Loading />}
      {card.error && <Problem error={card.error} onRetry={card.refetch} />}
      {card.data && <JsonCode value={card.data} />}
    </Dialog>
  );
}
