import { type Reply, type Source, sourceLabel, type TaskFile } from "../../core/agent/content.ts";
import { hasCode } from "../../core/errors.ts";
import { sha256 } from "../../core/ids.ts";
import { type LoadedFile, pathIn } from "../../services/files/file-store.ts";
import { withDistinctNames } from "../attachments/distinct-names.ts";
import { citedText, findingsOf } from "../evidence/findings.ts";
import { basisOf, References } from "../evidence/references.ts";
import { askAgain } from "../peers/ask-again.ts";
import { audienceSoFar, isWithin } from "../permissions/audience.ts";
import { OVERWRITE, UPLOAD } from "./actions.ts";
import { inFormatAsked } from "./convert.ts";
import { audiencesAt } from "./destinations.ts";
import { childOf, isLink, locate, segmentsOf } from "./locate.ts";
import { shownPath } from "./phrases.ts";
import type { Session } from "./session.ts";
import { follow, write } from "./write.ts";

/** The attachments, or else what earlier steps wrote, as one Markdown file. */
function filesToSave({ task, command }: Session, written: string, sources: readonly Source[]): TaskFile[] {
  const { files = [] } = task.input;
  const meant = files.filter(({ name }) => command.files.length === 0 || command.files.includes(name));
  if (files.length > 0) return withDistinctNames(meant);
  const text = [written, ...sources.map((source, index) => `[${index + 1}] ${sourceLabel(source)}`)].join("\n\n");
  return written ? [{ name: "notes.md", mediaType: "text/markdown", bytes: Buffer.from(`${text}\n`) }] : [];
}

async function loaded(session: Session, file: TaskFile): Promise<LoadedFile> {
  if (file.bytes) return { ...file, bytes: file.bytes };
  const base64 = await session.task.step(`download ${file.name}`, async ({ signal }) =>
    Buffer.from((await session.context.download(file.url ?? "", { signal })).bytes).toString("base64"),
  );
  return { ...file, bytes: Buffer.from(base64, "base64") };
}

async function saveOne(session: Session, segments: readonly string[], file: LoadedFile) {
  const { path, existing, same } = await session.step(`look for ${segments.join("/")}`, async (store) => {
    const { folder, missing, existing } = await follow(store, segments);
    const path = existing?.path ?? pathIn(folder, missing.join("/"));
    return { path, existing, same: existing && (await store.holds(existing, file.bytes)) };
  });
  if (same) return { path, outcome: "unchanged" as const, url: existing?.url };
  const name = `${existing ? "overwrite" : "upload"} ${path}`;
  const details = { path, size: file.bytes.length, sha256: sha256(file.bytes) };
  // To overwrite is to upload too, so a rule for uploads binds both.
  const aliases = ["upload", `upload ${path}`, ...(existing ? ["overwrite"] : [])];
  const action = { ...(existing ? OVERWRITE : UPLOAD), name, aliases, details, confirm: existing && name };
  try {
    const { url } = await session.task.act(action, () =>
      session.step(`save ${path}`, (store) => write(store, segments, file, existing)),
    );
    return { path, outcome: "saved" as const, url };
  } catch (error) {
    if (!hasCode(error, "not_approved")) throw error;
    return { path, outcome: "declined" as const };
  }
}

async function isDoubtful({ command, step }: Session, [folder]: readonly string[]): Promise<boolean> {
  if (command.confirm || !command.confirmNew || !folder) return command.confirm;
  return step("look for the folder", async (store) => !(await childOf(store, await store.top(), folder)));
}

/** `target` is a folder, or a name with an extension when there is one file. */
export async function saveFiles(session: Session, named: string): Promise<Reply> {
  const { task, say } = session;
  const findings = findingsOf(task).filter(({ basis }) => basis !== "none");
  const references = new References();
  const written = findings.map((finding) => citedText(finding, references)).join("\n\n");
  const { sources } = references;
  const { files, target } = await inFormatAsked(session, filesToSave(session, written, sources), named);
  if (files.length === 0) return askAgain(say.nothingToSave);
  // As a plan's last step, this reply is all that the person gets, so it carries the work that was to be saved.
  const work = findings.length > 0 && { files, sources, basis: basisOf(sources) };
  const answer = (outcome: string): Reply => ({ text: [written, outcome].filter(Boolean).join("\n\n"), ...work });
  const place = isLink(target)
    ? (await session.step("find the folder", (store) => locate(store, target))).path
    : target;
  const renames = files.length === 1 && /\.[a-z]\w{0,4}$/i.test(place);
  // Every name is checked before the first file is written.
  const planned = files.map((file) => ({
    file,
    segments: [...segmentsOf(place), ...(renames ? [] : segmentsOf(file.name.replace(/^[./]*$/, "file")))],
  }));
  const paths = planned.map(({ segments }) => segments.join("/"));
  const audiences = await audiencesAt(session, paths);
  const content = audienceSoFar(task);
  const wider = audiences.find((audience) => !isWithin(audience, content));
  const [widest = []] = audiences.toSorted((a, b) => a.length - b.length);
  const question = wider
    ? say.confirmWider(paths.join(", "), wider, content)
    : (await isDoubtful(session, segmentsOf(place).slice(0, renames ? -1 : undefined))) &&
      say.confirmSave(paths.join(", "), widest);
  if (question && !(await task.approve(question, { paths }))) {
    return answer(`${say.declined}: ${paths.map(shownPath).join(", ")}`);
  }
  const results = [];
  for (const { file, segments } of planned) results.push(await saveOne(session, segments, await loaded(session, file)));
  const lines = results.map(({ outcome, path, url }) =>
    [`${say[outcome]}:`, shownPath(path), url].filter(Boolean).join(" "),
  );
  if (results.some(({ outcome }) => outcome !== "declined"))
    lines.push(say.readers(session.context.name, session.inDrive, widest));
  const stored = lines.join("\n\n");
  return { ...answer(stored), data: { files: results }, attached: { stored } };
}
