import type { Agent } from "../../core/agent/agent.ts";
import type { Placement } from "../../core/agent/context.ts";
import { TeamError } from "../../core/errors.ts";
import { router } from "../peers/routing/router.ts";
import { consentReader } from "../peers/search-consent.ts";
import { Agenda } from "./agenda.ts";
import { readBacklog } from "./backlog.ts";
import { Board } from "./board.ts";
import { Branches } from "./branches.ts";
import type { Options } from "./options.ts";
import { sharingOut } from "./order.ts";
import { Pilot } from "./pilot.ts";
import { Planner } from "./planner.ts";
import { finalReport, stopFor } from "./report.ts";
import { Stops } from "./stops.ts";

export function autopilotAgent({ instruction, ...declared }: Options, calls: Placement["calls"]): Agent {
  const route = router();
  return async (task) => {
    // Recorded, so that a run ends under the options that it began with.
    const { stop, attempts } = await task.step("settings", async () => declared);
    const board = new Board(task.note);
    const planner = new Planner(task, board, instruction);
    const { material, late } = await readBacklog(task, board, planner);
    board.change({ run: task.id });
    const filesFor = sharingOut(material, board);
    const { data } = task.input;
    const branches = new Branches(board, calls, data);
    const crew = { task, board, planner, branches, route, data, filesFor, consentFor: consentReader(task) };
    try {
      await new Pilot(crew, new Stops(task, board, stop), new Agenda(board, late), attempts).run();
    } catch (error) {
      if (!(error instanceof TeamError) || !stopFor(error)) throw error;
      board.change({ stopped: stopFor(error), reason: error.message });
      // As a partial reply the report keeps its verdicts, which a result made from the notes does not have.
      throw new TeamError<string>(error.code, error.message, { hint: error.hint, partial: finalReport(board) });
    }
    return finalReport(board);
  };
}
