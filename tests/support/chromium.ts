import { spawnSync } from "node:child_process";
import { type Browser, chromium } from "playwright-core";

/** Empty when there is none. The headless shell takes a third of the full browser's processor time. */
export const CHROMIUM =
  process.env.CHROMIUM ??
  spawnSync("sh", ["-c", "command -v chromium-headless-shell || command -v chromium"], {
    encoding: "utf8",
  }).stdout.trim();

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];

/** A browser that can look up no name but this machine's. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: CHROMIUM, args: QUIET });
}
