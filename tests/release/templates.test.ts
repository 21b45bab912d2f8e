import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadTeam } from "../../src/team/load.ts";
import { testTeam } from "../../src/testing.ts";
import { CLI, cli } from "../support/cli.ts";
import { type Answer, modelServer } from "../support/model-server.ts";
import { folder } from "../support/teams.ts";
import { missing } from "../support/tools.ts";

const TEMPLATES = readdirSync("examples").filter(
  (name) =>
    existsSync(`examples/${name}/team.yaml`) && readFileSync(`examples/${name}/team.yaml`, "utf8").includes("# Try: "),
);
/** The `repo` template has its tests in tests/repository. */
const ASKED = TEMPLATES.filter((name) => name !== "repo");

test.for(ASKED)("with no key, what `init %s` says to try works", async (name, { skip }) => {
  skip(name === "autopilot" && (missing("git") || missing("bwrap")));
  const dir = folder();
  const command = /^Try: (.+)$/m.exec((await cli(dir, ["init", name])).stdout)?.[1];
  const script = `a2a_team() { "${process.execPath}" "${CLI}" "$@"; }; ${command?.replace("a2a-team", "a2a_team")} --json`;
  const stdout = await new Promise<string>((done) =>
    execFile("sh", ["-c", script], { cwd: dir }, (_error, text) => done(text)),
  );
  const result = JSON.parse(stdout);
  if (name === "refunds") return expect(result.waiting).toMatchObject({ kind: "approval", name: "refund" });
  if (name === "autopilot") return expect(result.question).toMatchObject({ text: "deploy to staging" });
  // A development team shows its worth with no model by rejecting the buggy file that comes with it.
  if (name.startsWith("dev")) expect(["rejected", "unchecked"]).toContain(result.review);
  else expect(result).toMatchObject({ state: "completed", error: null });
  expect(result.basis).not.toBe("none");
  expect(result.text).not.toBe("");
});

interface Story {
  request: { text: string; data?: object };
  attachment?: string;
  /** The agent to which the model's plan gives the request. */
  worker?: string;
  /** The tool that the model calls first, and what its result must hold. */
  tool?: { name: string; input: object; result: string };
  answer: string;
  needsSandbox?: boolean;
  expected: object;
}

const CODE = `=== FILE: add.py ===
"""Arithmetic."""


def add(a, b):
    """Adds two numbers."""
    return a + b
=== FILE: test_add.py ===
import unittest

from add import add


class AddTest(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(add(2, 3), 5)
`;
const CODING = { request: { text: "Write a function that adds two numbers" }, answer: CODE, needsSandbox: true };
const REVIEWED = { review: "passed", files: [{ name: "add.py" }, { name: "test_add.py" }] };

const STORIES: Record<string, Story> = {
  dev: { ...CODING, worker: "coder", expected: { ...REVIEWED, agents: ["manager", "coder", "critic"] } },
  "dev-large": { ...CODING, expected: REVIEWED },
  "dev-roles": { ...CODING, worker: "python", expected: { ...REVIEWED, agents: ["manager", "python", "critic"] } },
  langgraph: {
    request: { text: "Plan two days in Busan" },
    answer: "Start at the beach [1].",
    expected: {
      text: "Start at the beach [1].",
      basis: "documents",
      agents: expect.arrayContaining(["food", "writer"]),
    },
  },
  office: {
    request: { text: "How many days of annual leave do I get?" },
    worker: "handbook",
    answer: "You get 18 days [1].",
    expected: { text: "You get 18 days [1].", sources: [{ file: "handbook.pdf", page: 2 }] },
  },
  research: {
    request: { text: "Which columns does this CSV have?" },
    attachment: "sales.csv",
    worker: "analyst",
    tool: {
      name: "run_code",
      input: { language: "python", code: "print(open('sales.csv').readline().upper())" },
      result: "REGION",
    },
    answer: "One of them is the region.",
    needsSandbox: true,
    expected: { text: "One of them is the region.", agents: ["lead", "analyst", "coder"] },
  },
  support: {
    request: { text: "Draft an apology for a late parcel" },
    worker: "writer",
    answer: "We are sorry that it is late.",
    expected: { text: "We are sorry that it is late.", agents: ["desk", "writer"] },
  },
  swarm: {
    request: { text: "Explain the tides" },
    answer: "The moon pulls the sea.",
    expected: { text: "The moon pulls the sea.", agents: ["desk", "writer"] },
  },
  tools: {
    request: { text: "I changed my mind", data: { order: "A-1" } },
    tool: { name: "find_total", input: { order: "A-1" }, result: "40" },
    answer: '{"refund": false}',
    expected: { data: { refund: false } },
  },
};

/** Tells the roles' questions apart by the fields of the schema that each asks for. */
function reply({ request, worker, tool, answer }: Story, { messages, tools, response_format }: any): Answer {
  const data: Record<string, unknown> = {
    steps: [{ id: "only", agent: worker, instruction: request.text }],
    requirements: ["It adds two numbers."],
    items: [{ number: 1, met: true, reason: "It does." }],
  };
  const field = Object.keys(response_format?.json_schema.schema.properties ?? {}).find((name) => name in data);
  if (field) return JSON.stringify({ [field]: data[field] });
  return tool && tools && messages.at(-1).role !== "tool" ? { toolCalls: [tool] } : answer;
}

const noSandbox = missing("bwrap") || missing("python3");

// These have tests of their own.
test.for(ASKED.filter((name) => !["refunds", "autopilot"].includes(name)))(
  "with a model, the %s template does its work",
  async (name, { skip }) => {
    const story = STORIES[name] ?? expect.fail("Give this template a story.");
    skip(!!story.needsSandbox && noSandbox);
    const server = await modelServer((request) => reply(story, request));
    const dir = folder();
    await cli(dir, ["init", name]);
    const path = join(dir, "team.yaml");
    writeFileSync(path, readFileSync(path, "utf8").replace(/^model: .*/m, `model: ${JSON.stringify(server.model)}`));
    const running = await testTeam(path);
    onTestFinished(() => running.stop());

    const { request, attachment, tool, expected } = story;
    const files = attachment
      ? [{ name: attachment, mediaType: "text/csv", bytes: readFileSync(join(dir, attachment)) }]
      : [];
    const result = await running.ask({ ...request, files });
    expect(result).toMatchObject({ state: "completed", warnings: [], models: [server.model.name], ...expected });
    if (tool) expect(server.requests.at(-1).messages.at(-1).content).toContain(tool.result);
  },
);

test("all templates can run at once", async () => {
  const teams = await Promise.all(
    TEMPLATES.map((name) => loadTeam(`examples/${name}/team.yaml`, { environment: {}, needs: () => false })),
  );
  const ports = teams.flatMap(({ settings, agents }) => [
    settings.port,
    ...[...agents.values()].flatMap(({ port }) => port ?? []),
  ]);
  expect(new Set(ports).size).toBe(ports.length);
});
