import type { Approver } from "../core/task/approval.ts";
import type { Caller } from "../core/task/owner.ts";
import { withoutLastSlash } from "./discovery.ts";
import type { Admission } from "./grant.ts";

/**
 * One human can come in through two `oidc` clients, or through one and a program's own sign-in. So two persons of one
 * name count as the same, whatever client stands before that name, unless two issuers say that they are not.
 */
export function approverOf({ person, groups = [] }: Caller, { named }: Admission): Approver {
  function identityOf(whole: string): { name: string; issuer: string | undefined } {
    const slash = whole.indexOf("/");
    const oidc = slash > 0 ? named.find(({ name }) => name === whole.slice(0, slash))?.oidc : undefined;
    return { name: whole.slice(slash + 1), issuer: oidc && withoutLastSlash(oidc.issuer) };
  }
  const own = identityOf(person);
  return {
    person,
    groups,
    isAlso(other) {
      const { name, issuer } = identityOf(other);
      return name === own.name && (!issuer || !own.issuer || issuer === own.issuer);
    },
  };
}
