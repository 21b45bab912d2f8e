import { useMutation, useQuery } from "@tanstack/react-query";
import { Download, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { retryData } from "../../src/core/task/follow-ups.ts";
import type { ModelCall } from "../../src/core/task/model-calls.ts";
import { isEnded } from "../../src/core/task/wire.ts";
import type { Run, RunResult } from "../../src/react/index.ts";
import { useHasBoard } from "../board/has-board.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { save } from "../result/delivered.ts";
import { read, request } from "../shell/api.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Loading, Problem } from "../ui/notices.tsx";
import { Prompt } from "./prompt.tsx";
import { useFollowUp } from "./use-follow-up.ts";

interface Props {
  run: Run;
  result: RunResult;
  started: { id: string; agent: string; model: string };
  onClose(): void;
}

export function PromptDialog({ run, result, started: { id, agent, model }, onClose }: Props): ReactNode {
  const t = useText();
  const format = useFormat();
  const ended = isEnded(result.state);
  const { data, error, refetch } = useQuery({
    queryKey: ["model call", result.run, id],
    queryFn: () => read<{ call?: ModelCall }>(`runs/${result.run}/calls/${encodeURIComponent(id)}`),
    refetchInterval: ({ state }) =>
      !ended && !!state.data?.call && !state.data.call.reply && !state.data.call.error && 3000,
    gcTime: 0,
  });
  const { step, tokens, costUsd } = data?.call ?? {};
  const facts = [
    model,
    step && t.promptStep(step),
    tokens && t.tokensInOut(format.count(tokens.inputTokens), format.count(tokens.outputTokens)),
    costUsd && format.cost(costUsd),
  ];
  return (
    <Dialog
      title={t.modelCallOf(agent)}
      subtitle={facts.filter(Boolean).join(" · ")}
      footer={ended && <Actions run={run} result={result} step={step} />}
      onClose={onClose}
    >
      {error && <Problem error={error} onRetry={refetch} />}
      {!data && !error && <Loading />}
      {data && (data.call ? <Prompt call={data.call} /> : <p className="text-muted">{t.promptNotKept}</p>)}
    </Dialog>
  );
}

async function saveCase(run: string): Promise<void> {
  const response = await request(`runs/${run}/case`);
  const extension = response.headers.get("content-type") === "application/zip" ? "zip" : "yaml";
  save(`case-${run.slice(-8)}.${extension}`, new Uint8Array(await response.arrayBuffer()));
}

function Actions({
  run,
  result,
  step,
}: Pick<Props, "run" | "result"> & { step: string | null | undefined }): ReactNode {
  const t = useText();
  const again = useFollowUp(result.conversation);
  const download = useMutation({ mutationFn: saveCase });
  const [asked] = run.history;
  const failure = again.error ?? download.error;
  // A board goes on and is never retried, so that no item is done twice.
  const mayRunAgain = !useHasBoard(run) && step && asked;
  return (
    <>
      {failure && <Problem error={failure} />}
      <div className="flex flex-wrap justify-end gap-2 max-sm:*:grow">
        <button type="button" className="btn plain btn-sm" onClick={() => download.mutate(result.run)}>
          <Download className="size-3.5" />
          {t.downloadCase}
        </button>
        {mayRunAgain && (
          <button
            type="button"
            title={t.runAgainHint}
            className="btn btn-primary btn-sm"
            onClick={() => again.mutate({ parts: asked.parts, data: retryData(result.run, asked, step) })}
          >
            <RotateCcw className="size-3.5" />
            {t.runAgain}
          </button>
        )}
      </div>
    </>
  );
}
