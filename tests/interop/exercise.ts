import { expect } from "vitest";
import type { Agent, TaskFile } from "../../src/index.ts";
import { team } from "../support/teams.ts";

/** Not valid UTF-8, and with the bytes on which the two alphabets of base64 differ. */
export const FILE = {
  name: "보고서.bin",
  mediaType: "application/x-test",
  bytes: Buffer.from([0, 255, 251, 239, 190]),
};

/** Has a team call a foreign agent that behaves as echo.ts does. `returned` is the file as it comes back. */
export async function exercise(
  url: string,
  cancels: () => number | Promise<number>,
  returned: readonly TaskFile[],
): Promise<void> {
  const before = await cancels();
  const lead: Agent = async (task) => {
    const [peer = "", text = ""] = task.input.text.split(" ");
    if (text !== "hang") return task.call(peer, { ...task.input, text });
    await Promise.race([task.call(peer, text), task.ask("Enough?")]);
    return "left";
  };
  const deliveries = ["stream", "wait", "poll"];
  const calls = deliveries.map((delivery) => ({ agent: delivery, delivery }));
  const running = await team({
    lead: { code: lead, calls },
    ...Object.fromEntries(deliveries.map((name) => [name, { url }])),
  });
  for (const delivery of deliveries) {
    const sent = await running.ask({ text: `${delivery} 안녕`, files: returned.map(() => FILE) });
    expect(sent, delivery).toMatchObject({ error: null, text: "echo: 안녕", usage: { complete: false } });
    expect(await running.files(sent.run)).toEqual(returned);

    const asked = await running.ask(`${delivery} ask`);
    expect(asked, delivery).toMatchObject({ error: null, question: { text: "Which city?" } });
    expect(await running.ask("Busan", { continue: asked.run }), delivery).toMatchObject({
      error: null,
      text: "city: Busan",
    });
  }
  const { run } = await running.ask("stream hang");
  await expect
    .poll(() => running.timeline(run))
    .toContainEqual(expect.objectContaining({ agent: "stream", text: "Thinking" }));
  await running.ask("yes", { continue: run });
  await expect.poll(cancels).toBe(before + 1);
}
