import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Remembered } from "../../src/server/console/api.ts";
import { useText } from "../language/text.ts";
import { agentPath, read, request } from "../shell/api.ts";
import { useOwnQuery, useStatuses } from "../shell/team.ts";
import { AgentMark } from "../ui/agent-mark.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { Warning } from "../ui/notices.tsx";
import { Scroll } from "../ui/scroll.tsx";
import { Section } from "../ui/section.tsx";

export function Memory(): ReactNode {
  const t = useText();
  const up = useStatuses().data?.filter(({ health }) => health === "up");
  const { data, refetch } = useOwnQuery<Remembered>({
    // An agent that is back has to be asked again.
    queryKey: ["memory", up?.length],
    queryFn: () => read<Remembered>("memory"),
    enabled: !!up,
    placeholderData: (earlier) => earlier,
  });
  /** With no key, all that these agents remember. */
  const [erasing, setErasing] = useState<{ agents: string[]; key?: string }>();
  if (!data?.entries.length && !erasing) return null;
  const { entries = [], silent = [] } = data ?? {};

  async function erase(agents: string[], key: string | undefined): Promise<void> {
    const path = key === undefined ? "memory" : `memory?${new URLSearchParams({ key })}`;
    await Promise.all(agents.map((agent) => request(agentPath(agent, path), { method: "DELETE" }))).finally(refetch);
  }

  const all = { agents: [...new Set([...entries.map(({ agent }) => agent), ...silent])] };
  const eraseAll = (
    <button type="button" className="btn btn-ghost text-error btn-xs" onClick={() => setErasing(all)}>
      {t.eraseAllMemory}
    </button>
  );
  return (
    <Section title={t.memory} aside={eraseAll}>
      {silent.length > 0 && <Warning>{t.silentAgents(silent.join(", "))}</Warning>}
      <Scroll className="panel max-h-120">
        <ul className="divide-y">
          {entries.map(({ agent, key, value }) => (
            <li key={`${agent}/${key}`} className="flex items-center gap-2.5 py-2.5 pr-2 pl-4">
              <AgentMark name={agent} />
              <div className="min-w-0 grow">
                <p className="text-xs text-muted">
                  {agent} · {key}
                </p>
                <p className="text-[13px] whitespace-pre-wrap">
                  {typeof value === "string" ? value : JSON.stringify(value)}
                </p>
              </div>
              <IconButton icon={Trash2} label={t.eraseKey(key)} onClick={() => setErasing({ agents: [agent], key })} />
            </li>
          ))}
        </ul>
      </Scroll>
      {erasing && (
        <Confirm
          title={erasing.key === undefined ? t.eraseAllMemory : t.eraseKey(erasing.key)}
          action={t.eraseMemory}
          destroys
          act={() => erase(erasing.agents, erasing.key)}
          onClose={() => setErasing(undefined)}
        >
          {t.eraseMemoryHint(erasing.agents.join(", "))}
        </Confirm>
      )}
    </Section>
  );
}
