// Echoes. The other words are for the measures of streaming.
export default async function echo(task) {
  const { text } = task.input;
  if (text === "hang") return new Promise(() => {});
  if (text === "first") {
    task.write("token ");
    return new Promise((resolve) => setTimeout(resolve, 50));
  }
  const chunks = Number(/^chunks (\d+)$/.exec(text)?.[1] ?? 0);
  for (let index = 0; index < chunks; index += 1) {
    task.write("token ");
    await new Promise(setImmediate);
  }
  return chunks > 0 ? undefined : text;
}
