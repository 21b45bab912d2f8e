import { expect, test } from "vitest";
import { extensionFor } from "../src/core/text/media-types.ts";
import { cli } from "./support/cli.ts";
import { folder, freePorts, teamFile } from "./support/teams.ts";

test("an attachment's media type comes from its extension, and .ts is TypeScript", async () => {
  const types = {
    "photo.WEBP": "image/webp",
    "main.ts": "text/x-typescript",
    "meeting.ics": "text/calendar",
    "규정.hwpx": "application/hwp+zip",
    json: "application/octet-stream",
  };
  const dir = folder({
    ...types,
    "team.yaml": teamFile({ echo: { run: "./echo.mjs" } }, { port: await freePorts() }),
    "echo.mjs": "export default async (task) => task.input.files.map((file) => file.mediaType).join();",
  });
  const { json } = await cli(dir, ["ask", "Look", "--json", ...Object.keys(types).flatMap((name) => ["--file", name])]);
  expect(json.text).toBe(Object.values(types).join());
});

test("bytes with no name get their media type's usual extension", () => {
  const word = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
  const types = [word, "Text/Plain; charset=utf-8", "image/png", "made/up"];
  expect(types.map(extensionFor)).toEqual(["docx", "txt", "png", "bin"]);
});
