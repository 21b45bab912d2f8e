/** The gRPC binding of A2A 1.0. The SDK gives the service and its codecs, and the operations see JSON as ever. */

import * as sdk from "@a2a-js/sdk";
import { encodeGrpcStatusDetails, GRPC_STATUS_DETAILS_BIN } from "@a2a-js/sdk/errors/grpc";
import { A2AService } from "@a2a-js/sdk/server/grpc";
import { Metadata, type StatusObject, status } from "@grpc/grpc-js";
import { TeamError } from "../core/errors.ts";
import { isOperation, type OperationName } from "./operations.ts";
import { protocolErrorOf } from "./protocol-errors.ts";

export interface GrpcMethod {
  path: string;
  operation: OperationName;
  decode(request: Buffer): unknown;
  encode(response: unknown): Buffer;
}

type Definition = {
  path: string;
  requestDeserialize(bytes: Buffer): unknown;
  responseSerialize(value: unknown): Buffer;
};
type Codecs = [request: { toJSON(request: unknown): unknown }, response: { fromJSON(json: unknown): unknown }];

const CODECS: Record<OperationName, Codecs> = {
  SendMessage: [sdk.SendMessageRequest, sdk.SendMessageResponse],
  SendStreamingMessage: [sdk.SendMessageRequest, sdk.StreamResponse],
  SubscribeToTask: [sdk.SubscribeToTaskRequest, sdk.StreamResponse],
  GetTask: [sdk.GetTaskRequest, sdk.Task],
  ListTasks: [sdk.ListTasksRequest, sdk.ListTasksResponse],
  CancelTask: [sdk.CancelTaskRequest, sdk.Task],
  CreateTaskPushNotificationConfig: [sdk.TaskPushNotificationConfig, sdk.TaskPushNotificationConfig],
  GetTaskPushNotificationConfig: [sdk.GetTaskPushNotificationConfigRequest, sdk.TaskPushNotificationConfig],
  ListTaskPushNotificationConfigs: [
    sdk.ListTaskPushNotificationConfigsRequest,
    sdk.ListTaskPushNotificationConfigsResponse,
  ],
  DeleteTaskPushNotificationConfig: [sdk.DeleteTaskPushNotificationConfigRequest, { fromJSON: () => ({}) }],
  GetExtendedAgentCard: [sdk.GetExtendedAgentCardRequest, sdk.AgentCard],
};

export const GRPC_METHODS: GrpcMethod[] = Object.values<Definition>(A2AService).flatMap((definition) => {
  const { path } = definition;
  const operation = path.slice(path.lastIndexOf("/") + 1);
  if (!isOperation(operation)) return [];
  const [request, response] = CODECS[operation];
  const decode = (bytes: Buffer): unknown => {
    try {
      return request.toJSON(definition.requestDeserialize(bytes));
    } catch {
      throw new TeamError("parse_error", `The request is not the message that ${operation} takes.`, {
        hint: "Generate the client from the a2a.proto of A2A 1.0.",
      });
    }
  };
  return [{ path, operation, decode, encode: (json) => definition.responseSerialize(response.fromJSON(json)) }];
});

export function grpcStatusOf(error: TeamError): StatusObject {
  const { status: name, reason } = protocolErrorOf(error);
  const about = { code: error.code, ...(error.hint && { hint: error.hint }) };
  const metadata = new Metadata();
  metadata.set(GRPC_STATUS_DETAILS_BIN, encodeGrpcStatusDetails(status[name], error.message, reason, about));
  return { code: status[name], details: error.message, metadata };
}
