import { expect, test } from "vitest";
import { team } from "../support/teams.ts";

test("when nothing is found, a warning names the unreadable files that are open to everyone", async () => {
  const cp949 = Buffer.from("c1d6c2f720bec8b3bb", "hex");
  const { ask } = await team(
    { rules: { role: "docs", folder: "./docs", readers: { "hr/**": ["hr"] } } },
    { clients: { kim: { token: "token-of-kim-0123456789", groups: ["hr"] } } },
    { files: { "docs/leave.md": "Annual leave is 25 days.", "docs/주차.txt": cp949, "docs/hr/pay.txt": cp949 } },
  );
  expect((await ask("Is parking free?")).warnings).toEqual([expect.stringContaining("not searched: 주차.txt. ")]);
  expect((await ask("How many days is annual leave?")).warnings).toEqual([]);
});
