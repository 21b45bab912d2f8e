import { Annotation, END, interrupt, Send, START, StateGraph } from "@langchain/langgraph";
import type { Reply, Source } from "a2a-team";
import { peerNode, taskOf } from "a2a-team/langgraph";

const CITIES = ["Busan", "Seoul"];
const SPECIALISTS = ["sights", "food", "transport"];

type Finding = { topic: string; text: string; sources: Source[] };

const Trip = Annotation.Root({
  input: Annotation<string>,
  city: Annotation<string>,
  // Keyed by topic, so that the next request of a conversation replaces them.
  findings: Annotation<Record<string, Finding>>({ reducer: (all, more) => ({ ...all, ...more }), default: () => ({}) }),
  output: Annotation<Reply>,
});

function cityIn(text: string): string | undefined {
  return CITIES.find((city) => text.toLowerCase().includes(city.toLowerCase()));
}

export default new StateGraph(Trip)
  .addNode("plan", ({ input }) => {
    let city = cityIn(input);
    // interrupt() makes the run input-required, and returns the person's answer.
    while (!city) city = cityIn(String(interrupt(`Which city: ${CITIES.join(" or ")}?`)));
    return { city };
  })
  .addNode("research", async ({ topic, city }: { topic: string; city: string }, config) => {
    const { text, sources = [] } = await taskOf(config).call(topic, city);
    return { findings: { [topic]: { topic, text, sources } } };
  })
  .addNode(
    "write",
    peerNode("writer", {
      input: ({ input, findings }: typeof Trip.State) => ({ text: input, data: Object.values(findings) }),
      output: (output) => ({ output }),
    }),
  )
  .addEdge(START, "plan")
  .addConditionalEdges("plan", ({ city }) => SPECIALISTS.map((topic) => new Send("research", { topic, city })))
  .addEdge("research", "write")
  .addEdge("write", END)
  .compile();
