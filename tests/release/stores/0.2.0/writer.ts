import type { Agent } from "../../../../src/index.ts";

const writer: Agent = async () => ({
  text: "Here it is.",
  files: [{ name: "one.js", mediaType: "text/javascript", bytes: Buffer.from("export const one = 1;\n") }],
});

export default writer;
