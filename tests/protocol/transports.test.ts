import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import * as sdk from "@a2a-js/sdk";
import { JsonRpcTransportFactory, RestTransportFactory, type Transport } from "@a2a-js/sdk/client";
import { GrpcTransportFactory } from "@a2a-js/sdk/client/grpc";
import { LegacyJsonRpcTransport, LegacyRestTransport } from "@a2a-js/sdk/compat/v0_3/client";
import { Client, credentials, Metadata, status } from "@grpc/grpc-js";
import { describe, expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { loadTeam } from "../../src/team/load.ts";
import { hostInProcess } from "../../src/team/processes/host.ts";
import { configuredAddresses, shareOf } from "../../src/team/slices.ts";
import { ask, card, server } from "../client/peers.ts";
import { certificate } from "../support/certificates.ts";
import { running } from "../support/cli.ts";
import { folder, freePorts, team, teamFile, userMessage } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { all, obliging, receiver } from "./wire.ts";

const TOKEN = "a".repeat(32);
const AS_ALICE = { serviceParameters: { authorization: `Bearer ${TOKEN}` } };
const CARD = sdk.AgentCard.fromJSON({});

/** One agent in this process, on the ports of its team file. */
async function serve(agent: object = {}, settings: object = {}, dir = folder()) {
  const port = await freePorts(2);
  const shared = { clients: { alice: { token: TOKEN } }, allow_private: ["127.0.0.1"], ...settings };
  const file = teamFile({ agent: { role: "assistant", port, grpc_port: port + 1, ...agent } }, shared);
  writeFileSync(join(dir, "team.yaml"), stringify(file));
  const loaded = await loadTeam(join(dir, "team.yaml"), { environment: {} });
  const host = await hostInProcess(
    "agent",
    { host: "127.0.0.1", port },
    { resume: true, writeLog() {}, agent: obliging },
  );
  onTestFinished(() => host.stop(0));
  await host.start(shareOf(loaded, "agent", configuredAddresses(loaded)));
  return { url: `http://127.0.0.1:${port}`, grpc: `127.0.0.1:${port + 1}` };
}

const request = (text: string, message = {}, configuration = {}) =>
  sdk.SendMessageRequest.fromJSON({ message: userMessage(text, message), configuration });
const json = (task: unknown): any => sdk.Task.toJSON(task as sdk.Task);

const TRANSPORTS: Record<string, (url: string) => Transport | Promise<Transport>> = {
  "JSONRPC 1.0": (url) => new JsonRpcTransportFactory().create(url, CARD),
  "HTTP+JSON 1.0": (url) => new RestTransportFactory().create(url, CARD),
  "GRPC 1.0": (url) => new GrpcTransportFactory().create(url, CARD),
  "JSONRPC 0.3": (endpoint) => new LegacyJsonRpcTransport({ endpoint }),
  "HTTP+JSON 0.3": (endpoint) => new LegacyRestTransport({ endpoint }),
};

test.for(Object.keys(TRANSPORTS))(
  "the official client does everything over %s, at the card's address",
  async (name) => {
    const card: any = await (await fetch(`${(await serve()).url}/.well-known/agent-card.json`)).json();
    const { url } = card.supportedInterfaces.find(
      (entry: any) => `${entry.protocolBinding} ${entry.protocolVersion}` === name,
    );
    const client = await TRANSPORTS[name]!(url);
    await expect(client.sendMessage(request("Hi"))).rejects.toThrow(/credentials/);

    const parts = [{ text: "안녕" }, { data: { n: [1.5, "a"] } }, { raw: "AP8Q", mediaType: "image/png" }];
    const echoed = json(await client.sendMessage(request("", { parts }), AS_ALICE));
    expect(echoed.artifacts[0].parts).toMatchObject([{ text: "Echo: 안녕" }, ...parts.slice(1)]);
    expect(json(await client.getTask({ tenant: "", id: echoed.id }, AS_ALICE))).toEqual(echoed);
    await expect(client.cancelTask({ tenant: "", id: echoed.id, metadata: {} }, AS_ALICE)).rejects.toThrow(
      /already ended/,
    );

    const events = await all(client.sendMessageStream(request("ask"), AS_ALICE));
    const [first, last]: any[] = [events[0]!, events.at(-1)!].map(sdk.StreamResponse.toJSON);
    expect(last.statusUpdate.status.state).toBe("TASK_STATE_INPUT_REQUIRED");
    const taskId = first.task.id;
    const hook = await receiver();
    const config = sdk.TaskPushNotificationConfig.fromJSON({ taskId, id: "p", url: hook.url, token: "t" });
    const named = { tenant: "", taskId, id: "p" };
    expect(await client.createTaskPushNotificationConfig(config, AS_ALICE)).toMatchObject({
      taskId,
      id: "p",
      token: "t",
    });
    expect((await client.getTaskPushNotificationConfig(named, AS_ALICE)).url).toBe(hook.url);
    const answered = json(await client.sendMessage(request("Seoul", { taskId }), AS_ALICE));
    expect(answered.artifacts[0].parts[0].text).toBe("You said Seoul");
    await expect.poll(() => JSON.stringify(hook.taken())).toContain("You said Seoul");
    const listed = async () =>
      (await client.listTaskPushNotificationConfig({ ...named, pageSize: 0, pageToken: "" }, AS_ALICE)).configs;
    expect(await listed()).toHaveLength(1);
    await client.deleteTaskPushNotificationConfig(named, AS_ALICE);
    expect(await listed()).toEqual([]);

    const { id } = json(await client.sendMessage(request("hang", {}, { returnImmediately: true }), AS_ALICE));
    const watched = client.resubscribeTask({ tenant: "", id }, AS_ALICE);
    await watched.next();
    await client.cancelTask({ tenant: "", id, metadata: {} }, AS_ALICE);
    expect(JSON.stringify((await all(watched)).map(sdk.StreamResponse.toJSON))).toContain("TASK_STATE_CANCELED");
    expect((await client.getExtendedAgentCard({ tenant: "" }, AS_ALICE)).name).toBe("agent");
  },
);

describe("gRPC", () => {
  const over = (address: string, grpcChannelCredentials = credentials.createInsecure()) =>
    new GrpcTransportFactory({ grpcChannelCredentials }).create(address, CARD);

  test("refuses bytes that are no message, and JSON that HTTP would refuse, and goes on", async () => {
    const { grpc } = await serve({}, { clients: undefined });
    const raw = new Client(grpc, credentials.createInsecure());
    onTestFinished(() => raw.close());
    const same = (bytes: Buffer) => bytes;
    const codeFor = (bytes: number[]) =>
      new Promise((resolve) => {
        raw.makeUnaryRequest(
          "/lf.a2a.v1.A2AService/SendMessage",
          same,
          same,
          Buffer.from(bytes),
          new Metadata(),
          (error) => resolve(error?.code),
        );
      });
    expect([await codeFor([]), await codeFor([0x12, 0xff, 0xff, 0x01])]).toEqual([
      status.INVALID_ARGUMENT,
      status.INVALID_ARGUMENT,
    ]);
    const client = await over(grpc);
    const data = JSON.parse(`${"[".repeat(101)}${"]".repeat(101)}`);
    await expect(client.sendMessage(request("", { parts: [{ data }] }))).rejects.toThrow(/nested|not the message/);
    const raws = Buffer.alloc(6_000_000).toString("base64");
    const large = await client.sendMessage(
      request("", { parts: [{ text: "hang" }, { raw: raws }] }, { returnImmediately: true, historyLength: 0 }),
    );
    expect(
      (await client.listTasks(sdk.ListTasksRequest.fromJSON({ historyLength: 0 }))).tasks.map(({ id }) => id),
    ).toEqual([json(large).id]);
  });

  test.skipIf(missing("openssl"))("has the agent's TLS, and takes a token or a client's certificate", async () => {
    const dir = folder();
    const ca = Buffer.from(certificate(dir, "ca").cert);
    certificate(dir, "rogue");
    certificate(dir, "server", { by: "ca" });
    const tls = { cert: "server.pem", key: "server.key", client_ca: "ca.pem" };
    const served = await serve(
      { tls },
      { clients: { alice: { token: TOKEN }, billing: { common_name: "billing" } } },
      dir,
    );
    // On Node 26, the official client reaches TLS by name only.
    const grpc = served.grpc.replace("127.0.0.1", "localhost");
    const signedBy = (by: string) => {
      const { cert, key } = certificate(dir, "billing", { by });
      return over(grpc, credentials.createSsl(ca, Buffer.from(key), Buffer.from(cert)));
    };
    const bare = await over(grpc, credentials.createSsl(ca, null, null));
    const answer = async (client: Transport, options = {}) =>
      json(await client.sendMessage(request("Hi"), options)).artifacts[0].parts;
    expect([await answer(bare, AS_ALICE), await answer(await signedBy("ca"))]).toEqual([
      [{ text: "Echo: Hi" }],
      [{ text: "Echo: Hi" }],
    ]);
    await expect(answer(bare)).rejects.toThrow(/credentials/);
    await expect(answer(await signedBy("rogue"))).rejects.toThrow(/credentials/);
    await expect(answer(await over(grpc), AS_ALICE)).rejects.toThrow();
  });

  test.skipIf(missing("openssl"))("is called over TLS at an IP address, which the certificate must name", async () => {
    const dir = folder();
    const ca = certificate(dir, "ca").cert;
    const askOneCertifiedFor = async (address: string, by = "ca") => {
      certificate(dir, "server", { by, address });
      const { grpc } = await serve({ tls: { cert: "server.pem", key: "server.key" } }, { clients: undefined }, dir);
      const supportedInterfaces = [{ url: `https://${grpc}`, protocolBinding: "GRPC", protocolVersion: "1.0" }];
      const { url } = await server((heard) => heard.json({ ...card(grpc), supportedInterfaces }));
      return ask(url, { tls: { ca }, retries: 0 });
    };
    expect((await askOneCertifiedFor("127.0.0.1")).text).toBe("Echo: hello");
    await expect(askOneCertifiedFor("127.0.0.9")).rejects.toMatchObject({ code: "peer_untrusted" });
    certificate(dir, "rogue");
    await expect(askOneCertifiedFor("127.0.0.1", "rogue")).rejects.toMatchObject({ code: "peer_untrusted" });
  });

  test("names a port that is taken, which a private team leaves alone", async () => {
    const grpc_port = await freePorts(1);
    const squatter = createServer().listen(grpc_port, "127.0.0.1");
    await once(squatter, "listening");
    onTestFinished(() => void squatter.close());
    await expect(serve({ grpc_port })).rejects.toMatchObject({
      code: "port_unavailable",
      hint: expect.stringContaining("grpc_port"),
    });
    expect((await (await team({ agent: { code: obliging, grpc_port } })).ask("Hi")).text).toBe("Echo: Hi");
    await expect(serve({ port: grpc_port, grpc_port })).rejects.toThrow(/is also that of agent/);
  });

  test("is served by the built command, from replicas that share the port", async () => {
    const port = await freePorts(3);
    const file = teamFile({ agent: { run: "./agent.mjs", replicas: 2, grpc_port: port + 2 } }, { port });
    await running(folder({ "team.yaml": file, "agent.mjs": 'export default async () => "Done";' }), ["up"]);
    const task = json(await (await over(`127.0.0.1:${port + 2}`)).sendMessage(request("Hi")));
    expect(task.artifacts[0].parts).toEqual([{ text: "Done" }]);
  });
});
