/** The `data` of a run's result, from which the next run of its conversation starts. */

import * as z from "zod";

const text = z.string().optional();
const ids = z.array(z.int()).optional();

const item = z.object({
  /** Its place on the board, from 1. */
  id: z.int(),
  title: z.string(),
  state: z.enum(["done", "failed", "blocked", "not_started"]),
  attempts: z.int(),
  details: text,
  /** The heading that it stood under. */
  section: text,
  needs: ids,
  agent: text,
  doneWhen: z.array(z.string()).optional(),
  /** A model made it up. What a person listed cannot be dropped. */
  planned: z.boolean().optional(),
  /** The items that it was split into. It is done when they are. */
  parts: ids,
  underWay: z.boolean().optional(),
  waitsFor: z.object({ kind: z.enum(["input", "approval", "event"]), name: text, by: text }).optional(),
  /** The code of its last failure, whose message is the `reason`. */
  error: text,
  reason: text,
  hint: text,
  /** The start of its answer, and the run that has the whole. */
  result: text,
  run: text,
  review: text,
  branch: text,
  base: text,
  commit: text,
  /** Its branch is no part of the one that later items build on. */
  aside: z.boolean().optional(),
});

export const boardState = z.object({
  items: z.array(item),
  stopped: z.enum(["budget", "same_failure", "items", "time"]).nullable(),
  /** The limit, or the failure that kept coming. */
  reason: text,
  /** The latest run that has worked on it. */
  run: text,
  language: z.enum(["en", "ko"]),
  /** The goal, or what the list says beside its items. */
  goal: text,
  /** The attachment that the list came in. */
  listFile: text,
  /** A model has yet to plan the goal, or the rest of it. */
  unplanned: z.boolean().optional(),
  /** For each repository, under the name of an agent that works on it, the branch that has the work so far. */
  branches: z.record(z.string(), z.string()).optional(),
});
