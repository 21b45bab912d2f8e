import type { Agent } from "../../../../src/index.ts";

const desk: Agent = (task) => task.call("clerk", task.input);

export default desk;
