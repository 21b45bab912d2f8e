// Echoes after STEPS steps, each with a result of 200 bytes.

import { randomBytes } from "node:crypto";

export default async function steps(task) {
  for (let n = 0; n < Number(process.env.STEPS); n += 1) {
    await task.step("work", async () => randomBytes(150).toString("base64"));
  }
  return task.input.text;
}
