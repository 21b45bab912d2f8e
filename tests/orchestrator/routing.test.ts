import { describe, expect, test } from "vitest";
import type { AgentSettings } from "../../src/config/schema.ts";
import type { Peer } from "../../src/index.ts";
import { router } from "../../src/roles/peers/routing/router.ts";
import { describeAgent } from "../../src/team/slices.ts";
import { team } from "../support/teams.ts";
import { card, lead, names, notes, spy } from "./workers.ts";

function peer(name: string, description: string, tags: string[] = [name], examples: string[] = []): Peer {
  return { name, description, skills: [{ id: name, name, description, tags, examples }] };
}

describe("in an office", () => {
  const roles = ["docs", "web", "files", "report"];
  const stock = roles.map((role) => describeAgent(role, { role } as AgentSettings));
  const peers = [
    ...stock,
    peer("coder", "Writes Python code with tests", ["python", "code"]),
    peer("rates", "Converts currencies", ["dollar"]),
  ];
  const route = router();
  const fallback = ["docs", "web"];

  test.each(
    Object.entries({
      docs: [
        "How many days of annual leave do I get?",
        "When is the expense report due?",
        "How do I write an expense report?",
        "How long do we keep personnel files?",
        "May I upload company files to Google Drive?",
        "Can I shop on the internet at work?",
        "Search for the internet usage policy",
        "Who takes the meeting minutes?",
        "What is the dress code?",
        "Report deadline",
        "Store opening hours",
        "List the public holidays",
        "Find the leave rules in our files",
        "출장 보고서는 언제까지 제출해야 하나요?",
        "출장 보고서 작성 방법을 알려 줘",
        "업무 중 인터넷 사용 규정이 뭐야?",
        "인사 파일 보관 기간",
      ],
      web: [
        "Search the web for the leave law",
        "Look up the minimum wage on the internet",
        "웹에서 최저임금을 검색해 줘",
      ],
      files: [
        "List the files",
        "What files do we have?",
        "Could you open budget.xlsx?",
        "Save it",
        "폴더 목록 보여줘",
        "이 파일을 저장해 주세요",
      ],
      report: [
        "Write meeting minutes: we met. Save money.",
        "Can you make an executive summary of this?",
        "이 메모로 회의록을 작성해줘",
      ],
      coder: ["Write a function that adds two numbers", "How do I sort a list in Python?"],
      rates: ["What is a dollar worth today?"],
    }).flatMap(([agent, requests]) => requests.map((request) => [request, agent])),
  )("%s goes to %s", (request, agent) => expect(route(peers, request, { fallback }).peer?.name).toBe(agent));
});

describe.each([[[]], [["python"]]])("among specialists, with the fallback %j", (fallback) => {
  const peers = [
    peer(
      "python",
      "Writes Python functions",
      ["python", "파이썬"],
      ["Write a function that validates e-mail addresses"],
    ),
    peer("java", "Writes Java classes", ["java", "자바"], ["Write a class for a bank account"]),
    peer("html", "Writes HTML", ["html", "page"]),
  ];
  const route = router();

  test.each([
    ["Write a Java function that validates e-mail addresses", "java"],
    ["Write a class for a bank account", "python"],
    ["이메일 검증 함수를 만들어 줘", "python"],
    ["자바로 이메일 검증 함수를 만들어 줘", "java"],
    ["Make a landing page", "html"],
    ["Write a Python function that parses HTML", "python"],
    ["Write an HTML parser in JAVA", "java"],
    ["HTML을 파싱하는 파이썬 함수를 작성해 줘", "python"],
    ["Write a JavaScript function", "python"],
  ])("%s goes to %s", (request, agent) => expect(route(peers, request, { fallback }).peer?.name).toBe(agent));
});

test("with no fallback a request that fits no card goes nowhere, and of two like cards the healthy one takes it", () => {
  const route = router();
  const [one, two, hotels] = [
    peer("one", "Books flights"),
    peer("two", "Books flights"),
    peer("hotels", "Finds hotel rooms"),
  ];
  expect(route([one, two, hotels], "Translate this poem").peer?.name).toBeUndefined();
  expect(route([one, two, hotels], "A flight to Jeju").peer?.name).toBe("one");
  expect(route([{ ...one, healthy: false }, two, hotels], "A flight to Jeju").peer?.name).toBe("two");
});

test("with no model, a compound request is looked up, reported and saved", async () => {
  const members = {
    lead: lead(["docs", "files", "report"], { fallback: ["docs"] }),
    docs: { role: "docs", folder: "docs" },
    files: { role: "files", folder: "shared" },
    report: { role: "report" },
  };
  const files = {
    "docs/leave.md": "Annual leave is 15 days a year.",
    "docs/출장.md": "출장 숙박비는 하루 10만 원까지 지급한다.",
    "shared/new/parking.md": "Parking is free for staff on level two.",
  };
  const office = await team(members, {}, { files });
  for (const [request, source, agents] of [
    [
      "Look up annual leave in our files, write a research report, and save it",
      "leave.md",
      ["docs", "report", "files"],
    ],
    ["Write an executive summary on annual leave", "leave.md", ["docs", "report"]],
    ["출장 숙박비를 사내 문서에서 찾아서 보고서를 작성하고 저장해 줘", "출장.md", ["docs", "report", "files"]],
  ] as const) {
    const result = await office.ask(request);
    expect(result).toMatchObject({ error: null, basis: "documents", sources: [{ file: source }] });
    expect((await notes(office, result.run, "plan"))[0].steps.map(({ agent }: any) => agent)).toEqual(agents);
    expect(names(result.files)).toEqual([expect.stringMatching(/\.md$/)]);
  }
  const answered = await office.ask("How many days is annual leave?");
  const written = await office.ask("Write a report on that", { continue: answered.run });
  expect(written).toMatchObject({ agents: ["lead", "report"], sources: [{ file: "leave.md" }] });
  const saved = await office.ask("Save it", { continue: written.run });
  expect(saved).toMatchObject({ error: null, agents: ["lead", "files"] });
  const missing = await office.ask("Write a report on volcanoes and save it");
  expect(missing).toMatchObject({ basis: "none", files: [], agents: ["lead", "docs"] });
  expect(await office.ask("Read the file on annual leave")).toMatchObject({ sources: [{ file: "leave.md" }] });
  expect(await office.ask('Index the "new" folder')).toMatchObject({ error: null, files: [] });
  expect((await office.ask("Is parking free for staff?")).text).toContain("level two");
});

test("an agent takes its part by its tag, be it one's own or a role with a reworded card", async () => {
  const wiki = spy({ text: "Leave is 15 days.", basis: "documents", sources: [{ file: "wiki" }] });
  const vault = spy("Stored.");
  const office = await team({
    lead: lead(["wiki", "writer", "vault"]),
    wiki: { code: wiki, ...card("Knows the wiki", ["a2a-team:documents"]) },
    writer: { role: "report", ...card("Puts things on paper") },
    vault: { code: vault, ...card("Holds things", ["a2a-team:files"]) },
  });
  const result = await office.ask("Write a report on annual leave and save it");
  expect(result).toMatchObject({ text: "Stored.", agents: ["lead", "wiki", "writer", "vault"] });
  expect(String(vault.tasks[0]?.input.files?.[0]?.bytes)).toContain("15 days");
});
