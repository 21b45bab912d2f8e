import type { Agent, Peer, Task } from "../../core/agent.ts";
import type { Reply } from "../../core/content.ts";
import { isObject } from "../../core/json.ts";
import { termsOf } from "../../documents/terms.ts";
import { generateIfAble } from "../optional-model.ts";

function cardText({ description, skills }: Peer): string {
  return [
    description,
    ...skills.flatMap((skill) => [skill.description, ...skill.tags, ...(skill.examples ?? [])]),
  ].join(" ");
}

async function choose(task: Task): Promise<string | undefined> {
  if (task.peers.length <= 1) return task.peers[0]?.name;
  const names = task.peers.map((peer) => peer.name);
  const chosen = await generateIfAble(task, {
    system: `Choose the agent for the request.\n${task.peers.map((peer) => `${peer.name}: ${cardText(peer)}`).join("\n")}`,
    text: task.input.text,
    schema: { type: "object", properties: { agent: { enum: names } }, required: ["agent"] },
  });
  if (isObject(chosen?.data)) return String(chosen.data.agent);
  const asked = new Set(termsOf(task.input.text));
  const scores = task.peers.map((peer) => new Set(termsOf(cardText(peer)).filter((term) => asked.has(term))).size);
  const best = Math.max(...scores);
  return best > 0 ? names[scores.indexOf(best)] : undefined;
}

export function orchestratorAgent({ fallback }: { fallback: string[] }): Agent {
  return async (task) => {
    const first = await choose(task);
    let reply: Reply = { text: "No agent of this team fits the request.", basis: "none" };
    for (const peer of new Set(first ? [first, ...fallback] : fallback)) {
      reply = await task.call(peer, task.input, { stream: true });
      if (reply.basis !== "none") break;
    }
    return reply;
  };
}
