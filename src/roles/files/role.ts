import * as z from "zod";
import { defineAgent } from "../../core/agent/define-agent.ts";
import { filePath } from "../../core/schema/values.ts";
import { driveSettings } from "../../services/drive/settings.ts";
import { abilityTag } from "../peers/abilities.ts";
import { readersOption } from "../permissions/options.ts";
import { LIST, OVERWRITE, READ, SEARCH, UPLOAD } from "./actions.ts";

const keys = {
  folder: filePath.optional().describe("A folder on this machine"),
  drive: driveSettings.optional().describe("A folder in Google Drive"),
  readers: readersOption,
};

export type FilesOptions = z.output<z.ZodObject<typeof keys>>;

export const files = defineAgent({
  description: "Lists, finds, fetches and saves the files of a folder or drive",
  skills: [
    {
      id: "list",
      name: "List files",
      description: "Lists a folder",
      tags: [abilityTag("files"), "folder", "폴더"],
      examples: ["List the files in the folder", "폴더의 파일 목록을 보여 줘"],
    },
    {
      id: "search",
      name: "Find files",
      description: "Finds files by name",
      tags: ["filename", "파일명"],
      examples: ["Find all files", "Search for files", "파일을 찾아 줘"],
    },
    {
      id: "read",
      name: "Fetch files",
      description: "Returns a file, or every file of a folder, for another agent to read or index",
      tags: ["google drive", "download", "드라이브", "다운로드"],
      examples: ["Read a file", "Download a file", "Index a Drive folder", "파일을 읽어 줘", "어떤 폴더를 색인해 줘"],
    },
    {
      id: "upload",
      name: "Save files",
      description: "Saves the files that it is given",
      tags: ["upload", "업로드", "저장"],
      examples: ["Save a file", "Upload a file", "파일을 저장해 줘"],
    },
  ],
  revision: 2,
  options: z.object(keys),
  validate: ({ folder, drive }) =>
    Boolean(folder) === Boolean(drive) ? [{ path: [], message: "A files agent needs either `folder` or `drive`" }] : [],
  open: async (options, context) => (await import("./agent.ts")).filesAgent(options, context),
  probe: async (options, context) => (await import("./probe.ts")).probe(options, context),
  actions: () => [LIST, SEARCH, READ, UPLOAD, OVERWRITE],
  run: (task, _options, agent) => agent(task),
});
