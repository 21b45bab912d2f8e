import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { loadTeam } from "../../src/team/load.ts";

const { services } = parse(readFileSync("compose.yaml", "utf8"), { merge: true });

test("the Compose file gives its team every variable, service and port that it names", async () => {
  const given = Object.entries<string>(services.team.environment);
  const environment = Object.fromEntries(
    given.map(([name, value]) => [name, value.replace(/\$\{.*\}/, "x".repeat(64))]),
  );
  const { settings, agents } = await loadTeam("deploy/team.yaml", { environment });
  const handbook = agents.get("handbook")!;
  const hosts = [settings.store, settings.queue, handbook.public_url].map((url) => new URL(url!).hostname);
  expect(Object.keys(services)).toEqual(expect.arrayContaining(hosts));
  expect(new URL(handbook.public_url!).port).toBe(String(handbook.port));
  expect(services.team.ports).toEqual(
    [settings.port, agents.get("lead")!.port].map((port) => `127.0.0.1:${port}:${port}`),
  );
  const served = Object.values<any>(services).flatMap(({ command }) => (command?.[0] === "serve" ? command[1] : []));
  expect(served).toEqual([...agents.keys()]);
});

test("the image installs the versions of the drivers that the package asks for", () => {
  const { peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const installed = [...readFileSync("Dockerfile", "utf8").matchAll(/ (pg|bullmq|ioredis)@([\d.]+)/g)];
  expect(installed).toHaveLength(3);
  for (const [, name, version] of installed) expect(peerDependencies[name!]).toMatch(new RegExp(`^\\^?${version}\\b`));
});
