import type { Agent } from "../../../src/index.ts";

const lead: Agent = (task) => task.call("worker", task.input, { stream: true });

export default lead;
