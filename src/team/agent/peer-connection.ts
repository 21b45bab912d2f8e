import { connect } from "../../a2a/client/connect.ts";
import type { Connection, Contexts, Inbox } from "../../a2a/client/connection.ts";
import type { AccessGrant } from "../../access/grant.ts";
import { peerCredentials } from "../../access/peer-credentials.ts";
import type { PeerSlice, Slice } from "../../config/slice.ts";
import type { Records } from "../../store/store.ts";

const SPACE = "peer-contexts";

interface Caller {
  slice: Slice;
  grant: AccessGrant;
  records: Records;
  inbox: Inbox;
}

/** Holds a host that a peer names to the same rule as one that a caller or a model names. */
export function guardedResolver(allowed: readonly string[]): (hostname: string) => Promise<string> {
  return async (hostname) => (await import("../../access/outbound.ts")).resolveAllowed(hostname, allowed);
}

/** One edge of the team file, as its caller uses it. */
export function peerConnection({ slice, grant, records, inbox }: Caller, peer: PeerSlice): Connection {
  const { agent: name, delivery, timeout: timeoutMs, retries } = peer.edge;
  const contexts: Contexts = {
    get: (ours) => records.get(SPACE, ours),
    set: (ours, theirs) => records.share(SPACE, ours, theirs, Date.now()),
  };
  return connect({
    name,
    url: peer.url,
    member: !peer.foreign,
    delivery,
    timeoutMs,
    retries,
    inbox,
    contexts,
    ...peerCredentials(slice, grant, peer),
    dropsRepeats: peer.foreign?.drops_repeats,
    origins: peer.foreign?.origins,
    resolve: guardedResolver(slice.shared.allow_private),
  });
}
