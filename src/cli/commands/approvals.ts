import { approverOf } from "../../access/approver.ts";
import { clientAuthenticator } from "../../access/clients.ts";
import { clientGrants } from "../../access/grant.ts";
import { bearer } from "../../access/peer-credentials.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { type Approval, type Approver, type Decision, oldestFirst } from "../../core/task/approval.ts";
import { ApprovalIndex } from "../../store/approval-index.ts";
import { openStore } from "../../store/open.ts";
import { approvalPath, approvalsAt, decideAtAny } from "../../team/client/approvals.ts";
import { isUp, trustAt } from "../../team/client/operator.ts";
import { requireAgent, storeLocationOf } from "../../team/load.ts";
import { configuredAddresses } from "../../team/slices.ts";
import { openTeam } from "../open-team.ts";
import { post } from "../post.ts";
import type { TeamOption } from "../program.ts";
import { type Credentials, routeTo } from "../reach.ts";
import { oneLine, paint, print, printJson, tell, warn } from "../terminal.ts";

type Options = TeamOption & Credentials & { json?: boolean };

/** What an agent that is down has stored. Undefined if that is on another machine. */
async function fromStore<T>(
  team: TeamFile,
  name: string,
  read: (index: ApprovalIndex) => Promise<T>,
): Promise<T | undefined> {
  const { elsewhere, public_url } = requireAgent(team, name);
  if (elsewhere || (public_url && !team.settings.store))
    warn(`${name} does not answer. Approvals that it keeps on another machine are left out.`);
  if (elsewhere) return undefined;
  const store = await openStore(storeLocationOf(team, name));
  return read(new ApprovalIndex(store)).finally(() => store.close());
}

/** Checks the token as the agent would. */
async function approverWith(team: TeamFile, token: string | undefined): Promise<Approver> {
  const clients = clientGrants(team);
  const headers = { host: "localhost", ...bearer(token) } as Record<string, string>;
  const credentials = { header: (name: string) => headers[name], isOwnAccount: async () => true };
  return approverOf(await clientAuthenticator(clients, warn)(credentials), clients);
}

async function approvalsOf(team: TeamFile, name: string, credentials: Credentials): Promise<Approval[]> {
  const { address: url, token } = routeTo(team, name, credentials);
  if (await isUp(team, name, url)) return approvalsAt({ url, token: token(), ...trustAt(team, name, url) });
  const approver = await approverWith(team, token());
  return (await fromStore(team, name, (index) => index.openTo(approver, Date.now()))) ?? [];
}

export async function approvals(options: Options): Promise<void> {
  const team = await openTeam(options.team, { needs: ([key]) => key === "store" || key === "clients" });
  const agents = [...configuredAddresses(team).keys()];
  const found = oldestFirst((await Promise.all(agents.map((name) => approvalsOf(team, name, options)))).flat());
  if (options.json) return printJson(found, 2);
  if (found.length === 0)
    return tell("Nothing waits for your groups. A run that asks its own person is `input-required` in: a2a-team runs");
  for (const { id, action, details, person, agent, by, until } of found) {
    print(paint("bold", id), `  ${oneLine(action, Infinity)}`);
    print(`for ${oneLine(person, Infinity)}, at ${agent}, by ${by}${until ? `, until ${until}` : ""}`);
    if (details !== null) printJson(details, 2);
    print();
  }
  tell(`Answer with: a2a-team approve ID, or a2a-team deny ID${options.as ? `, and --as ${options.as}` : ""}`);
}

async function decide(id: string, approved: boolean, options: Options): Promise<void> {
  const team = await openTeam(options.team);
  const posting = { path: approvalPath(id), body: { approved } };
  // An agent that is down is started only if the approval is its own.
  const mayHold = async (name: string): Promise<string[]> =>
    (await isUp(team, name, routeTo(team, name, options).address)) ||
    (await fromStore(team, name, (index) => index.taskOf(id)))
      ? [name]
      : [];
  const agents = (await Promise.all([...configuredAddresses(team).keys()].map(mayHold))).flat();
  const decision = await decideAtAny(agents, id, (name) => post<Decision>(team, name, options, posting));
  if (options.json) printJson(decision, 2);
  else print(`${approved ? "Approved" : "Denied"}: ${decision.action} (run ${decision.run})`);
}

export function approve(id: string, options: Options): Promise<void> {
  return decide(id, true, options);
}

export function deny(id: string, options: Options): Promise<void> {
  return decide(id, false, options);
}
