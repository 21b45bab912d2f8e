import type { Agent } from "../../../../src/index.ts";

const clerk: Agent = async (task) => {
  if (task.input.text === "decline") task.reject("Not today.");
  const ticket = await task.step("ticket", async () => crypto.randomUUID());
  task.progress(ticket);
  return `${ticket} ${await task.approve("refund", { amount: 5 })}`;
};

export default clerk;
