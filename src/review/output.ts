/** An agent delivers by returning, by streaming and through artifacts. Review has to see all three. */

import type { Agent, Task } from "../core/agent/agent.ts";
import type { Basis, Content, Reply, TaskFile } from "../core/agent/content.ts";
import { checkedReply } from "../core/agent/reply.ts";
import { withBytes } from "../core/task/parts.ts";
import { mediaTypeOf } from "../core/text/media-types.ts";
import { ignore } from "../core/waiting.ts";
import { unvouched } from "./unvouched.ts";

export interface Output {
  reply: Reply;
  /** The artifacts that went out beside the reply. */
  beside: Content[];
}

function asFiles(name: string, { text, data, files = [] }: Content): TaskFile[] {
  const file = (fallback: string, body: string): TaskFile => {
    const path = /\.\w+$/.test(name) && !(text && data !== undefined) ? name : `${name}.${fallback}`;
    return { name: path, mediaType: mediaTypeOf(path), bytes: Buffer.from(body) };
  };
  return [
    ...(text ? [file("txt", text)] : []),
    ...(data === undefined ? [] : [file("json", JSON.stringify(data))]),
    ...files,
  ];
}

/** With `hold`, nothing leaves before it is reviewed: text is not streamed, and artifacts become files of the reply. */
export async function outputOf(agent: Agent, task: Task, hold: boolean): Promise<Output> {
  const artifacts = new Map<string, Content>();
  let written = "";
  let streamed = "";
  let basis: Basis | undefined;

  function noted<Result extends { text: string }>(result: Promise<Result>): Promise<Result> {
    result.then(({ text }) => {
      streamed = text;
    }, ignore);
    return result;
  }

  const returned = await agent({
    ...task,
    write(chunk, options) {
      if (chunk) [written, streamed] = [written + streamed + chunk, ""];
      basis = options?.basis ?? basis;
      if (!hold) task.write(chunk, options);
    },
    artifact(name, content) {
      if (!hold) task.artifact(name, content);
      artifacts.set(name, content);
    },
    call: (peer, input, options) =>
      options?.stream ? noted(task.call(peer, input, { ...options, stream: !hold })) : task.call(peer, input, options),
    generate: (prompt) =>
      typeof prompt === "object" && prompt.stream
        ? noted(task.generate({ ...prompt, stream: !hold }))
        : task.generate(prompt),
  });
  const said =
    typeof returned === "string" || returned === undefined ? { text: returned ?? "" } : checkedReply(returned);
  for (const [name, content] of artifacts) artifacts.set(name, await withBytes(content));
  const reply = {
    ...unvouched(await withBytes<Reply>(said)),
    text: said.text || written + streamed,
    basis: said.basis ?? basis,
  };
  if (!hold) return { reply, beside: [...artifacts.values()] };
  const files = [...(reply.files ?? []), ...[...artifacts].flatMap(([name, content]) => asFiles(name, content))];
  return { reply: { ...reply, files }, beside: [] };
}
