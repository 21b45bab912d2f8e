export default async function desk(task) {
  const receipt = await task.step("pay rent", async () => crypto.randomUUID());
  task.progress(receipt);
  const { text } = await task.call("mailer", "Paid.");
  return `${receipt} ${text} ${await task.step("pay tip", async () => "tipped")}`;
}
