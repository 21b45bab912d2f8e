/** The macOS sandbox. It allows every read that is not denied, so all places that hold people's files are named. */

import { join } from "node:path";
import { wrapCommandWithSandboxMacOS } from "@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js";
import type { Confinement } from "./backend.ts";

const PERSONAL = ["/Users", "/Volumes", "/private/tmp", "/private/var/folders", "/private/var/root"];

export function seatbelt({ scratch, folders, read, hidden }: Confinement): string[] {
  const kept = folders ? [folders.work, folders.home] : [];
  const wrapped = wrapCommandWithSandboxMacOS({
    command: 'exec "$@"',
    binShell: "/bin/sh",
    needsNetworkRestriction: true,
    readConfig: { denyOnly: [...PERSONAL, ...hidden], allowWithinDeny: [scratch, ...kept, ...read] },
    writeConfig: {
      allowOnly: [join(scratch, "work"), join(scratch, "tmp"), ...kept, "/dev/null"],
      denyWithinAllow: [],
    },
  });
  // The library points TMPDIR at a folder that all of its sandboxes share.
  return ["/bin/sh", "-c", `exec ${wrapped} sandbox "$@"`, "sandbox", "env", `TMPDIR=${join(scratch, "tmp")}`];
}
