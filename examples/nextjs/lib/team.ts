import { join } from "node:path";
import { type EmbeddedTeam, embedTeam } from "a2a-team";
import { after } from "next/server";
import desk from "../agents/desk";
import orders from "../agents/orders";

export const team = embedTeam(join(process.cwd(), "team.yaml"), { agents: { desk, orders }, waitUntil: after });

// `next dev` runs this module again after each edit, and the team with the old code must stop.
const shared = globalThis as { team?: EmbeddedTeam };
void shared.team?.stop();
shared.team = team;
