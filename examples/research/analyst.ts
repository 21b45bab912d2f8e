import { type Reply, type Task, TeamError } from "a2a-team";
import { describeTable } from "./table.ts";

/** Describes each attached table with no model. With one, the coder answers the question by running code. */
export default async function analyst(task: Task): Promise<Reply> {
  const attached = [...task.history.map((turn) => turn.input), task.input].findLast(({ files }) => files?.length);
  const files = attached?.files?.filter(({ name }) => /\.[ct]sv$/i.test(name)) ?? [];
  if (files.length === 0) task.reject("Attach a CSV file, as in: --file sales.csv");
  const tables = files.map(async ({ name, read }) => {
    const text = new TextDecoder().decode(await read());
    if (text.includes("\uFFFD")) task.reject(`${name} is not in UTF-8. Save it as "CSV UTF-8".`);
    return describeTable(name, text);
  });
  const summary = (await Promise.all(tables)).join("\n\n");
  const sources = files.map(({ name }) => ({ file: name }));
  try {
    const answer = await task.call("coder", { text: `${task.input.text}\n\n${summary}`, files });
    return { text: answer.text, files: answer.files, basis: "mixed", sources };
  } catch (error) {
    if (!(error instanceof TeamError) || error.code !== "no_model") throw error;
    return { text: summary, basis: "documents", sources };
  }
}
