import { AgentCard, ListTasksRequest, SendMessageRequest, StreamResponse, Task } from "@a2a-js/sdk";
import { Client, ClientFactory, JsonRpcTransportFactory, RestTransportFactory } from "@a2a-js/sdk/client";
import { LegacyJsonRpcTransport, LegacyRestTransport } from "@a2a-js/sdk/compat/v0_3/client";
import { expect, test } from "vitest";
import { team, userMessage } from "../support/teams.ts";
import echo from "./echo.ts";
import { exercise, FILE } from "./exercise.ts";
import { sdkServer } from "./sdk-server.ts";

function request(text: string, rest: object = {}, configuration: object = {}): SendMessageRequest {
  return SendMessageRequest.fromJSON({ message: userMessage(text, rest), configuration });
}

const json = (task: unknown): any => Task.toJSON(task as Task);
const textOf = (task: any): string => task.artifacts[0].parts[0].text;

/** The SDK's Protocol Buffers for 0.3 have no field for a file's name. */
const keepsFileName = (binding: string, version: string): boolean => version === "1.0" || binding === "JSONRPC";

async function clientOf(url: string, binding: string, version: string): Promise<Client> {
  if (version === "1.0") {
    const transport = binding === "JSONRPC" ? new JsonRpcTransportFactory() : new RestTransportFactory();
    return new ClientFactory({ transports: [transport] }).createFromUrl(url);
  }
  const card = AgentCard.fromJSON(await (await fetch(`${url}/.well-known/agent-card.json`)).json());
  const offered = card.supportedInterfaces.find(
    (one) => one.protocolBinding === binding && one.protocolVersion === version,
  );
  const options = { endpoint: offered?.url ?? "" };
  return new Client(
    binding === "JSONRPC" ? new LegacyJsonRpcTransport(options) : new LegacyRestTransport(options),
    card,
  );
}

test.for([
  ["JSONRPC", "1.0"],
  ["HTTP+JSON", "1.0"],
  ["JSONRPC", "0.3"],
  ["HTTP+JSON", "0.3"],
] as const)("the official client calls our agent over %s %s", async ([binding, version]) => {
  const client = await clientOf((await team({ echo })).url(), binding, version);

  const file = { raw: FILE.bytes.toString("base64"), filename: FILE.name, mediaType: FILE.mediaType };
  const sent = json(await client.sendMessage(request("", { parts: [{ text: "안녕" }, file] })));
  const { filename, ...unnamed } = file;
  expect(sent.artifacts[0].parts).toEqual([{ text: "echo: 안녕" }, keepsFileName(binding, version) ? file : unnamed]);

  const events: any[] = [];
  for await (const event of client.sendMessageStream(request("hi"))) events.push(StreamResponse.toJSON(event));
  const chunks = events.flatMap((event) => event.artifactUpdate?.artifact.parts ?? []).map((part) => part.text ?? "");
  expect(chunks.join("")).toBe("echo: hi");
  expect(events.at(-1).statusUpdate.status.state).toBe("TASK_STATE_COMPLETED");

  const asked = json(await client.sendMessage(request("ask")));
  expect(asked.status).toMatchObject({
    state: "TASK_STATE_INPUT_REQUIRED",
    message: { parts: [{ text: "Which city?" }] },
  });
  const answer = request("Busan", { taskId: asked.id, contextId: asked.contextId });
  expect(textOf(json(await client.sendMessage(answer)))).toBe("city: Busan");

  const { id } = json(await client.sendMessage(request("hang", {}, { returnImmediately: true })));
  expect(json(await client.cancelTask({ id, tenant: "", metadata: undefined })).status.state).toBe(
    "TASK_STATE_CANCELED",
  );
  expect(textOf(json(await client.getTask({ id: sent.id, tenant: "" })))).toBe("echo: 안녕");

  if (version === "0.3") return;
  const { tasks } = await client.listTasks(ListTasksRequest.fromJSON({}));
  expect(tasks.map((task) => task.id)).toEqual([id, asked.id, events[0].task.id, sent.id]);
});

test.for(["JSONRPC", "HTTP+JSON", "GRPC"].flatMap((binding) => [[binding, "1.0"] as const, [binding, "0.3"] as const]))(
  "a team calls an agent on the official SDK over %s %s",
  async ([binding, version]) => {
    const { url, canceled } = await sdkServer(binding, version);
    await exercise(url, () => canceled.length, [keepsFileName(binding, version) ? FILE : { ...FILE, name: "file-1" }]);
  },
);
