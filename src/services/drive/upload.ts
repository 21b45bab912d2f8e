import type { drive_v3 } from "@googleapis/drive";
import type { OAuthClient } from "./account.ts";
import { refusalOf, sendToDrive } from "./failures.ts";

const UPLOADS = "https://www.googleapis.com/upload/drive/v3/files";
/** Drive takes multiples of 256 KB. */
const CHUNK_BYTES = 8 * 2 ** 20;
const CHUNK_TIMEOUT_MS = 5 * 60_000;
const INCOMPLETE = 308;

export interface Upload {
  /** The file to replace, or the new file's name and folder. */
  target: { id: string } | { name: string; parents: string[] };
  bytes: Uint8Array;
  mediaType: string;
  fields: string;
}

/** A resumable upload, which Google's library does not offer. After a failure it asks Drive how much arrived. */
export async function upload(
  client: OAuthClient,
  { target, bytes, mediaType, fields }: Upload,
  caller: { agent: string; signal: AbortSignal },
): Promise<drive_v3.Schema$File> {
  const shared = { signal: caller.signal, timeout: CHUNK_TIMEOUT_MS };
  let session: string | undefined;
  let received = 0;

  async function begin(): Promise<string> {
    const query = new URLSearchParams({ uploadType: "resumable", supportsAllDrives: "true", fields });
    const { headers } = await client.request({
      ...shared,
      ...("id" in target
        ? { method: "PATCH", url: `${UPLOADS}/${target.id}?${query}`, data: {} }
        : { method: "POST", url: `${UPLOADS}?${query}`, data: target }),
      headers: { "x-upload-content-type": mediaType, "x-upload-content-length": String(bytes.length) },
    });
    received = 0;
    return headers.get("location") ?? "";
  }

  async function advance(failures: number): Promise<drive_v3.Schema$File | undefined> {
    session ??= await begin();
    const from = received;
    const chunk = bytes.subarray(from, failures > 0 ? from : from + CHUNK_BYTES);
    const range = chunk.length > 0 ? `${from}-${from + chunk.length - 1}` : "*";
    const { status, headers, data } = await client.request<drive_v3.Schema$File>({
      ...shared,
      method: "PUT",
      url: session,
      headers: { "content-range": `bytes ${range}/${bytes.length}` },
      body: Buffer.from(chunk),
      redirect: "manual",
      validateStatus: (code) => code < 300 || code === INCOMPLETE,
    });
    if (status !== INCOMPLETE) return data;
    received = Number(/-(\d+)$/.exec(headers.get("range") ?? "")?.[1] ?? -1) + 1;
    // Only progress ends the retries, so an upload that gets nowhere is given up.
    if (received > from) return undefined;
    if (failures > 0 && bytes.length > 0) return advance(0);
    throw new Error("the upload makes no progress");
  }

  let restarted = false;
  for (;;) {
    const file = await sendToDrive(
      (failures) =>
        advance(failures).catch((error: unknown) => {
          if (!session || restarted || refusalOf(error).status !== 404) throw error;
          [session, restarted] = [undefined, true];
          return undefined;
        }),
      caller,
    );
    if (file) return file;
  }
}
