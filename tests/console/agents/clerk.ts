import type { Agent } from "../../../src/index.ts";

/** The first word of a request chooses what it does. Any other request is echoed. */
const clerk: Agent = async (task) => {
  const [, verb, rest = ""] = /^(\S*)\s*(.*)$/s.exec(task.input.text) ?? [];
  switch (verb) {
    case "refund": {
      const details = { customer: "<b>ACME</b>", amount: 59 };
      return (await task.approve(`Refund order ${rest}`, details, { by: "finance", timeout: "3d" }))
        ? "Refunded."
        : "Not refunded.";
    }
    case "book":
      return `Booked ${(await task.ask("Which city?")).text}.`;
    case "sleep":
      await task.sleep("3d");
      return "Awake.";
    case "await":
      await task.waitFor(rest);
      return "It came.";
    case "remember":
      await task.memory.set(rest.split(" ")[0] ?? "", rest);
      return "Noted.";
    case "via":
      return task.call(rest.split(" ")[0] ?? "", rest.replace(/^\S+ /, ""));
    default:
      return `Heard ${task.input.text}`;
  }
};

export default clerk;
