import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { CallerData } from "../../src/core/task/extension.ts";
import { RemoteTask } from "../../src/core/task/remote-task.ts";
import { EXTENSION, type Part, type SendResponse } from "../../src/core/task/wire.ts";
import { newMessageId } from "../../src/react/message.ts";
import { call } from "../../src/react/rpc.ts";
import { entryAgent } from "../shell/api.ts";
import { runLink } from "../shell/route.ts";

interface FollowUp {
  parts: Part[];
  data: CallerData;
}

/** Starts a run in this conversation, and opens it. A second press sends the same message, and so starts no other. */
export function useFollowUp(contextId: string): UseMutationResult<void, Error, FollowUp> {
  const [messageId] = useState(newMessageId);
  return useMutation({
    async mutationFn({ parts, data }) {
      const message = { messageId, contextId, role: "ROLE_USER", parts, metadata: { [EXTENSION]: data } };
      const sent = { message, configuration: { returnImmediately: true } };
      location.hash = runLink(new RemoteTask(await call<SendResponse>(entryAgent(), "SendMessage", sent)).id);
    },
  });
}
