// One run of a small team, in a process that kills itself at the given commit. Run again, it resumes.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Agent, defineTool, type Prompt, type Task } from "../../src/index.ts";
import { Database } from "../../src/store/sqlite/database.ts";
import { scriptedModel, testTeam } from "../../src/testing.ts";

const [dir = "", seed, cutAt, side] = process.argv.slice(2);
const trace = (line: string) => appendFileSync(join(dir, "trace"), `${line}\n`);

const { run } = Database.prototype;
const withEvents = new Set<Database>();
let commits = 0;
Database.prototype.run = function (sql, ...values) {
  if (sql.startsWith("INSERT INTO commits")) withEvents.add(this);
  const isCut = sql === "COMMIT" && withEvents.delete(this) && ++commits === Number(cutAt);
  if (isCut && side === "before") process.kill(process.pid, "SIGKILL");
  const result = run.call(this, sql, ...values);
  if (isCut) process.kill(process.pid, "SIGKILL");
  return result;
};

function work(task: Task, name: string, ms: number): Promise<string> {
  return task.step(name, async ({ idempotencyKey }) => {
    trace(`ran ${name} ${idempotencyKey}`);
    await sleep(ms);
    return name;
  });
}

// The seed decides who wins the race, and a resumed process would have it the other way.
const [hare, tortoise] = (Number(seed) + (cutAt ? 0 : 1)) % 2 ? [1, 30] : [30, 1];

const lead: Agent = async (task) => {
  task.write("one ");
  const pair = await Promise.all([task.call("worker", "left"), task.call("worker", "right")]);
  task.write(pair.map(({ text }) => `${text} `).join(""));
  const winner = await Promise.race([work(task, "hare", hare), work(task, "tortoise", tortoise)]);
  trace(`winner ${winner}`);
  try {
    task.write(`${(await task.ask("Name?")).text} `);
  } catch {
    task.write("swallowed ");
  }
  task.write(await work(task, "last", 0));
};

/** Two turns of two calls each, and an answer that is the reasoning which the model was sent back. */
const model = {
  ...scriptedModel([]),
  async complete({ messages = [] }: Prompt) {
    const thoughts = messages.flatMap((message) => (message.role === "assistant" ? [message.providerData] : []));
    const turn = thoughts.length + 1;
    trace(`ran turn${turn} model`);
    const toolCalls =
      turn > 2 ? [] : ["a", "b"].map((name) => ({ id: name + turn, name: "note", input: { id: name + turn } }));
    return {
      text: turn > 2 ? thoughts.join() : `turn${turn}`,
      toolCalls,
      providerData: `thought${turn}`,
      truncated: false,
    };
  },
};

const note = defineTool({
  ...{ name: "note", description: "Notes", input: { type: "object" } },
  run({ id }, { idempotencyKey }) {
    trace(`ran ${id} ${idempotencyKey}`);
    return id;
  },
});

const looping: Agent = async (task) => (await task.generate({ text: "go", tools: [note] })).text;
const isLoop = seed === "loop";

const worker: Agent = (task) => work(task, task.input.text, 2);
const team = await testTeam(
  join(dir, "team.yaml"),
  { lead: isLoop ? looping : lead, worker },
  { model, stateDir: join(dir, "state") },
);

async function send(messageId: string, text: string, taskId?: string): Promise<any> {
  const message = { messageId, taskId, role: "ROLE_USER", parts: [{ text }] };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SendMessage", params: { message } });
  const response = await fetch(team.url(), { method: "POST", headers: { "content-type": "application/json" }, body });
  const { task } = ((await response.json()) as any).result;
  trace(`acknowledged ${task.id}`);
  return task;
}

const asked = await send("request", "go");
const task = isLoop ? asked : await send("answer", "Kim", asked.id);
await team.stop();
process.stdout.write(JSON.stringify(task), () => process.exit());
