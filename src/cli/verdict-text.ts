import type { Verdict } from "../core/agent/content.ts";
import { joined, paint, type Styled } from "./terminal.ts";

const COLOURS = { passed: "green", rejected: "red", unchecked: "yellow" } as const;

/** One line: who judged which draft of whom, and the checks that decided it. */
export function verdictText({ reviewer, worker, round, outcome, checks, verified, change }: Verdict): Styled {
  const draft = worker && worker !== reviewer ? ` on ${worker}'s draft ${round}` : "";
  const deciding = checks.filter((check) => check.outcome === outcome);
  const names = deciding.map(({ name, method }) => `${name}${method === "read" ? " (read, not run)" : ""}`);
  const proof = verified ? "signature verified" : "not verified";
  return joined(
    `${reviewer}${draft}: `,
    paint(COLOURS[outcome], outcome),
    ` (${[names.join(", "), proof].filter(Boolean).join("; ")})`,
    change ? ` for tree ${change.tree.slice(0, 12)} on base ${change.base.slice(0, 12)}` : "",
  );
}
