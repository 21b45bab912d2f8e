import { Hono } from "hono";
import type { TeamFile } from "../config/team-file.ts";
import type { App } from "../server/http-context.ts";
import type { RunningTeam } from "./start-team.ts";

/** What `up` serves on the team's port. */
export function consoleApp(team: TeamFile, _running: RunningTeam): App {
  const app: App = new Hono();
  app.get("/health", (c) => c.json({ status: "ok", team: team.settings.name, pid: process.pid }));
  return app;
}
