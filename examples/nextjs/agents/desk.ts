import type { Agent } from "a2a-team";

const ORDER_NUMBER = /\d{4,}/;

const desk: Agent = async (task) => {
  let number = ORDER_NUMBER.exec(task.input.text)?.[0];
  while (!number) number = ORDER_NUMBER.exec((await task.ask("What is your order number?")).text)?.[0];
  task.progress(`Looking up order ${number}`);
  return task.call("orders", number);
};

export default desk;
