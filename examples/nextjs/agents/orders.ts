import type { Agent } from "a2a-team";

/** Sample data. A shop would use its database in the steps below. */
const ORDERS = [
  { number: "1001", status: "has shipped" },
  { number: "1002", status: "is being packed" },
];

const orders: Agent = async (task) => {
  const { number, cancels } = task.input.data as { number: string; cancels: boolean };
  const index = ORDERS.findIndex((order) => order.number === number);
  const order = ORDERS[index];
  if (!order) return { text: `There is no order ${number}.`, basis: "none" };
  const status = await task.step("look up", async () => order.status);
  const sources = [{ title: "Order book", row: index + 1 }];
  if (!cancels) return { text: `Order ${number} ${status}.`, basis: "documents", sources };
  if (status !== "is being packed") task.reject(`Order ${number} ${status}, and cannot be canceled.`);
  if (!(await task.approve(`Cancel order ${number}`))) return `Order ${number} stays as it is.`;
  await task.step("cancel", async () => {
    order.status = "is canceled";
  });
  return `Order ${number} is canceled.`;
};

export default orders;
