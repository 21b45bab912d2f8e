/** Google's token endpoint and Drive v3 on loopback, with the traps that the real service has. */

import { createHash, generateKeyPairSync } from "node:crypto";
import { Hono } from "hono";
import { jwtVerify } from "jose";
import { localServer } from "../support/local-server.ts";

export const FOLDER = "application/vnd.google-apps.folder";
export const DOCUMENT = "application/vnd.google-apps.document";

export interface StoredFile {
  id: string;
  name: string;
  parent?: string;
  mimeType?: string;
  /** Of a Google document, what its export gives. */
  body?: string | Uint8Array;
  driveId?: string;
  trashed?: boolean;
  capabilities?: { canListChildren: boolean };
}

const keys = generateKeyPairSync("rsa", { modulusLength: 2048 });
export const SERVICE_ACCOUNT = JSON.stringify({
  type: "service_account",
  client_email: "robot@example.iam.gserviceaccount.com",
  private_key: keys.privateKey.export({ type: "pkcs8", format: "pem" }),
});
export const OAUTH_CLIENT = JSON.stringify({ installed: { client_id: "desktop", client_secret: "not-secret" } });

const PAGE_SIZE = 2;
const VALUE = String.raw`'((?:[^'\\]|\\.)*)'`;

export function driveError(code: number, reason: string): Response {
  return Response.json({ error: { code, message: `Refused: ${reason}`, errors: [{ reason }] } }, { status: code });
}

function described({ body = "", parent, mimeType = "text/plain", ...file }: StoredFile): object {
  const blob = !mimeType.startsWith("application/vnd.google-apps") && {
    size: String(Buffer.byteLength(body)),
    md5Checksum: createHash("md5").update(body).digest("hex"),
  };
  const webViewLink = `https://drive.google.com/file/d/${file.id}/view`;
  return { ...file, ...blob, mimeType, webViewLink, parents: parent && [parent], modifiedTime: "2026-01-02T03:04:05Z" };
}

/** Undefined for a query that does not parse. */
function filterOf(q: string): ((file: StoredFile) => boolean) | undefined {
  const clause = String.raw`${VALUE} in parents|\(name contains ${VALUE} or fullText contains ${VALUE}\)|trashed = false`;
  if (!new RegExp(`^(${clause})( and (${clause}))*$`).test(q)) return undefined;
  return (file) =>
    [...q.matchAll(new RegExp(clause, "g"))].every(([, parent, word]) => {
      if (parent) return file.parent === parent;
      return word
        ? `${file.name} ${file.body}`.toLowerCase().includes(word.replace(/\\(.)/g, "$1").toLowerCase())
        : !file.trashed;
    });
}

function addSignIn(app: Hono): void {
  let challenge: string | undefined;
  app.get("/o/oauth2/v2/auth", (c) => {
    const { redirect_uri, state, code_challenge } = c.req.query();
    challenge = code_challenge;
    return c.redirect(`${redirect_uri}/?code=granted&state=${state}`);
  });
  app.post("/token", async (c) => {
    const form = new URLSearchParams(await c.req.text());
    const proof = createHash("sha256")
      .update(form.get("code_verifier") ?? "")
      .digest("base64url");
    const robot = await jwtVerify(form.get("assertion") ?? "", keys.publicKey).catch(() => undefined);
    const user = form.get("refresh_token") === "lasting" || (form.get("code") === "granted" && proof === challenge);
    if (!robot && !user) return c.json({ error: "invalid_grant" }, 400);
    return c.json({
      access_token: robot ? "robot" : "user",
      expires_in: 3600,
      ...(form.has("code") && { refresh_token: "lasting" }),
    });
  });
}

function addUploads(app: Hono, files: StoredFile[]): void {
  const sessions: { file: StoredFile; bytes: Buffer }[] = [];
  app.on(["POST", "PATCH"], "/upload/drive/v3/files/:id?", async (c) => {
    const { name, parents } = await c.req.json();
    const driveId = files.find(({ id }) => id === parents?.[0])?.driveId;
    const file = files.find(({ id }) => id === c.req.param("id")) ?? {
      id: `new${files.length}`,
      name,
      parent: parents[0],
      driveId,
    };
    if (file.driveId && c.req.query("supportsAllDrives") !== "true") return driveError(404, "notFound");
    if (!file.driveId && c.req.header("authorization") === "Bearer robot")
      return driveError(403, "storageQuotaExceeded");
    const session = sessions.push({ file, bytes: Buffer.alloc(0) }) - 1;
    return c.body(null, 200, { location: `${new URL(c.req.url).origin}/upload/session/${session}` });
  });
  app.put("/upload/session/:id", async (c) => {
    const session = sessions[Number(c.req.param("id"))];
    const [, from, total] = /^bytes (?:(\d+)-\d+|\*)\/(\d+)$/.exec(c.req.header("content-range") ?? "") ?? [];
    if (!session || !total || (from && Number(from) !== session.bytes.length)) return driveError(400, "badRange");
    // Drive may keep less of a chunk than it was sent.
    session.bytes = Buffer.concat([session.bytes, Buffer.from(await c.req.arrayBuffer()).subarray(0, 6 * 2 ** 20)]);
    const { file, bytes } = session;
    if (bytes.length < Number(total))
      return c.body(null, 308, bytes.length > 0 ? { range: `bytes=0-${bytes.length - 1}` } : {});
    if (!files.includes(file)) files.push(file);
    return c.json(described(Object.assign(file, { body: bytes })));
  });
}

/**
 * `files` are those that the account sees, so it is a member of a shared drive whose root is among them.
 * `interfere` may answer a request in the service's place.
 */
export async function driveServer(files: StoredFile[], interfere?: (request: string) => Response | undefined) {
  const requests: string[] = [];
  const app = new Hono();
  addSignIn(app);
  app.use(async (c, next) => {
    requests.push(`${c.req.method} ${c.req.path}`);
    if (!/^Bearer (robot|user)$/.test(c.req.header("authorization") ?? "")) return driveError(401, "authError");
    const instead = interfere?.(`${c.req.method} ${c.req.path}`);
    if (instead) await c.req.arrayBuffer();
    return instead ?? next();
  });
  addUploads(app, files);
  app.get("/drive/v3/files", (c) => {
    const {
      q = "",
      pageToken = "-1",
      fields = "",
      includeItemsFromAllDrives,
      supportsAllDrives,
      corpora,
      driveId,
    } = c.req.query();
    const filter = filterOf(q);
    if (!filter) return driveError(400, "invalidQuery");
    const allDrives = includeItemsFromAllDrives === "true" && supportsAllDrives === "true";
    if ((corpora === "drive") !== Boolean(driveId)) return driveError(403, "teamDriveIdRequiresTeamDriveCorpora");
    if (driveId && !allDrives) return driveError(403, "includeItemsFromAllDrivesRequired");
    if (driveId && !files.some(({ id }) => id === driveId)) return driveError(403, "teamDriveMembershipRequired");
    // Without a drive or a parent to look in, Drive promises only files that the account has made, opened or been sent.
    const inScope = (file: StoredFile) =>
      driveId ? file.driveId === driveId : !file.driveId || (allDrives && q.includes(" in parents"));
    const found = files.filter((file) => filter(file) && inScope(file));
    // The first page is always empty.
    const start = Number(pageToken) * PAGE_SIZE;
    const more = start + PAGE_SIZE < found.length && fields.includes("nextPageToken");
    const page = start < 0 ? [] : found.slice(start, start + PAGE_SIZE);
    return c.json({ files: page.map(described), nextPageToken: more ? String(Number(pageToken) + 1) : undefined });
  });
  app.post("/drive/v3/files", async (c) => {
    const { name, mimeType, parents } = await c.req.json();
    const file = {
      id: `new${files.length}`,
      name,
      mimeType,
      parent: parents[0],
      driveId: files.find(({ id }) => id === parents[0])?.driveId,
    };
    files.push(file);
    return c.json(described(file));
  });
  app.get("/drive/v3/files/:id/:export?", (c) => {
    const file = files.find(({ id }) => id === c.req.param("id"));
    const exports = c.req.param("export") === "export";
    if (!file || (file.driveId && !exports && c.req.query("supportsAllDrives") !== "true"))
      return driveError(404, "notFound");
    if (!exports && c.req.query("alt") !== "media") return c.json(described(file));
    if (exports !== (file.mimeType === DOCUMENT))
      return driveError(403, exports ? "fileNotExportable" : "fileNotDownloadable");
    return new Response(Buffer.from(file.body ?? ""));
  });
  return { requests, url: await localServer(app.fetch) };
}
