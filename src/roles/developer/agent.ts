import { join } from "node:path";
import type { Task } from "../../core/agent/agent.ts";
import type { Reply } from "../../core/agent/content.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import { TeamError } from "../../core/errors.ts";
import { languageOf } from "../../core/text/language.ts";
import { ignore } from "../../core/waiting.ts";
import { commitId, isCheckedOut, leaveBranch } from "../../repository/branches.ts";
import { openRepository, type Repository } from "../../repository/repository.ts";
import { claimBranch, releaseBranch } from "./branch-name.ts";
import { commitMessage } from "./commit-message.ts";
import { countFiles, draftIn, replyOf, restorePatch, storePatch } from "./draft.ts";
import { conversation, systemPrompt } from "./prompt.ts";
import type { DeveloperOptions } from "./role.ts";
import { findStart, type Start } from "./start.ts";
import { toolsFor } from "./tools.ts";
import { WORDS } from "./words.ts";
import { type Access, Workspace } from "./workspace.ts";

export interface Developer {
  run(task: Task): Promise<Reply>;
  deliver(task: Task, reply: Reply): Promise<void>;
}

async function usesLfs({ copy }: Access): Promise<boolean> {
  return (await copy.read(".gitattributes").catch(ignore))?.includes("filter=lfs") ?? false;
}

/** In a rework the input holds the findings, and the turn before holds the request and the rejected draft. */
function reworked({ id, history }: Task): { request: string; branch: string } | undefined {
  const last = history.at(-1);
  const draft = draftIn(last?.reply);
  return last && draft?.task === id ? { request: last.input.text, branch: draft.branch } : undefined;
}

export function developerAgent(options: DeveloperOptions, context: AgentContext): Developer {
  const open = (): Promise<Repository> => openRepository(options, context);
  const claims = join(context.cacheDir, "branches");

  /** One round of work, up to the model's answer and the whole change. */
  async function work(task: Task, start: Start): Promise<{ answer: string; patch: string }> {
    const say = WORDS[languageOf(task.input.text)];
    const workspace = new Workspace(task, open, start);
    try {
      const { system, lfs } = await workspace.look("prepare", async (access) => ({
        system: await systemPrompt(access, task, options),
        lfs: await usesLfs(access),
      }));
      if (lfs) task.warn(say.usesLfs);
      const { tools, check } = toolsFor(workspace, context.sandbox);
      const { text, truncated } = await task.generate({ system, messages: conversation(task), tools });
      check();
      if (truncated) task.warn(say.cutShort);
      const patch = await workspace.look("patch", async ({ copy }) => storePatch(await copy.patch()));
      return { answer: text.trim(), patch };
    } finally {
      await workspace.close();
    }
  }

  async function run(task: Task): Promise<Reply> {
    const say = WORDS[languageOf(task.input.text)];
    task.progress(say.preparing);
    const start = await task.step("start", async () => findStart(task, await open()));
    const { answer, patch: stored } = await work(task, start);
    if (!stored) return { text: `${answer}\n\n${say.unchanged}`.trim() };

    const patch = restorePatch(stored);
    const { request, branch: earlier } = reworked(task) ?? { request: task.input.text, branch: start.branch };
    const draft = await task.step(
      "commit",
      async () => {
        const repository = await open();
        const { base, parent } = start;
        const isFree = earlier !== undefined && !(await isCheckedOut(repository, earlier));
        const branch = isFree ? earlier : await claimBranch(claims, repository, task);
        const message = commitMessage(answer, request, task.run);
        const plan = { base, parent, message, time: Math.floor(Date.now() / 1000) };
        const commit = await commitId(repository, { ...plan, patch });
        return { ...plan, branch, commit, task: task.id, run: task.run };
      },
      // A retry is another run, with a branch of its own.
      { key: task.id },
    );
    if (earlier && earlier !== draft.branch) task.warn(say.checkedOut(earlier));
    return replyOf(`${answer}\n\n${say.summary(countFiles(stored))}`.trim(), draft, patch);
  }

  async function deliver(task: Task, reply: Reply): Promise<void> {
    const draft = draftIn(reply);
    const patch = draft?.file.bytes;
    if (!draft || !patch) return;
    const leave = async (): Promise<void> => {
      const repository = await open();
      await leaveBranch(repository, draft.branch, { ...draft, patch });
      await releaseBranch(claims, repository, draft.branch);
    };
    await task.step("branch", leave, { key: task.id }).catch((error: unknown) => {
      throw error instanceof TeamError ? Object.assign(error, { partial: reply }) : error;
    });
    task.note("branch", { branch: draft.branch, commit: draft.commit });
  }

  return { run, deliver };
}
