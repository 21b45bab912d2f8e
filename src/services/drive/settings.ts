import * as z from "zod";
import { filePath, httpUrl } from "../../core/schema/values.ts";

/** The id in the address of a Drive folder or file, or of a Google document. */
export function idInLink(url: string): string | undefined {
  return /^https:\/\/(?:drive|docs)\.google\.com\/.*?(?:\/folders\/|\/d\/|[?&]id=)([\w-]+)/.exec(url)?.[1];
}

export const driveSettings = z.strictObject({
  key_file: filePath.describe("The JSON file of an OAuth desktop client, or of a service account's key"),
  folder: z.string().min(1).default("root").describe("The id or address of the folder or shared drive to work in"),
  url: httpUrl.optional().describe("An address to use in place of Google's own"),
});

export type DriveSettings = z.output<typeof driveSettings>;
