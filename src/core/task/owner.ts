/** Who is calling, by proof. */
export interface Caller {
  kind: "client" | "agent";
  name: string;
  /** On whose behalf: a client's own name, or what the calling agent's signed token says. */
  person: string;
  /** The groups that the person is in, by the same proof. */
  groups?: readonly string[] | undefined;
  admin?: boolean;
}

/** A person whom the program that embeds a team has signed in. */
export type SignedIn = string | { name: string; groups?: readonly string[] | undefined };

/** The key that tasks and conversations belong to. An agent's name holds no colon, so none is ambiguous. */
export function ownerOf({ kind, name, person }: Caller): string {
  return kind === "client" ? clientOwner(person) : `agent:${name}:${person}`;
}

export function clientOwner(person: string): string {
  return `client:${person}`;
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
