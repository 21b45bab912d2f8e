/** What a request asks of the files: from its data, from a model's reading of it, or from its words. */

import * as z from "zod";
import type { Task } from "../../core/agent/agent.ts";
import { TeamError } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import { instructionOf, orderOf } from "../evidence/findings.ts";
import { consult } from "../model/optional.ts";
import { type FileCommand, fileCommandOf, namesFolder } from "../wording/files.ts";

const MAX_REQUEST_CHARS = 2000;

const action = z.enum(["list", "search", "read", "upload"]);
const command = z.object({ action, target: z.string().max(MAX_REQUEST_CHARS).default("") });

const choice = command.extend({
  action: z.enum([...action.options, "index", "attachment", "other"]),
  files: z.array(z.string()).default([]),
  unsure: z.boolean().default(false),
});

export interface Command extends Omit<FileCommand, "unsure"> {
  /** It may not be what the person meant, so they are asked before anything is stored. */
  confirm: boolean;
  /** The target may be no folder at all, as in "Upload this to Acme", so they are asked unless it exists. */
  confirmNew?: boolean;
}

const SYSTEM = `Turn the request into one action on a folder of files that other people read too.
list: target is a folder. search: target is the words to look for. read: target is a file or a folder, whose files are fetched. index: as read, when the request orders that they be indexed.
attachment: the request asks about the given files, or wants them read or shown.
upload: only when the request orders that what was given be saved; target is the folder or file name to save to, and files names those of the given to save, or is empty for all.
Set unsure if it may not mean to save or index, or names a place that is not plainly in this folder: a person, somewhere private, or a service other than "keptIn". Copy names and addresses exactly. An empty target is the top folder. Any other action, such as deleting, is "other".`;

/** With no usable answer from its model, an agent reads the wording, and asks before any effect. */
export async function commandOf(task: Task, inDrive: boolean): Promise<Command> {
  const { data, files = [] } = task.input;
  if (isObject(data) && "action" in data && !task.attached.findings) {
    const given = command.safeParse(data).data;
    if (given) return { ...given, files: [], confirm: false };
    throw new TeamError("invalid_params", "The data is not a command.", {
      hint: 'Send { "action": "list" | "search" | "read" | "upload", "target": "..." }.',
    });
  }
  const text = orderOf(task).normalize().slice(0, MAX_REQUEST_CHARS);
  const chosen = action.safeParse(task.skill).data;
  const given = files.map(({ name }) => name);
  const keptIn = inDrive ? "Google Drive" : "the team's own server";
  const prompt = { system: SYSTEM, text: JSON.stringify({ request: text, given, keptIn }) };
  const { hasModel, data: read } = text ? await consult(task, prompt, choice) : { hasModel: false, data: undefined };
  const found = read ? { ...read, action: chosen ?? read.action } : fileCommandOf(text, given, { chosen, inDrive });
  if (!found || found.action === "other")
    return task.reject("Files can be listed, searched, read and saved here, and nothing else.");
  // A plan's step that is handed earlier work, and no known verb, is most likely there to save it.
  if (!read && found.action === "attachment" && task.attached.findings)
    return { action: "upload", target: "", files: [], confirm: true };
  const isFixedStep = orderOf(task) !== instructionOf(task).trim();
  return {
    ...found,
    action: found.action,
    confirm: task.attached.guessed === true || (!chosen && (found.unsure || (hasModel && !read))),
    confirmNew: !chosen && !isFixedStep && !namesFolder(text),
  };
}
