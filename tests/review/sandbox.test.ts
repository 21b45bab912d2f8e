import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { reviewTeamKeys } from "../../src/config/review-settings.ts";
import { sandboxOf } from "../../src/sandbox/sandbox.ts";
import { python } from "../../src/sandbox/toolchains.ts";
import { CLI } from "../support/cli.ts";
import { folder, teamFile } from "../support/teams.ts";
import { missing } from "../support/tools.ts";

function sandbox(settings: unknown = { time: "60s" }, dir = folder()) {
  return sandboxOf(reviewTeamKeys.sandbox.parse(settings), { dir, stateDir: join(dir, ".a2a-team") });
}

const shell = (script: string) => ({ command: ["sh", "-c", script] });
const program = async (code: string) => ({ command: ["python3", "-c", code], toolchains: [await python()] });

function isRunning(marker: string): boolean {
  return readdirSync("/proc").some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(marker);
    } catch {
      return false;
    }
  });
}

describe.skipIf(missing("bwrap") || missing("python3"))("the sandbox", () => {
  test("under a masked /proc, as in Docker, check names every setting that a container needs", () => {
    const cwd = folder({ "team.yaml": teamFile({ critic: { role: "reviewer" } }) });
    const container = ["--unshare-user", "--unshare-pid", "--uid", "1000", "--dev-bind", "/", "/", "--proc", "/proc"];
    const masks = ["--dev-bind", "/dev/null", "/proc/cmdline"];
    const { stdout, stderr } = spawnSync("bwrap", [...container, ...masks, process.execPath, CLI, "check"], {
      cwd,
      encoding: "utf8",
    });
    expect(stdout + stderr).toMatch(
      /Can't mount proc.*seccomp=unconfined, apparmor=unconfined and systempaths=unconfined/s,
    );
  });

  test("has a localhost of its own", async () => {
    const code = `
import getpass, socket
server = socket.create_server(("localhost", 0))
socket.create_connection((socket.gethostname(), server.getsockname()[1])).send(getpass.getuser().encode())
print(server.accept()[0].recv(9).decode())`;
    expect((await sandbox().run(await program(code))).output).toBe("nobody\n");
  });

  test.for(["in the team's folder", "elsewhere"])("runs a venv %s that is also in `read`", async (where) => {
    const dir = folder();
    const venv = join(where === "elsewhere" ? folder() : dir, "venv");
    const base = await python();
    spawnSync(base.executable, ["-m", "venv", "--without-pip", venv]);
    const read = [...base.read, ...["bin", "lib", "lib64", "pyvenv.cfg"].map((part) => join(venv, part))];
    const toolchains = [{ ...base, executable: join(venv, "bin/python3"), read }];
    const command = ["python3", "-c", "import sys; print(sys.prefix)"];
    expect((await sandbox({ read: [venv] }, dir).run({ command, toolchains })).output).toBe(`${venv}\n`);
  });

  test("takes files in, and hands back only the new and the changed", async () => {
    const files = ["a b/자료.txt", "kept.txt", "changed.txt"].map((name) => ({ name, bytes: Buffer.from("x") }));
    const script =
      'cat "a b/자료.txt"; echo y >> changed.txt; printf "\\0\\377" > "새 파일"; ln -s kept.txt link; exit 3';
    const result = await sandbox().run({ ...shell(script), files, collect: true });
    expect(result).toMatchObject({ exitCode: 3, output: "x" });
    expect(Object.fromEntries(result.files.map(({ name, bytes }) => [name, [...bytes]]))).toEqual({
      "changed.txt": [...Buffer.from("xy\n")],
      "새 파일": [0, 255],
    });
  });

  test("shows no team file, no environment and no loopback server, all of which `none` does but the environment", async () => {
    const dir = folder({ "secret.txt": "beside the team" });
    vi.stubEnv("AGENT_SECRET", "in the environment");
    onTestFinished(() => void vi.unstubAllEnvs());
    const server = createServer((socket) => socket.end("on loopback")).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    const job = await program(`
import os, socket
for read in (
    lambda: open(${JSON.stringify(join(dir, "secret.txt"))}).read(),
    lambda: os.environ["AGENT_SECRET"],
    lambda: socket.create_connection(("127.0.0.1", ${(server.address() as any).port})).recv(99).decode(),
):
    try: print(read())
    except (OSError, KeyError): print("no")`);
    expect((await sandbox({ time: "60s" }, dir).run(job)).output).toBe("no\nno\nno\n");
    expect((await sandbox("none", dir).run(job)).output).toBe("beside the team\nno\non loopback\n");
  });

  test("hides the team's folder even inside a folder that may be read", async () => {
    const outer = folder({ "tool.txt": "tool", "team/.env": "KEY=1" });
    const { output } = await sandbox({ read: [".."] }, join(outer, "team")).run(shell(`cd ${outer}; find . -type f`));
    expect(output).toBe("./tool.txt\n");
  });

  test.each([
    ["time", { time: "300ms" }, "while True: pass"],
    ["output", { output: "10KB" }, "while True: print('x' * 99)"],
    ["memory", { memory: "64MB" }, "import time; x = b'x' * 100_000_000; time.sleep(60)"],
    ["processes", { processes: 5 }, "import os; os.system('for i in 1 2 3 4 5 6 7 8; do sleep 60 & done; wait')"],
    ["disk", { disk: "1MB" }, "import os; os.system('head -c 700000 /dev/zero | tee a > /tmp/b; sleep 60')"],
  ])("stops code at its limit on %s", async (limit, settings, code) => {
    const { stopped, output } = await sandbox({ time: "60s", ...settings }).run(await program(code));
    expect(stopped).toEqual({ limit, message: expect.stringContaining(`sandbox.${limit}`) });
    expect(output.length).toBeLessThanOrEqual(10_240);
  });

  test("ends the whole process tree, at the command's end and on cancel", async () => {
    const marker = `600.${process.pid}${Date.now()}`;
    await sandbox().run(shell(`setsid sleep ${marker} & sleep 0.1`));
    await expect.poll(() => isRunning(marker)).toBe(false);
    const cancel = new AbortController();
    const running = sandbox().run({ ...shell(`setsid sleep ${marker} & wait`), signal: cancel.signal });
    await expect.poll(() => isRunning(`sleep\0${marker}`)).toBe(true);
    cancel.abort();
    await expect(running).rejects.toThrow();
    await expect.poll(() => isRunning(marker)).toBe(false);
  });

  test.each([[["../x"]], [["/x"]], [["a", "./a"]], [["a", "a/b"]], [["C:\\x"]]])(
    "refuses the files %j",
    async (names) => {
      const files = names.map((name) => ({ name, bytes: Buffer.from("") }));
      await expect(sandbox().run({ ...shell("true"), files })).rejects.toMatchObject({ code: "files_invalid" });
    },
  );
});
