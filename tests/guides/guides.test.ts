// Follows each guide from an empty folder: writes its files, types its commands, and expects the output that it shows.
import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { folder, freePorts } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { answer } from "./model.ts";
import { ID, isShown, stepsOf } from "./page.ts";

const GUIDES = readdirSync("docs/guides").map((name) => `docs/guides/${name}`);

function textOf(path: string, end?: string): string {
  const text = readFileSync(path, "utf8");
  return end ? text.slice(0, text.indexOf(end)) : text;
}

const PAGES = {
  ...Object.fromEntries(GUIDES.map((guide) => [guide, textOf(guide)])),
  // Its reader has a handbook, and has installed the package.
  "the README's first screen": textOf("docs/guides/documents.md", "A team is") + textOf("README.md", "## Install"),
};

/** Installing links this build. tests/install.test.ts installs a real tarball. */
const SHELL = `exec 2>&1
npm() { mkdir node_modules && ln -s "$PACKAGE" node_modules/a2a-team && ln -s "$PACKAGE/node_modules/zod" node_modules; }
npx() { [ "$1" = a2a-team ] && shift && node "$CLI" "$@"; }
`;

const ENV = {
  CLI,
  PACKAGE: process.cwd(),
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_AUTHOR_NAME: "Reader",
  GIT_COMMITTER_NAME: "Reader",
  EMAIL: "reader@example.com",
};

function type(command: string, cwd: string): Promise<string> {
  return new Promise((resolve) => {
    execFile("sh", ["-c", SHELL + command], { cwd, env: { ...process.env, ...ENV } }, (_, output) => resolve(output));
  });
}

test.for(Object.entries(PAGES))("%s works as written", { timeout: 300_000 }, async ([, page], { skip }) => {
  skip(missing("mkdir") || missing("ln") || missing("cp"));
  skip(page.includes("role: developer") && (missing("git") || missing("bwrap")));
  const dir = folder();
  onTestFinished(async () => {
    if (page.includes("up --detach")) await type("npx a2a-team down", dir);
  });
  const { model } = await modelServer(answer);
  const port = await freePorts();
  /** The reader's provider and ports are all that the test replaces. */
  const local = (team: string): string =>
    `port: ${port}\n${team.replace(/^model: (.+)/m, `model: { name: $1, url: "${model.url}" }`)}`;
  const run = async (command: string): Promise<string> =>
    (await type(command, dir)).replace(/(?<=[ :])\d{5}\b/g, (real) => String(Number(real) - port + 7400));
  /** The id of this run for each that the page shows. */
  const ids = new Map<string, string>();

  for (const step of stepsOf(page)) {
    if ("path" in step) {
      mkdirSync(dirname(join(dir, step.path)), { recursive: true });
      writeFileSync(join(dir, step.path), step.path === "team.yaml" ? local(step.content) : step.content);
      continue;
    }
    const command = step.command.replace(ID, (id) => ids.get(id) ?? id);
    let output = await run(command);
    // A reader types slowly enough for a run in the background to have moved on.
    for (let tries = 0; tries < 10 && command.includes(" show ") && !isShown(output, step.shown); tries += 1)
      output = await run(command);
    if (!isShown(output, step.shown)) expect(output, step.command).toBe(step.shown);
    const [shown, real] = [step.shown, output].map((text) => text.match(ID)?.[0]);
    if (shown && real) ids.set(shown, real);
  }
});
