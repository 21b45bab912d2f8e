import { useQuery } from "@tanstack/react-query";
import { CalendarClock, Play, Webhook } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { TriggerStatus } from "../../src/server/console/api.ts";
import { useText } from "../language/text.ts";
import { agentPath, post, read } from "../shell/api.ts";
import { runLink } from "../shell/route.ts";
import { POLL_MS, useTeam } from "../shell/team.ts";
import { Confirm } from "../ui/confirm.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { Moment } from "../ui/moment.tsx";
import { Section } from "../ui/section.tsx";
import { StateIcon } from "../ui/state-marks.tsx";

export function Triggers(): ReactNode {
  const t = useText();
  const { admin } = useTeam().client;
  const [firing, setFiring] = useState<TriggerStatus>();
  const { data, error, refetch } = useQuery({
    queryKey: ["triggers"],
    queryFn: () => read<TriggerStatus[]>("triggers"),
    refetchInterval: POLL_MS,
  });
  if (error || !data?.length) return null;
  const fire = ({ to, name }: TriggerStatus): Promise<unknown> =>
    post(agentPath(to, `triggers/${encodeURIComponent(name)}`), {}).then(() => refetch());
  return (
    <Section title={t.triggers}>
      <div className="panel divide-y">
        {data.map((trigger) => (
          <Trigger key={trigger.name} trigger={trigger}>
            {admin && "cron" in trigger && (
              <button type="button" className="btn plain btn-sm" onClick={() => setFiring(trigger)}>
                <Play className="size-3.5" />
                {t.fire}
              </button>
            )}
          </Trigger>
        ))}
      </div>
      {firing && (
        <Confirm
          title={t.fireTitle(firing.name)}
          action={t.fire}
          act={() => fire(firing)}
          onClose={() => setFiring(undefined)}
        >
          {t.fireHint(firing.to, firing.as)}
        </Confirm>
      )}
    </Section>
  );
}

function Trigger({ trigger, children }: { trigger: TriggerStatus; children: ReactNode }): ReactNode {
  const t = useText();
  const { name, to, as, last } = trigger;
  const Icon = "cron" in trigger ? CalendarClock : Webhook;
  return (
    <article
      aria-label={name}
      className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-3 p-4 lg:grid-cols-[1fr_2fr_7rem] lg:gap-6"
    >
      <div className="flex min-w-0 items-center gap-2.5">
        <span className="grid size-7.5 shrink-0 place-items-center rounded-lg bg-base-content/6 text-muted">
          <Icon />
        </span>
        <div className="min-w-0 leading-4">
          <h3 className="font-semibold">{name}</h3>
          <p className="mt-0.5 text-xs text-muted">
            {"cron" in trigger ? (
              <>
                <code>{trigger.cron}</code> {trigger.timezone}
              </>
            ) : (
              t.webhook
            )}{" "}
            · {t.triggerRoute(to, as)}
          </p>
        </div>
      </div>
      <Facts className="max-lg:order-last max-lg:col-span-2 sm:grid sm:grid-cols-2">
        <Fact name={t.lastRun}>
          {last ? (
            <span className="flex items-center gap-1.5">
              {last.state && <StateIcon state={last.state} className="size-3.5" />}
              <a
                href={last.run && runLink(last.run)}
                className={last.run && "underline decoration-base-content/30 underline-offset-3"}
              >
                <Moment at={last.time} />
              </a>
            </span>
          ) : (
            <span className="text-muted">{last === null ? t.noRunRecorded : t.unknown}</span>
          )}
        </Fact>
        {"cron" in trigger ? (
          <Fact name={t.nextRun}>{trigger.next[0] && <Moment at={trigger.next[0]} />}</Fact>
        ) : (
          <Fact name={t.address}>
            <code className="text-xs">{trigger.url}</code>
          </Fact>
        )}
      </Facts>
      <div className="justify-self-end">{children}</div>
    </article>
  );
}
