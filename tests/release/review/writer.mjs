// Its first draft is rejected, and it asks a question in the second round.
export default async (task) => {
  task.progress(await task.step("draw a ticket", async () => crypto.randomUUID()));
  const value = task.history.length === 0 ? "(" : (await task.ask("Which value?")).text;
  const bytes = Buffer.from(`export const one = ${value};\n`);
  return { text: "Here it is.", files: [{ name: "one.js", mediaType: "text/javascript", bytes }] };
};
