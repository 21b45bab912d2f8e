/** A backup's file: a gzipped tar whose first entry, the manifest, lists all the others. */

import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, stat, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import tar from "tar-stream";
import * as z from "zod";
import { messageOf, TeamError } from "../../core/errors.ts";
import { packageVersion } from "../../core/modules/installation.ts";
import { unawaited } from "../../core/waiting.ts";

const FORMAT = 1;
const MANIFEST = "manifest.json";
const MAX_MANIFEST_BYTES = 256 * 2 ** 20;

const stamp = z.object({ format: z.number(), version: z.string() });
/** `state/` is the state folder, and `folders/` the team file's own. */
const entryName = z
  .string()
  .regex(/^(state|folders)\//)
  .refine((name) => !name.split(/[\\/]/).includes(".."));
const manifestSchema = stamp.extend({
  team: z.string(),
  takenAt: z.string(),
  store: z.enum(["sqlite", "postgres"]),
  files: z.record(entryName, z.object({ bytes: z.number(), sha256: z.string() })),
});

export type Manifest = z.infer<typeof manifestSchema>;

async function checksumOf(path: string): Promise<Manifest["files"][string]> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return { bytes: (await stat(path)).size, sha256: hash.digest("hex") };
}

/** Packs these files of `dir`, which must no longer change. */
export async function writeArchive(
  path: string,
  dir: string,
  names: readonly string[],
  facts: Pick<Manifest, "team" | "takenAt" | "store">,
): Promise<Manifest> {
  const manifest: Manifest = { format: FORMAT, version: packageVersion(), ...facts, files: {} };
  for (const name of names) manifest.files[name] = await checksumOf(join(dir, name));
  const pack = tar.pack();
  async function fill(): Promise<void> {
    pack.entry({ name: MANIFEST, mode: 0o600 }, `${JSON.stringify(manifest, undefined, 2)}\n`);
    for (const name of names) {
      const { size, mode, mtime } = await stat(join(dir, name));
      const entry = pack.entry({ name, size, mtime, mode: privateMode(mode) });
      await pipeline(createReadStream(join(dir, name)), entry as unknown as NodeJS.WritableStream);
    }
    pack.finalize();
  }
  const file = createWriteStream(path, { mode: 0o600, flush: true });
  await Promise.all([pipeline(pack as unknown as NodeJS.ReadableStream, createGzip({ level: 1 }), file), fill()]);
  return manifest;
}

function privateMode(mode: number): number {
  return 0o600 | (mode & 0o100);
}

export function tooNew(path: string): TeamError {
  return new TeamError("backup_too_new", `${path} was written by a newer version of a2a-team.`, {
    hint: `This is ${packageVersion()}. Upgrade it, and restore then. Nothing has been changed.`,
  });
}

function parseManifest(path: string, json: string): Manifest {
  const written: unknown = JSON.parse(json);
  const { format = FORMAT, version = "" } = stamp.safeParse(written).data ?? {};
  if (format > FORMAT || version.localeCompare(packageVersion(), "en", { numeric: true }) > 0) throw tooNew(path);
  const { data } = manifestSchema.safeParse(written);
  if (!data) throw new Error("its manifest is not valid");
  return data;
}

/** Unpacks into `dir`, and resolves only if every file is there as the manifest has it, and no other. */
export async function readArchive(path: string, dir: string): Promise<Manifest> {
  const entries = tar.extract();
  const sink = entries as unknown as NodeJS.WritableStream;
  const reading = unawaited(pipeline(createReadStream(path), createGunzip(), sink));
  let manifest: Manifest | undefined;
  const seen = new Set<string>();
  try {
    for await (const entry of entries) {
      const { name, size, type, mode, mtime } = entry.header;
      const content = Readable.from(entry, { objectMode: false });
      if (!manifest) {
        if (name !== MANIFEST || size > MAX_MANIFEST_BYTES) break;
        manifest = parseManifest(path, await text(content));
        continue;
      }
      const listed = Object.hasOwn(manifest.files, name) ? manifest.files[name] : undefined;
      if (type !== "file" || listed?.bytes !== size) throw new Error(`${name} is not as its manifest lists it`);
      const target = join(dir, name);
      await mkdir(dirname(target), { recursive: true, mode: 0o700 });
      await pipeline(content, createWriteStream(target, { mode: privateMode(mode), flush: true }));
      if ((await checksumOf(target)).sha256 !== listed.sha256) throw new Error(`${name} has the wrong checksum`);
      await utimes(target, mtime, mtime);
      seen.add(name);
    }
    if (!manifest) throw new Error("it does not start with a manifest");
    await reading;
    const missing = Object.keys(manifest.files).find((name) => !seen.has(name));
    if (missing) throw new Error(`${missing} is missing`);
    return manifest;
  } catch (error) {
    // What the system reports, such as a full disk, is no fault of the archive.
    if (error instanceof TeamError || (error instanceof Object && "syscall" in error)) throw error;
    throw new TeamError("backup_damaged", `${path} is damaged, or is not a backup: ${messageOf(error)}.`, {
      hint: "Copy it again, or restore another that `a2a-team backup` wrote. Nothing has been changed.",
      cause: error,
    });
  }
}
