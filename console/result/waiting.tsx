import { Hourglass, Moon, UsersRound } from "lucide-react";
import type { ReactNode } from "react";
import { groupAwaited } from "../../src/core/task/approval.ts";
import type { TimelineEntry, Waiting } from "../../src/core/task/extension.ts";
import { useText } from "../language/text.ts";
import { Moment } from "../ui/moment.tsx";

const ICONS = { sleep: Moon, event: Hourglass, approval: UsersRound };

interface Props {
  waiting: Waiting;
  timeline: readonly TimelineEntry[];
}

export function WaitingNotice({ waiting, timeline }: Props): ReactNode {
  const { kind, name = "", until } = waiting;
  const t = useText();
  const Icon = ICONS[kind];
  return (
    <div className="flex gap-2.5 rounded-box border border-info/30 bg-info/5 p-3.5">
      <Icon className="mt-0.5 text-info" />
      <div className="grid min-w-0 grid-cols-1 gap-0.5">
        <p className="font-medium">{t.waits[kind](name, groupAwaited(waiting, timeline))}</p>
        <p className="text-[13px]">
          <span className="text-muted">{until ? (kind === "sleep" ? t.wakes : t.deadline) : t.noDeadline} </span>
          {until && <Moment at={until} />}
        </p>
      </div>
    </div>
  );
}
