/** An agent on the official JavaScript SDK, set up as its documentation says. It behaves as those in python/ do. */

import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { LegacyA2AService, legacyGrpcService } from "@a2a-js/sdk/compat/v0_3/server/grpc";
import { AgentEvent, type AgentExecutor, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { jsonRpcHandler, restHandler, UserBuilder } from "@a2a-js/sdk/server/express";
import { A2AService, grpcService } from "@a2a-js/sdk/server/grpc";
import { Server, ServerCredentials } from "@grpc/grpc-js";
import express from "express";
import { onTestFinished } from "vitest";

function executor(canceled: string[]): AgentExecutor {
  const contexts = new Map<string, string>();
  const status = (taskId: string, state: string, text?: string) => {
    const message = text && { messageId: crypto.randomUUID(), role: "ROLE_AGENT", parts: [{ text }] };
    const update = { taskId, contextId: contexts.get(taskId), status: { state: `TASK_STATE_${state}`, message } };
    return AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON(update));
  };
  return {
    async execute({ taskId, contextId, userMessage, task }, bus) {
      const [{ text }, ...files] = (Message.toJSON(userMessage) as any).parts;
      const write = (parts: object[], append = false) => {
        const update = { taskId, contextId, artifact: { artifactId: "out", parts }, append };
        bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(update)));
      };
      contexts.set(taskId, contextId);
      const begun = task ?? Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_SUBMITTED" } });
      bus.publish(AgentEvent.task(begun));
      if (text === "ask") return bus.publish(status(taskId, "INPUT_REQUIRED", "Which city?"));
      await sleep(20);
      bus.publish(status(taskId, "WORKING", "Thinking"));
      if (text === "hang") return new Promise(() => {});
      write([{ text: task ? "city: " : "echo: " }]);
      write([{ text }, ...files], true);
      bus.publish(status(taskId, "COMPLETED"));
      bus.finished();
    },
    async cancelTask(taskId, bus) {
      canceled.push(taskId);
      bus.publish(status(taskId, "CANCELED"));
      bus.finished();
    },
  };
}

export async function sdkServer(binding: string, version: string): Promise<{ url: string; canceled: string[] }> {
  const app = express();
  const http = app.listen(0, "127.0.0.1");
  const grpc = new Server({ "grpc.max_receive_message_length": -1 });
  onTestFinished(() => {
    http.close().closeAllConnections();
    grpc.forceShutdown();
  });
  await once(http, "listening");
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  const port = await new Promise((resolve) =>
    grpc.bindAsync("127.0.0.1:0", ServerCredentials.createInsecure(), (_, bound) => resolve(bound)),
  );
  const address = binding === "GRPC" ? `127.0.0.1:${port}` : `${url}/${binding === "JSONRPC" ? "rpc" : "rest"}`;
  const card = {
    name: "sdk",
    description: "Echoes",
    capabilities: { streaming: true },
    supportedInterfaces: [{ url: address, protocolBinding: binding, protocolVersion: version }],
  };
  const canceled: string[] = [];
  const requestHandler = new DefaultRequestHandler(
    AgentCard.fromJSON(card),
    new InMemoryTaskStore(),
    executor(canceled),
  );
  const options = { requestHandler, userBuilder: UserBuilder.noAuthentication };
  const legacyCompat = { enabled: version === "0.3" };
  app.get("/.well-known/agent-card.json", (_, response) => void response.json(card));
  app.use("/rpc", jsonRpcHandler({ ...options, legacyCompat }));
  app.use("/rest", restHandler({ ...options, legacyCompat }));
  if (version === "0.3") grpc.addService(LegacyA2AService, legacyGrpcService(options));
  else grpc.addService(A2AService, grpcService(options));
  return { url, canceled };
}
