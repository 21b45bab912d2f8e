import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import { isObject } from "../../src/core/json.ts";
import { shown } from "../../src/core/task/notes.ts";
import type { MemberStatus } from "../../src/server/console/api.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { request } from "../shell/api.ts";
import { AgentMark } from "../ui/agent-mark.tsx";
import { FileButton } from "../ui/file-button.tsx";
import { Loading, Problem, Warning } from "../ui/notices.tsx";

export function Documents({ status: { name, details }, admin }: { status: MemberStatus; admin: boolean }): ReactNode {
  const t = useText();
  const format = useFormat();
  const queries = useQueryClient();
  const [outcomes, setOutcomes] = useState<{ file: string; error: Error | undefined }[]>([]);
  const { warnings, ...figures } = isObject(details) ? details : { warnings: [] };
  const upload = useMutation({
    async mutationFn(files: File[]) {
      setOutcomes([]);
      for (const body of files) {
        const path = `agents/${encodeURIComponent(name)}/documents?${new URLSearchParams({ name: body.name })}`;
        const error = await request(path, { method: "PUT", body }).then(
          () => undefined,
          (thrown: Error) => thrown,
        );
        setOutcomes((earlier) => [...earlier, { file: body.name, error }]);
      }
      await queries.invalidateQueries({ queryKey: ["status"] });
    },
  });
  return (
    <div className="panel grid grid-cols-1 gap-3 p-4">
      <div className="flex flex-wrap items-center gap-x-10 gap-y-3">
        <h3 className="flex items-center gap-2.5 font-semibold">
          <AgentMark name={name} />
          {name}
        </h3>
        <dl className="flex grow flex-wrap gap-x-8 gap-y-2">
          {Object.entries(figures).map(([key, value]) => (
            <div key={key}>
              <dt className="text-[11px] text-muted">{t.index[key] ?? key}</dt>
              <dd className="font-semibold tabular-nums">
                {typeof value === "number" ? format.count(value) : shown(value)}
              </dd>
            </div>
          ))}
        </dl>
        {admin ? (
          <FileButton label={t.upload} onFiles={upload.mutate} className="btn-primary">
            <Upload />
            {t.upload}
          </FileButton>
        ) : (
          <p className="text-xs text-muted">{t.adminOnly}</p>
        )}
      </div>
      {Array.isArray(warnings) && warnings.map(shown).map((warning) => <Warning key={warning}>{warning}</Warning>)}
      {outcomes.map(({ file, error }) =>
        error ? (
          <Problem key={file} error={error} />
        ) : (
          <p key={file} role="status" className="text-success">
            {t.uploaded(file)}
          </p>
        ),
      )}
      {upload.isPending && <Loading />}
    </div>
  );
}
