import PostalMime, { type Address, type Attachment, type Email } from "postal-mime";
import { TeamError } from "../../core/errors.ts";
import { type Block, type Document, type DocumentFile, unreadable } from "../document.ts";
import { levelled } from "./headings.ts";
import { htmlBlocks } from "./html.ts";
import { textBlocks } from "./text.ts";

type ReadAttachment = (file: DocumentFile) => Promise<Document>;

const MAX_NAMED_ATTACHMENTS = 10;
const MAX_NAME_CHARS = 200;
const SIGNATURE = /^application\/(x-)?(pkcs7|pgp)-signature$/;
/** The line that begins each message of a mailbox. */
const SEPARATOR = /^From \S+ .*\d\d:\d\d.*\r?\n/m;

function namesOf(addresses: (Address | undefined)[] = []): string {
  return addresses
    .flatMap((entry) => entry?.group ?? entry ?? [])
    .map(({ name, address }) => (name && address ? `${name} <${address}>` : name || address))
    .join(", ");
}

/** By the sender's clock, which near midnight shows another day than UTC's. */
function dayOf({ headers }: Email): string | undefined {
  const written = /\d{1,2} +[a-z]{3} +\d{2,4}|\d{4}-\d\d-\d\d/i.exec(
    headers.find(({ key }) => key === "date")?.value ?? "",
  );
  return written ? new Date(`${written[0]} UTC`).toJSON()?.slice(0, 10) : undefined;
}

/** The HTML has the tables, which the plain text beside it has lost. */
function bodyOf({ html = "", text = "" }: Email): Block[] {
  const { blocks } = htmlBlocks(html);
  const marked = levelled(blocks).map((block) => (block.level ? { ...block, level: block.level + 1 } : block));
  return marked.length > 0 ? marked : textBlocks(text.replace(/\r\n?/g, "\n"));
}

/** A signature's logo is no attachment. */
const isContent = ({ mimeType, related, disposition, contentId }: Attachment): boolean =>
  !SIGNATURE.test(mimeType) &&
  !(mimeType.startsWith("image/") && contentId && (related || disposition !== "attachment"));

async function readMessage({ bytes, ocr }: DocumentFile, read: ReadAttachment, lost: string[]): Promise<Document> {
  const email = await PostalMime.parse(bytes, { forceRfc822Attachments: true });
  const [title, date] = [email.subject?.trim(), dayOf(email)];
  const fields = { From: namesOf([email.from]), To: namesOf(email.to), Cc: namesOf(email.cc), Date: date };
  const envelope = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  if (!title && envelope.length === 0)
    throw unreadable("it has none of an e-mail's headers", "Save the message again from its mail program, as .eml.");
  const groups = [[{ text: title ?? "", level: 1 }, { text: envelope.join("\n") }], bodyOf(email)];
  for (const [at, { filename, mimeType, content }] of email.attachments.filter(isContent).entries()) {
    const name = filename?.slice(-MAX_NAME_CHARS) || `attachment ${at + 1}`;
    try {
      const attached = { name, bytes: Buffer.from(content as ArrayBuffer), mediaType: mimeType, ocr };
      const { blocks, omitted } = await read(attached);
      groups.push(
        blocks.map((block) => ({ ...block, attachment: block.attachment ? `${name}/${block.attachment}` : name })),
      );
      if (omitted) lost.push(`in the attachment ${name}, ${omitted}`);
    } catch (error) {
      if (!(error instanceof TeamError)) throw error;
      lost.push(
        `the attachment ${name} cannot be read: ${error.message.replace(/\.$/, "")}. ${error.hint ?? ""}`.trim(),
      );
    }
  }
  return { ...(title && { title }), ...(date && { date }), blocks: groups.flat() };
}

/** One message, or a mailbox of them. */
export async function readEmail(file: DocumentFile, read: ReadAttachment): Promise<Document> {
  // Each part has a charset of its own, so the bytes pass through unchanged.
  const raw = Buffer.from(file.bytes)
    .toString("latin1")
    .replace(/^(\xef\xbb\xbf)?\s*/, "");
  const text = raw.includes("\n") ? raw : raw.replaceAll("\r", "\n");
  const isMailbox = text.startsWith("From ");
  const sources = isMailbox
    ? text
        .split(SEPARATOR)
        .filter(Boolean)
        .map((one) => one.replace(/^>(>*From )/gm, "$1"))
    : [text];
  const lost: string[] = [];
  const messages: Document[] = [];
  for (const source of sources)
    messages.push(await readMessage({ ...file, bytes: Buffer.from(source, "latin1") }, read, lost));
  const more = lost.length > MAX_NAMED_ATTACHMENTS ? ` So it is with ${lost.length - MAX_NAMED_ATTACHMENTS} more.` : "";
  return {
    ...(messages.length === 1 && messages[0]),
    blocks: messages.flatMap(({ blocks }) => blocks),
    ...(lost.length > 0 && { omitted: lost.slice(0, MAX_NAMED_ATTACHMENTS).join(" Also, ") + more }),
  };
}
