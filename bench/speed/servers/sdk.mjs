// The official SDK as its documentation sets it up: Express, DefaultRequestHandler, and a task store.
import { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { agentCardHandler, jsonRpcHandler, UserBuilder } from "@a2a-js/sdk/server/express";
import express from "express";

const [port, database] = process.argv.slice(2);

async function sqliteStore() {
  const { DatabaseSync } = await import("@photostructure/sqlite");
  const { Kysely, SqliteDialect } = await import("kysely");
  const { DatabaseTaskStore } = await import("@a2a-js/sdk/server/database");
  const db = new DatabaseSync(database);
  db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
    CREATE TABLE tasks (tenant, owner, id, context_id, status_last_updated INTEGER, status_state, status,
      artifacts, history, metadata, protocol_version, PRIMARY KEY (tenant, owner, id));
    CREATE INDEX by_time ON tasks (tenant, owner, status_last_updated, id);
    CREATE INDEX by_context ON tasks (tenant, owner, context_id, status_last_updated, id);`);
  const prepare = (sql) => {
    const statement = db.prepare(sql);
    return {
      reader: /^select/i.test(sql),
      all: (values) => statement.all(...values),
      run: (values) => statement.run(...values),
    };
  };
  return new DatabaseTaskStore(new Kysely({ dialect: new SqliteDialect({ database: { prepare } }) }));
}

const executor = {
  async execute({ taskId, contextId, userMessage }, bus) {
    const text = userMessage.parts[0].content.value;
    const write = (chunk, append) => {
      const artifact = { artifactId: "answer", parts: [{ text: chunk }] };
      bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact, append })));
    };
    bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_WORKING" } })));
    const chunks = Number(/^chunks (\d+)$/.exec(text)?.[1] ?? 0);
    if (chunks === 0) write(text, false);
    for (let index = 0; index < chunks; index += 1) {
      write("token ", index > 0);
      await new Promise(setImmediate);
    }
    const status = { state: "TASK_STATE_COMPLETED" };
    bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })));
    bus.finished();
  },
  async cancelTask() {},
};

const card = AgentCard.fromJSON({
  name: "echo",
  capabilities: { streaming: true },
  supportedInterfaces: [{ url: `http://127.0.0.1:${port}/`, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
});
const handler = new DefaultRequestHandler(card, database ? await sqliteStore() : new InMemoryTaskStore(), executor);
express()
  .use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: handler }))
  .use("/", jsonRpcHandler({ requestHandler: handler, userBuilder: UserBuilder.noAuthentication }))
  .listen(Number(port), "127.0.0.1");
