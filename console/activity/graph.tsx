import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { isTask, type Step } from "../../src/core/task/steps.ts";
import { isEnded, type TaskState } from "../../src/core/task/wire.ts";
import type { Outline } from "../../src/server/console/api.ts";
import { useText } from "../language/text.ts";
import { useStatuses, useTeam } from "../shell/team.ts";
import { AgentMark, useAgentColour } from "../ui/agent-mark.tsx";
import { Scroll } from "../ui/scroll.tsx";
import { StateIcon } from "../ui/state-marks.tsx";
import { type Line, layOut, lineBetween, NODE, type Point } from "./graph-layout.ts";

/** Below this the names cannot be read, so a larger team scrolls instead. */
const MIN_ZOOM = 0.68;
const MAX_HEIGHT = 260;

/** Work that goes on outweighs work that has ended, and otherwise the latest counts. */
function stateOf(steps: readonly Step[]): TaskState | undefined {
  return (steps.find(({ state }) => state && !isEnded(state)) ?? steps.at(-1))?.state;
}

/** The team file's edges, and those to agents that joined the team while it ran. */
function withJoined(edges: Outline["edges"], tasks: readonly Step[]): Outline["edges"] {
  const all = [...edges];
  for (const { parent, agent: to } of tasks) {
    const from = parent?.agent;
    if (from && !all.some((edge) => edge.from === from && edge.to === to)) all.push({ from, to, review: false });
  }
  return all;
}

export function Graph({ steps }: { steps: readonly Step[] }): ReactNode {
  const t = useText();
  const team = useTeam();
  const box = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(Infinity);
  const tasks = useMemo(() => steps.filter(isTask), [steps]);
  const edges = useMemo(() => withJoined(team.edges, tasks), [team, tasks]);
  const { places, width, height } = layOut([team.entry, ...team.agents.map(({ name }) => name)], edges);
  const zoom = Math.max(MIN_ZOOM, Math.min(1, room / width, MAX_HEIGHT / height));
  const busyY = places.get(tasks.findLast(({ state }) => state === "working")?.agent ?? team.entry)?.y ?? 0;

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRoom(entry?.contentRect.width ?? Infinity));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    box.current?.scrollTo({ top: busyY * zoom - MAX_HEIGHT / 2 });
  }, [busyY, zoom]);

  return (
    <Scroll
      ref={box}
      role="group"
      aria-label={t.graph}
      className="dotted flex max-h-76 min-h-32 shrink-0 border-b px-3 py-4 sm:px-5"
    >
      <div className="relative m-auto shrink-0" style={{ width, height, zoom }}>
        <svg role="presentation" width={width} height={height} fill="none" className="absolute overflow-visible">
          {edges.map((edge) => (
            <Edge
              key={`${edge.from} ${edge.to}`}
              edge={edge}
              line={lineBetween(places.get(edge.from) as Point, places.get(edge.to) as Point)}
              state={stateOf(tasks.filter(({ agent, parent }) => agent === edge.to && parent?.agent === edge.from))}
            />
          ))}
        </svg>
        {[...places].map(([name, place]) => (
          <Agent
            key={name}
            name={name}
            place={place}
            tasks={tasks.filter(({ agent }) => agent === name)}
            idle={tasks.length === 0}
          />
        ))}
      </div>
    </Scroll>
  );
}

interface EdgeProps {
  edge: Outline["edges"][number];
  line: Line;
  state: TaskState | undefined;
}

function Edge({ edge, line, state }: EdgeProps): ReactNode {
  const t = useText();
  return (
    <g style={useAgentColour()(edge.to)} data-state={state} className={state ? "text-agent" : "text-muted/45"}>
      <title>{(edge.review ? t.reviewedBy : t.calls)(edge.from, edge.to)}</title>
      <path
        d={line.path}
        stroke="currentColor"
        strokeWidth={state ? 2 : 1.25}
        strokeDasharray={edge.review ? "3 3" : undefined}
        className={state === "working" ? "flowing" : ""}
      />
      <path d={line.arrow} fill="currentColor" />
    </g>
  );
}

interface AgentProps {
  name: string;
  place: Point;
  tasks: readonly Step[];
  /** No run is shown, so no agent fades for having had no part in it. */
  idle: boolean;
}

function Agent({ name, place, tasks, idle }: AgentProps): ReactNode {
  const t = useText();
  const member = useTeam().agents.find((agent) => agent.name === name);
  const health = useStatuses().data?.find((status) => status.name === name)?.health ?? "up";
  const down = health !== "up" && health !== "external";
  const kind = member?.kind ?? "url";
  const state = stateOf(tasks);
  const unused = idle ? "shadow-xs" : "border-dashed bg-base-200 text-muted *:first:grayscale";
  const used = state === "working" ? "border-agent shadow-md ring-4 ring-agent/15" : "border-agent/45 shadow-sm";
  return (
    <div
      title={member ? `${name}: ${member.description}` : name}
      data-agent={name}
      data-state={state}
      style={{ ...useAgentColour()(name), ...NODE, left: place.x, top: place.y }}
      className={`absolute flex items-center gap-2 rounded-xl border px-2 transition ${state || idle ? "bg-base-100" : ""} ${state ? used : unused}`}
    >
      <AgentMark name={name} />
      <div className="min-w-0 leading-4">
        <p className="truncate text-[13px] font-semibold">{name}</p>
        <p className={`truncate text-[11px] ${down ? "font-medium text-error" : "text-muted"}`}>
          {down ? t.health[health] : (t.kinds[kind] ?? kind)}
          {tasks.length > 1 && ` ×${tasks.length}`}
        </p>
      </div>
      {state && <StateIcon state={state} className="absolute -top-1.5 -right-1.5 rounded-full bg-base-100" />}
    </div>
  );
}
