// Downloads a model of 90 MB from the hub.
import { expect, test } from "vitest";
import { folder, team } from "../support/teams.ts";
import { missingPackage } from "../support/tools.ts";

const absent = missingPackage("@huggingface/transformers");

test.skipIf(absent)("a local embedding model finds a passage that shares no word with the question", async () => {
  const files = { "a.txt": "Staff receive fifteen days of paid vacation each year.", "b.txt": "The printer jams." };
  const { ask } = await team({ docs: { role: "docs", folder: folder(files), embeddings: "Xenova/all-MiniLM-L6-v2" } });
  expect(await ask("What is the annual holiday allowance for employees?")).toMatchObject({
    sources: [{ file: "a.txt" }],
    warnings: [],
  });
  expect((await ask("Who invented the telescope?")).basis).toBe("none");
});
