import { expect, test } from "vitest";
import { cli } from "../support/cli.ts";
import { folder, teamFile } from "../support/teams.ts";

const SECRET = "postgres";
const file = (name: string) => `files: [{ name: "${name}", bytes: Buffer.from("ONE = 1") }]`;

test.for([
  ["text that is the work", `text: "Use ${SECRET}."`, "Fine.", "none"],
  ["data that is the work", `text: "Done.", data: { engine: "${SECRET}" }`, "Fine.", "none"],
  ["a file's name", file(`${SECRET}.py`), "Fine.", "none"],
  ["a finding", file("one.py"), `It suits ${SECRET}.`, "none"],
  ["text beside the files", `text: "Use ${SECRET}.", ${file("one.py")}`, "Fine.", "passed"],
])("a manager's secret in %s stays hidden, and the result agrees with verify", async ([, work, finding, review]) => {
  const agents = {
    top: { run: "manager.mjs", calls: ["manager"] },
    manager: { run: "manager.mjs", calls: ["writer"], env: ["DB_PASSWORD"] },
    writer: { run: "writer.mjs", review: { by: ["critic"] } },
    critic: { run: "critic.mjs" },
  };
  const dir = folder({
    ".env": `DB_PASSWORD=${SECRET}\n`,
    "manager.mjs": "export default (task) => task.call(task.peers[0].name, task.input);",
    "writer.mjs": `export default async () => ({ ${work} });`,
    "critic.mjs": `export default async () => ({ text: "${finding}", data: { outcome: "passed" } });`,
    "team.yaml": teamFile(agents),
  });
  const { json, stdout } = await cli(dir, ["ask", "Write it", "--json", "--out", "out"]);
  expect(json).toMatchObject({ state: "completed", review });
  expect(json.warnings.join().includes("secret of manager")).toBe(review === "none");
  const signed = json.verdicts.map(({ jws }: any) => Buffer.from(jws.split(".")[1], "base64url").toString());
  expect(stdout + signed.join()).not.toContain(SECRET);
  expect((await cli(dir, ["verify", "out"])).code === 0).toBe(review === "passed");
});
