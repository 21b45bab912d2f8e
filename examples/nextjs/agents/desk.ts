import type { Agent } from "a2a-team";

const ORDER_NUMBER = /\d{4,}/;

const desk: Agent = async (task) => {
  const cancels = /^cancel\b/i.test(task.input.text);
  // "Cancel it" is about the order of the last answer.
  const earlier = cancels ? (task.history.at(-1)?.reply?.text ?? "") : "";
  let number = ORDER_NUMBER.exec(`${task.input.text} ${earlier}`)?.[0];
  while (!number) number = ORDER_NUMBER.exec((await task.ask("What is your order number?")).text)?.[0];
  task.progress(`Looking up order ${number}`);
  return task.call("orders", { text: "", data: { number, cancels } });
};

export default desk;
