/** One run of a graph's node. A graph resumes at the top of its unfinished nodes, and not at its own. */
export interface GraphNode {
  id: string;
  /** It has been at an `interrupt()` that it has yet to come to again. */
  hasAnswerAhead: boolean;
}
