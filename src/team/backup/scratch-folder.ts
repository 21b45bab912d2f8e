import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Gives `work` a private folder, which holds copies of keys and runs, and so goes even when the command is stopped. */
export async function withScratchFolder<T>(prefix: string, work: (dir: string) => Promise<T>): Promise<T> {
  const dir = mkdtempSync(prefix);
  // SIGKILL does leave it behind, and then its keys must not be committed.
  writeFileSync(join(dir, ".gitignore"), "*\n");
  const remove = (): void => {
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
    for (const signal of SIGNALS) process.off(signal, stop);
  };
  const stop = (signal: NodeJS.Signals): void => {
    remove();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  return work(dir).finally(remove);
}
