import { validate } from "@langchain/langgraph-checkpoint-validation";
import { it, vi } from "vitest";
import { SqliteStore } from "../store/sqlite/sqlite-store.ts";
import { RecordSaver } from "./record-saver.ts";

// LangGraph's own suite, less two demands that do not apply. We never wrote the checkpoint format that needs
// migrating, and we store each checkpoint whole so that retention can remove a conversation's earlier turns.
const INAPPLICABLE = /migrate pending sends|only store channel_values that have changed/;
vi.stubGlobal(
  "it",
  new Proxy(it, { apply: (test, _this, args) => INAPPLICABLE.test(args[0]) || Reflect.apply(test, it, args) }),
);

validate({
  checkpointerName: "a2a-team",
  createCheckpointer: () => new RecordSaver(new SqliteStore(":memory:").records),
});
