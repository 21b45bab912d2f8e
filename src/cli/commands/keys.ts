import { OPERATOR, publicKeyOf, rememberKey, rotateKey } from "../../access/keys.ts";
import { isServed } from "../../config/topology.ts";
import { TeamError } from "../../core/errors.ts";
import { requireAgent } from "../../team/load.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { print, tell } from "../terminal.ts";

export async function keys(action: "show" | "rotate", name: string | undefined, options: TeamOption): Promise<void> {
  const team = await openTeam(options.team, { needs: () => false });
  if (name !== undefined && !isServed(requireAgent(team, name))) {
    throw new TeamError("usage", `${name} runs elsewhere, and has no key here.`, {
      hint: "Name an agent that runs from this team file.",
    });
  }
  for (const [own, agent] of team.agents) if (isServed(agent)) rememberKey(team, own);
  if (action === "show") return print(publicKeyOf(team, name ?? team.entry).trimEnd());
  if ([...team.agents.values()].some((agent) => agent.elsewhere)) {
    throw new TeamError("usage", "This is an exported slice, whose peers would not learn of a new key.", {
      hint: "Rotate the key beside the whole team's file, and export again.",
    });
  }
  const names = name ? [name] : [...team.agents].flatMap(([own, agent]) => (isServed(agent) ? [own] : []));
  for (const rotated of name ? names : [...names, OPERATOR]) rotateKey(team, rotated);
  print(`Replaced the key of ${names.join(", ")}.`);
  tell("Running agents keep the old keys until `a2a-team reload`, or a restart. Export any slices again.");
}
