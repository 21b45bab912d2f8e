export { taskOf } from "./node-task.ts";
export { type PeerNodeOptions, peerNode, peerTool } from "./peers.ts";
