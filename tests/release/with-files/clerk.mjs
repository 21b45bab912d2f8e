export default async function clerk(task) {
  const { text, files } = task.input;
  if (text === "copy") return { text: "Copied.", files };
  const seal = await task.ask("Which seal?");
  const approved = await task.approve("sign");
  return { text: `${approved} ${Buffer.from(seal.files[0].bytes)}`, files };
}
