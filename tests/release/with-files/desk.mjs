export default async function desk(task) {
  const { text, files } = task.input;
  if (text === "keep") return { text: "Kept.", files };
  // A step's result that only looks like a peer's reply.
  const shaped = await task.step("shape", async () => ({ parts: [{ raw: "c3RlcA==" }] }));
  const copy = await task.call("clerk", { text: "copy", files });
  if (text === "fail") throw new Error("A bug.");
  const signed = await task.call("clerk", { text: "sign", files: copy.files });
  return { text: `${shaped.parts[0].raw} ${signed.text}`, files: signed.files };
}
