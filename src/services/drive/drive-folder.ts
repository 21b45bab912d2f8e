import { createHash } from "node:crypto";
import type { drive_v3 } from "@googleapis/drive";
import { hasCode, TeamError } from "../../core/errors.ts";
import { mediaTypeOf } from "../../core/text/media-types.ts";
import { type Entry, type FileStore, type IsReadable, type LoadedFile, pathIn, pathsOf } from "../files/file-store.ts";
import type { Account, DriveAccess } from "./account.ts";
import { sendToDrive } from "./failures.ts";
import { idInLink } from "./settings.ts";
import { upload } from "./upload.ts";

type DriveFile = drive_v3.Schema$File;
type Options = { signal: AbortSignal; timeout: number };

const NATIVE = "application/vnd.google-apps.";
const FOLDER = `${NATIVE}folder`;
const FIELDS =
  "id,name,mimeType,size,modifiedTime,parents,driveId,webViewLink,md5Checksum,trashed,capabilities/canListChildren";
const TIMEOUT_MS = 120_000;

/** Formats that keep the places by which an answer is cited. CSV would lose every sheet but the first. */
const EXPORTS = new Map(Object.entries({ document: "docx", spreadsheet: "xlsx", presentation: "pptx" }));

function quoted(value: string): string {
  return `'${value.replace(/[\\']/g, "\\$&")}'`;
}

function entryOf(parent: Entry, { id, name, mimeType, size, modifiedTime, webViewLink }: DriveFile): Entry {
  // Drive allows names that a path cannot hold.
  const path = pathIn(parent, (name || "_").replace(/[/\\\p{Cc}]|^\.+$/gu, "_"));
  const extension = mimeType?.startsWith(NATIVE) && EXPORTS.get(mimeType.slice(NATIVE.length));
  return {
    id: id ?? "",
    path,
    ...(extension && { alias: `${path}.${extension}` }),
    folder: mimeType === FOLDER,
    ...(size && { size: Number(size) }),
    ...(modifiedTime && { modified: modifiedTime }),
    ...(webViewLink && { url: webViewLink }),
  };
}

/** A folder in Google Drive, or a shared drive. Shortcuts are not followed, since they may lead outside it. */
export class DriveFolder implements FileStore {
  readonly #account: Account;
  readonly #topId: string;
  readonly #caller: { agent: string; signal: AbortSignal };
  readonly #isReadable: IsReadable;
  readonly #files = new Map<string, DriveFile>();

  constructor(account: Account, { agent, settings }: DriveAccess, isReadable: IsReadable, signal: AbortSignal) {
    this.#account = account;
    this.#topId = idInLink(settings.folder) ?? settings.folder;
    this.#isReadable = isReadable;
    this.#caller = { agent, signal };
  }

  async top(): Promise<Entry> {
    const { id, name, mimeType, trashed, capabilities } = await this.#get(this.#topId);
    // Drive lists each of these as an empty folder, with no error.
    const fault =
      (mimeType !== FOLDER && "is not a folder") ||
      (trashed && "is in the trash") ||
      (capabilities?.canListChildren === false && "may not be opened by this account");
    if (fault) {
      throw new TeamError("drive_failed", `${name}, which drive.folder names, ${fault}.`, {
        hint: "Give the address of a folder, and share that folder with the account.",
      });
    }
    return { id: id ?? "", path: "", folder: true };
  }

  async list(folder: Entry): Promise<Entry[]> {
    const entries: Entry[] = [];
    for await (const file of this.#query(`${quoted(folder.id)} in parents`)) entries.push(...this.#seen(folder, file));
    return entries.sort((a, b) => (`${a.path}\0${a.id}` < `${b.path}\0${b.id}` ? -1 : 1));
  }

  async search(words: readonly string[], limit: number): Promise<Entry[]> {
    const terms = words
      .map((word) => quoted(word.replaceAll('"', "")))
      .map((word) => `(name contains ${word} or fullText contains ${word})`);
    const found: Entry[] = [];
    for await (const file of this.#matches(terms.join(" and "))) {
      const entry = await this.#placed(file);
      if (entry?.path && found.push(entry) >= limit) break;
    }
    return found;
  }

  async linked(url: string): Promise<Entry | undefined> {
    const id = idInLink(url);
    return id ? this.#placed(await this.#getIfVisible(id)) : undefined;
  }

  async read({ id: fileId, path }: Entry): Promise<LoadedFile> {
    const { files } = this.#account.api;
    const type = (await this.#get(fileId)).mimeType ?? mediaTypeOf(path);
    const native = type.startsWith(NATIVE) ? type.slice(NATIVE.length) : undefined;
    if (native && !EXPORTS.has(native)) {
      throw new TeamError("file_failed", `${path} is a Google ${native}, which cannot be downloaded.`);
    }
    const name = native ? `${path}.${EXPORTS.get(native)}` : path;
    const mediaType = native ? mediaTypeOf(name) : type;
    const data: unknown = await this.#send<unknown>((options) =>
      native
        ? files.export({ fileId, mimeType: mediaType }, { ...options, responseType: "arraybuffer" })
        : files.get({ fileId, alt: "media", supportsAllDrives: true }, { ...options, responseType: "arraybuffer" }),
    );
    return { name, mediaType, bytes: Buffer.from(data as ArrayBuffer) };
  }

  async holds({ id }: Entry, bytes: Uint8Array): Promise<boolean> {
    return (await this.#get(id)).md5Checksum === createHash("md5").update(bytes).digest("hex");
  }

  async makeFolder(parent: Entry, name: string): Promise<Entry> {
    const request = {
      requestBody: { name, mimeType: FOLDER, parents: [parent.id] },
      fields: FIELDS,
      supportsAllDrives: true,
    };
    return entryOf(parent, await this.#send((options) => this.#account.api.files.create(request, options), true));
  }

  async write(parent: Entry, { name, mediaType, bytes }: LoadedFile, replacing: Entry | undefined): Promise<Entry> {
    const target = replacing ? { id: replacing.id } : { name, parents: [parent.id] };
    const file = await upload(this.#account.client, { target, bytes, mediaType, fields: FIELDS }, this.#caller);
    return entryOf(parent, file);
  }

  async #send<T>(request: (options: Options) => Promise<{ data: T }>, creates = false): Promise<T> {
    const options = { signal: this.#caller.signal, timeout: TIMEOUT_MS };
    return (await sendToDrive(() => request(options), { ...this.#caller, creates })).data;
  }

  async #get(fileId: string): Promise<DriveFile> {
    const request = { fileId, fields: FIELDS, supportsAllDrives: true };
    const file =
      this.#files.get(fileId) ?? (await this.#send((options) => this.#account.api.files.get(request, options)));
    this.#files.set(fileId, file);
    return file;
  }

  async #getIfVisible(id: string): Promise<DriveFile> {
    try {
      return await this.#get(id);
    } catch (error) {
      if (hasCode(error, "file_not_found")) return {};
      throw error;
    }
  }

  /** A file's entry, if its parents lead to the top folder. */
  async #placed(file: DriveFile): Promise<Entry | undefined> {
    const top = await this.top();
    if (file.id === top.id) return top;
    const [parentId] = file.parents ?? [];
    const parent = parentId && !file.trashed ? await this.#placed(await this.#getIfVisible(parentId)) : undefined;
    return parent && this.#seen(parent, file)[0];
  }

  #seen(parent: Entry, file: DriveFile): Entry[] {
    return [entryOf(parent, file)].filter((entry) => pathsOf(entry).every(this.#isReadable));
  }

  /** May include files outside the top folder. */
  async *#matches(condition: string): AsyncGenerator<DriveFile> {
    const { driveId } = await this.#get(this.#topId);
    if (!driveId) return yield* this.#query(condition);
    // Only a shared drive's members see its root, and only they may search it as a whole.
    if ((await this.#getIfVisible(driveId)).id) return yield* this.#query(condition, { corpora: "drive", driveId });
    const folders = [await this.top()];
    for (const folder of folders) {
      yield* this.#query(`${quoted(folder.id)} in parents and ${condition}`);
      folders.push(...(await this.list(folder)).filter((entry) => entry.folder));
    }
  }

  /** A page may be empty before the end, so only a missing token ends the list. */
  async *#query(condition: string, scope?: { corpora: "drive"; driveId: string }): AsyncGenerator<DriveFile> {
    const request = {
      q: `${condition} and trashed = false`,
      fields: `nextPageToken,files(${FIELDS})`,
      pageSize: 1000,
      supportsAllDrives: true,
      includeItemsFromAllDrives: true,
      ...scope,
    };
    let pageToken: string | undefined;
    do {
      const page = await this.#send((options) => this.#account.api.files.list({ ...request, pageToken }, options));
      for (const file of page.files ?? []) {
        this.#files.set(file.id ?? "", file);
        yield file;
      }
      pageToken = page.nextPageToken ?? undefined;
    } while (pageToken);
  }
}
