import { Annotation, interrupt, StateGraph } from "@langchain/langgraph";

const State = Annotation.Root({ input: Annotation<string>, loud: Annotation<string>, output: Annotation<string> });

export default new StateGraph(State)
  .addNode("shout", ({ input }) => ({ loud: input.toUpperCase() }))
  .addNode("ask", ({ loud }) => ({ output: `${loud} ${interrupt("To whom?")}` }))
  .addEdge("__start__", "shout")
  .addEdge("shout", "ask")
  .compile();
