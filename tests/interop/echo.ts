import type { Agent } from "../../src/index.ts";

/** The agent of ours that the official clients call. */
const echo: Agent = async (task) => {
  const { text, files } = task.input;
  if (text === "hang") await new Promise(() => {});
  if (text === "ask") return `city: ${(await task.ask("Which city?")).text}`;
  task.write("echo: ");
  await new Promise((resolve) => setTimeout(resolve, 30));
  task.write(text);
  return { text: `echo: ${text}`, files };
};

export default echo;
