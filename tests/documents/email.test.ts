import { expect, test } from "vitest";
import { lines, pdf } from "./files.ts";
import { outline, read } from "./outline.ts";

const part = (type: string, content: string | Buffer, headers = "") =>
  `Content-Type: ${type}\r\nContent-Transfer-Encoding: base64\r\n${headers}\r\n${Buffer.from(content).toString("base64")}`;
const attached = (name: string, content: string | Buffer) =>
  part("application/octet-stream", content, `Content-Disposition: attachment; filename="${name}"\r\n`);
const mail = (subject: string, ...parts: string[]) =>
  [
    `From: Sales <sales@example.com>\r\nTo: office@example.com\r\nSubject: ${subject}\r\nDate: Tue, 3 Mar 2026 01:30:00 +0900\r\nContent-Type: multipart/mixed; boundary=b\r\n`,
    ...parts.map((one) => `--b\r\n${one}`),
    "--b--\r\n",
  ].join("\r\n");

test("an e-mail gives its subject, its sender's day, its body and its attachments, and names those that it cannot", async () => {
  const korean = Buffer.from("bfacc2f7", "hex");
  const document = await read(
    "a.eml",
    mail(
      `=?ks_c_5601-1987?B?${korean.toString("base64")}?=`,
      part("text/plain; charset=euc-kr", Buffer.concat([korean, Buffer.from(" 15")])),
      part("image/png", "logo", "Content-ID: <logo>\r\nContent-Disposition: inline\r\n"),
      attached("offer.pdf", pdf([lines("The price is 40 euros.")])),
      attached("stock.csv", "Item,Count\nLamp,3\n"),
      attached("plans.zip", "PK"),
    ),
  );
  expect(document).toMatchObject({
    title: "연차",
    date: "2026-03-03",
    omitted: expect.stringMatching(/^the attachment plans.zip cannot be read: .zip is not a supported format/),
  });
  expect(document.omitted).not.toContain("picture");
  expect(document.blocks.slice(0, 4)).toEqual([
    { text: "연차", level: 1 },
    { text: "From: Sales <sales@example.com>\nTo: office@example.com\nDate: 2026-03-03" },
    { text: "연차 15" },
    { text: "The price is 40 euros.", page: 1, attachment: "offer.pdf" },
  ]);
  expect(document.blocks.at(-1)).toMatchObject({ row: 2, attachment: "stock.csv" });
});

test("a body in HTML keeps its table", async () => {
  const body = part("text/html", "<table><tr><th>Item<th>Price<tr><td>Lamp<td>35</table>");
  expect(outline(await read("a.eml", mail("Offer", body))).at(-1)).toBe("Item: Lamp | Price: 35");
});

test("messages inside messages are read to a depth, and the rest is named", async () => {
  const nested = (depth: number): string =>
    mail(`Level ${depth}`, depth < 6 ? attached("m.eml", nested(depth + 1)) : "");
  const { blocks, omitted } = await read("a.eml", nested(1));
  expect(blocks.findLast(({ level }) => level)).toEqual({ text: "Level 4", level: 1, attachment: "m.eml/m.eml/m.eml" });
  expect(omitted).toContain("inside 4 other messages");
});

test("a mailbox gives each message under its subject", async () => {
  const message = (subject: string) =>
    `From a@example.com Tue Mar  3 01:30:00 2026\nSubject: ${subject}\n\n>From now on.\n\n`;
  expect(outline(await read("a.mbox", message("One") + message("Two")))).toEqual([
    "# One",
    "From now on.",
    "# Two",
    "From now on.",
  ]);
});
