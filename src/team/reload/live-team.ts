import { join, relative } from "node:path";
import { readEnvFile } from "../../config/env-file.ts";
import type { TeamFile } from "../../config/team-file.ts";
import type { Variables } from "../../config/variables.ts";
import { type ErrorInfo, errorInfo, messageOf, problemOf, TeamError } from "../../core/errors.ts";
import { concurrencyLimit, ignore, sleep } from "../../core/waiting.ts";
import { loadTeam } from "../load.ts";
import { drainOf } from "../processes/process-life.ts";
import { TeamProcesses } from "../processes/team-processes.ts";
import { type RunningTeam, startTeam } from "../start-team.ts";
import { prepareCredentials } from "../state/credentials.ts";
import { consequencesOf, obstacleToReload, restartNeeded } from "./consequences.ts";
import { type Change, changesBetween, type Fingerprint, fingerprintOf } from "./fingerprint.ts";

const WATCH_MS = 500;

/** How the files differ from the running team. With a `mistake` they cannot be read. */
export interface Drift {
  changes: Change[];
  /** Edits that no reload can take up. */
  warnings: string[];
  /** Why no reload can take the changes up, and what to do. */
  needsRestart?: string | undefined;
  mistake?: ErrorInfo;
}

export interface Reloaded {
  changes: Change[];
  warnings: string[];
}

interface Version {
  team: TeamFile;
  fingerprint: Fingerprint;
}

const envFileOf = ({ dir }: TeamFile): Variables => readEnvFile(join(dir, ".env"));

function keptRunning(error: unknown): TeamError {
  const info = error instanceof TeamError ? errorInfo(error) : { code: "unexpected", message: messageOf(error) };
  return TeamError.from({
    ...info,
    hint: `${info.hint ?? ""} Nothing was reloaded: the team runs on as it was.`.trim(),
  });
}

/** The team under `up`, which takes up changes to its files while it runs. */
export class LiveTeam {
  readonly running: RunningTeam;
  readonly #onChange: (team: TeamFile) => void;
  readonly #inTurn = concurrencyLimit(1);
  readonly #firstEnvFile: Variables;
  /** Without what a shell or a service manager has copied from `.env`, which would keep a replaced token alive. */
  readonly #environment: Variables;
  #version: Version;
  #isStopping = false;

  static async start(
    team: TeamFile,
    mode: { processes: boolean; echo: boolean },
    onChange: (team: TeamFile) => void,
  ): Promise<LiveTeam> {
    prepareCredentials(team);
    // Before any process reads the code, so that an edit in between shows as a change.
    const fingerprint = await fingerprintOf(team);
    const envFile = envFileOf(team);
    let live: LiveTeam | undefined;
    const onRestart = (agent: string): void => {
      if (live) live.#noteRestart(agent).catch(ignore);
    };
    const running = await startTeam(team, { ...mode, private: false, resume: true, onRestart });
    live = new LiveTeam(running, { team, fingerprint }, envFile, onChange);
    return live;
  }

  private constructor(running: RunningTeam, version: Version, envFile: Variables, onChange: (team: TeamFile) => void) {
    this.running = running;
    this.#version = version;
    this.#firstEnvFile = envFile;
    this.#environment = Object.fromEntries(
      Object.entries(process.env).filter(([name, value]) => value?.trim() !== envFile[name]?.trim()),
    );
    this.#onChange = onChange;
  }

  async drift(): Promise<Drift> {
    try {
      const { team, fingerprint, warnings } = await this.#read();
      const changes = changesBetween(this.#version.fingerprint, fingerprint);
      const obstacle = obstacleToReload(this.#version.team, team);
      return { changes, warnings, needsRestart: obstacle && problemOf(obstacle) };
    } catch (error) {
      return { changes: [], warnings: [], mistake: errorInfo(keptRunning(error)) };
    }
  }

  /** Replaces the processes of the agents that differ from the files, or of `all`. It does so wholly or not at all. */
  reload(all = false): Promise<Reloaded> {
    return this.#inTurn(async () => {
      const { team, fingerprint, warnings } = await this.#replace(all).catch((error) =>
        Promise.reject(keptRunning(error)),
      );
      const changes = changesBetween(this.#version.fingerprint, fingerprint);
      const same = all ? Object.keys(fingerprint).filter((name) => !changes.some(({ agent }) => agent === name)) : [];
      this.#version = { team, fingerprint };
      this.#onChange(team);
      return { changes: [...changes, ...same.map((agent) => ({ agent, parts: [] }))], warnings };
    });
  }

  /** Reloads once the files have changed and stand still, so that half of a save is not taken up. A mistake is told once. */
  async watch(listener: { onReload(reloaded: Reloaded): void; onMistake(error: unknown): void }): Promise<void> {
    let tried = JSON.stringify([this.#version.fingerprint, []]);
    for (let last = tried; !this.#isStopping; await sleep(WATCH_MS)) {
      const seen = await this.#read().then(
        ({ fingerprint, warnings }) => JSON.stringify([fingerprint, warnings]),
        messageOf,
      );
      if (seen === last && seen !== tried && !this.#isStopping) {
        tried = seen;
        await this.reload().then(listener.onReload, listener.onMistake);
      }
      last = seen;
    }
  }

  stop(drains: boolean): Promise<void> {
    this.#isStopping = true;
    return drains ? this.running.stop(...drainOf(this.#version.team.settings)) : this.running.stop();
  }

  /** A process that is started again loads the code on the disk. If that is edited, undoing the edit needs a reload too. */
  async #noteRestart(agent: string): Promise<void> {
    const { team, fingerprint } = this.#version;
    const [running, onDisk] = [fingerprint[agent], (await fingerprintOf(team))[agent]];
    if (running && running.code !== onDisk?.code) running.code = "unknown";
  }

  /** Variables come from this process's environment, and not from that of the command which asks. */
  async #read(isToRun = false): Promise<Version & Pick<Reloaded, "warnings">> {
    const { path, stateDir } = this.#version.team;
    const team = { ...(await loadTeam(relative(".", path), { environment: this.#environment })), stateDir };
    if (isToRun) prepareCredentials(team);
    const warnings = Object.entries(envFileOf(team))
      .filter(
        ([name, value]) =>
          value !== this.#firstEnvFile[name] && (value || undefined) !== (team.variables[name] || undefined),
      )
      .map(
        ([name]) =>
          `${name} has changed in .env, but the team keeps the value that \`up\` got from its environment. Unset it there, and restart the team.`,
      );
    return { team, fingerprint: await fingerprintOf(team), warnings };
  }

  async #replace(all: boolean): Promise<Version & Pick<Reloaded, "warnings">> {
    const next = await this.#read(true);
    const changed = changesBetween(this.#version.fingerprint, next.fingerprint).map(({ agent }) => agent);
    if (changed.length === 0 && !all) return next;
    if (!(this.running instanceof TeamProcesses)) {
      throw restartNeeded("A reload replaces processes, and this team runs with --single-process.");
    }
    const obstacle = obstacleToReload(this.#version.team, next.team);
    if (obstacle) throw obstacle;
    const warnings = [
      ...next.warnings,
      ...next.team.warnings,
      ...(await consequencesOf(this.#version.team, next.team)),
    ];
    await this.running.replace(next.team, all ? Object.keys(next.fingerprint) : changed);
    return { ...next, warnings };
  }
}
