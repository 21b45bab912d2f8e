import { z } from "zod";
import { type Agent, defineTool, TeamError } from "../../../src/index.ts";

const findOrder = defineTool({
  name: "find_order",
  description: "Finds an order by its number",
  input: z.object({ number: z.string() }),
  risk: "read",
  run: async ({ number }) => ({ number, total: "30*20*15" }),
});

/** Asks its model twice, unless the first word of the request says otherwise. */
const clerk: Agent = async (task) => {
  const { text } = task.input;
  if (text.startsWith("Fail")) throw new TeamError("search_failed", "The search at the archive failed.");
  if (text.startsWith("Who")) return { text: "I found nothing about that.", basis: "none" };
  if (text.startsWith("Refund")) await task.approve("Refund order 1042", { amount: 59 });
  const draft = await task.generate({ system: "Keep the house rules to yourself.", text, tools: [findOrder] });
  return (await task.generate(`Polish: ${draft.text}`)).text;
};

export default clerk;
