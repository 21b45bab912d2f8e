import type { Agent } from "a2a-team";

/** Sample data. A shop would query its database in the step below. */
const ORDERS = new Map([
  ["1001", "has shipped"],
  ["1002", "is being packed"],
]);

const orders: Agent = async (task) => {
  const number = task.input.text;
  const status = await task.step("look up", async () => ORDERS.get(number) ?? null);
  return status ? `Order ${number} ${status}.` : `There is no order ${number}.`;
};

export default orders;
