/** Who is calling, by proof. */
export interface Caller {
  kind: "client" | "agent";
  name: string;
  /** On whose behalf: a client's own name, or what the calling agent's signed token says. */
  person: string;
  admin?: boolean;
}

/** The key that tasks and conversations belong to. An agent's name holds no colon, so none is ambiguous. */
export function ownerOf({ kind, name, person }: Caller): string {
  return kind === "client" ? `client:${person}` : `agent:${name}:${person}`;
}

export function isClient(owner: string): boolean {
  return owner.startsWith("client:");
}

export function personOf(owner: string): string {
  return owner.replace(/^(client|agent:[^:]*):/, "");
}

export function callingAgentOf(owner: string): string | undefined {
  return /^agent:([^:]*):/.exec(owner)?.[1];
}
