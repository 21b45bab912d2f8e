/** The verdicts that are saved beside a run's files, and what they prove with no team running. */

import * as z from "zod";
import { RECORD_FILE } from "../core/task/verdict-record.ts";
import type { Assignment } from "./assignment.ts";
import { coverageOf, type Ruling, rulingsOf } from "./evidence.ts";
import type { Policy } from "./grant.ts";
import type { Outcome } from "./report.ts";
import { invalid, openVerdict, type SignedVerdict } from "./verdict.ts";
import { digestWork, type FileDigest, isSameFile } from "./work.ts";

/** It holds no key. The answer is there because work without files is its text. */
const record = z.object({
  version: z.literal(1),
  run: z.string(),
  text: z.string(),
  data: z.json().optional(),
  verdicts: z.array(z.unknown()).min(1),
});

export interface Trust {
  /** The public keys that may have signed for a reviewer. */
  keysOf(reviewer: string): readonly string[];
  policyOf(assignment: Assignment): Policy | undefined;
}

function parseRecord(text: string): z.infer<typeof record> {
  try {
    return record.parse(JSON.parse(text));
  } catch {
    throw invalid(`${RECORD_FILE} is damaged, empty, or of a later version`);
  }
}

/** A key speaks for one reviewer only, or one reviewer could make up a whole panel. */
function openAll(given: readonly unknown[], { keysOf }: Trust): SignedVerdict[] {
  const speakers = new Map<string, string>();
  return given.map((verdict) => {
    const opened = openVerdict(verdict, (name) => keysOf(name).filter((key) => (speakers.get(key) ?? name) === name));
    speakers.set(opened.key, opened.reviewer);
    return opened;
  });
}

function difference(rulings: readonly Ruling[], found: readonly FileDigest[]): string {
  const reviewed = rulings.flatMap(({ work }) => work.files);
  const strangers = found.filter((file) => !reviewed.some((other) => isSameFile(file, other)));
  const wasNamed = (file: FileDigest): boolean =>
    reviewed.some(({ name, sha256 }) => isSameFile({ ...file, sha256 }, { name, sha256 }));
  const said = strangers.map((file) => `${file.name} ${wasNamed(file) ? "has changed" : "was not reviewed"}`);
  const lost = rulings.at(-1)?.work.files.filter((file) => !found.some((other) => isSameFile(other, file))) ?? [];
  const reasons = said.length > 0 ? said : lost.map(({ name }) => `${name} is missing`);
  return reasons.slice(0, 10).join(", ") || "the verdicts are for other work";
}

/** A record whose every verdict is genuine. */
export interface OpenRecord {
  verdicts: SignedVerdict[];
  rulings: Ruling[];
  /** The digest of the answer. */
  text: string;
}

export function openRecord(text: string, trust: Trust): OpenRecord {
  const saved = parseRecord(text);
  const verdicts = openAll(saved.verdicts, trust);
  return { verdicts, rulings: rulingsOf(verdicts, trust.policyOf), text: digestWork(saved).text };
}

/** A verdict that was taken out of the record must not read as a check that could not run. */
export function concluded(review: Outcome, rulings: readonly Ruling[]): Outcome {
  const silent = rulings.flatMap((ruling) => (ruling.outcome === "unchecked" ? ruling.silent : []));
  if (review === "unchecked" && silent.length > 0) throw invalid(`the verdict of ${silent.join(", ")} is missing`);
  return review;
}

/** Throws `verdict_invalid` unless the verdicts cover exactly these files. */
export function verifyFiles({ rulings, text }: OpenRecord, files: FileDigest[]): Outcome {
  const { review } = coverageOf(rulings, { text, files }, []);
  if (review === "none") throw invalid(difference(rulings, files));
  return concluded(review, rulings);
}
