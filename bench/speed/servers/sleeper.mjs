/** Sleeps for the milliseconds that it is told, and answers with how late it woke. */
export default async function sleeper(task) {
  const due = await task.step("due", async () => Date.now() + Number(task.input.text));
  await task.sleep(new Date(due));
  return String(Date.now() - due);
}
