import type { Agent } from "../../../../src/index.ts";

const ticket = {
  name: "ticket",
  description: "Draws a ticket",
  input: { type: "object" },
  run: async () => crypto.randomUUID(),
};

const keeper: Agent = async (task) => {
  await task.memory.set("city", "서울");
  const { text } = await task.generate({ text: "Draw a ticket.", tools: [ticket] });
  task.progress(text);
  const event = await Promise.race([task.waitFor("paid"), task.sleep("36500d")]);
  return [text, JSON.stringify(event), await task.memory.get("city"), task.input.files?.[0]?.bytes].join(" ");
};

export default keeper;
