import { keepPreviousData, useQuery, useQueryClient } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, FolderUp, Search, Upload } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { isObject } from "../../src/core/json.ts";
import { shown } from "../../src/core/task/notes.ts";
import type { DocumentPage, MemberStatus } from "../../src/server/console/api.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { agentPath, read } from "../shell/api.ts";
import { useTeam } from "../shell/team.ts";
import { AgentMark } from "../ui/agent-mark.tsx";
import { Choice } from "../ui/choice.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { FileButton } from "../ui/file-button.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { Problem, Warning } from "../ui/notices.tsx";
import { Section } from "../ui/section.tsx";
import { useSettled } from "../ui/use-settled.ts";
import { DocumentTable } from "./document-table.tsx";
import { UploadList } from "./upload-list.tsx";
import { send, uploads } from "./uploads.ts";

const LOOK_MS = 4000;

/** The outcomes of uploads stay, though their agent or the whole team is down. */
export function Documents({ statuses }: { statuses: MemberStatus[] }): ReactNode {
  const t = useText();
  const queries = useQueryClient();
  const sent = uploads.useValue();
  const isBusy = sent.some(({ state }) => state === "waiting");
  useEffect(() => {
    if (!isBusy) for (const key of ["documents", "status"]) void queries.invalidateQueries({ queryKey: [key] });
  }, [isBusy, queries]);
  const libraries = statuses.filter(({ documents }) => documents);
  if (libraries.length === 0 && sent.length === 0) return null;
  return (
    <Section title={t.documents}>
      <UploadList />
      {libraries.map((status) => (
        <Library key={status.name} status={status} />
      ))}
    </Section>
  );
}

function Library({ status: { name: agent, details } }: { status: MemberStatus }): ReactNode {
  const t = useText();
  const format = useFormat();
  const { admin } = useTeam().client;
  const [filter, setFilter] = useState({ search: "", only: "all" as "all" | "troubled", from: "0" });
  const {
    data: page,
    error,
    refetch,
  } = useQuery({
    queryKey: ["documents", agent, filter],
    queryFn: () => read<DocumentPage | null>(agentPath(agent, `documents?${new URLSearchParams(filter)}`)),
    enabled: useSettled(filter.search),
    placeholderData: keepPreviousData,
    refetchInterval: LOOK_MS,
  });
  const { warnings, ...figures } = isObject(details) ? details : { warnings: [] };
  const add = (files: File[]): void =>
    send(files.map((file) => ({ agent, name: file.webkitRelativePath || file.name, file, replace: false })));
  return (
    <div className="panel">
      <div className="flex flex-wrap items-center gap-x-10 gap-y-3 p-4">
        <h3 className="flex items-center gap-2.5 font-semibold">
          <AgentMark name={agent} />
          {agent}
        </h3>
        <Facts className="grow [&_dd]:font-semibold [&_dd]:tabular-nums">
          {Object.entries(figures).map(([key, value]) => (
            <Fact key={key} name={t.index[key] ?? key}>
              {typeof value === "number" ? format.count(value) : shown(value)}
            </Fact>
          ))}
        </Facts>
        {admin && (
          <div className="flex gap-2">
            <FileButton label={t.upload} onFiles={add} className="btn-primary">
              <Upload />
              {t.upload}
            </FileButton>
            <FileButton label={t.uploadFolder} folder onFiles={add} className="plain">
              <FolderUp />
              {t.uploadFolder}
            </FileButton>
          </div>
        )}
      </div>
      <div className="grid grid-cols-1 gap-2 px-4 pb-4 empty:hidden">
        {error && <Problem error={error} onRetry={refetch} />}
        {page === null &&
          Array.isArray(warnings) &&
          warnings.map(shown).map((one) => <Warning key={one}>{one}</Warning>)}
      </div>
      {page && !error && (
        <>
          <div className="flex flex-wrap items-center gap-x-3 gap-y-2 border-t px-4 py-3">
            <label className="input h-8 w-full border-base-300 input-sm text-[13px] max-lg:text-base sm:w-72">
              <Search className="text-muted" />
              <input
                type="search"
                maxLength={200}
                aria-label={t.searchDocuments}
                placeholder={t.searchDocuments}
                value={filter.search}
                onChange={({ target }) => setFilter({ ...filter, search: target.value, from: "0" })}
              />
            </label>
            {(page.troubled > 0 || filter.only !== "all") && (
              <Choice
                options={["all", "troubled"]}
                labels={{ all: t.allDocuments, troubled: t.troubled(page.troubled) }}
                value={filter.only}
                onChange={(only) => setFilter({ ...filter, only, from: "0" })}
              />
            )}
            <Pager page={page} onTurn={(from) => setFilter({ ...filter, from: String(from) })} />
          </div>
          {page.matches > 0 ? (
            <DocumentTable agent={agent} documents={page.documents} />
          ) : (
            <p className="border-t p-8 text-center text-muted">
              {filter.search || filter.only !== "all" ? t.noDocumentMatches : t.noDocuments}
            </p>
          )}
        </>
      )}
    </div>
  );
}

function Pager({ page, onTurn }: { page: DocumentPage; onTurn(from: number): void }): ReactNode {
  const t = useText();
  const { from, pageSize, matches, documents } = page;
  return (
    matches > pageSize && (
      <div className="ml-auto flex items-center text-xs text-muted tabular-nums">
        <span role="status" className="mr-2">
          {t.range(from + 1, from + documents.length, matches)}
        </span>
        <IconButton icon={ChevronLeft} label={t.previousPage} onClick={() => onTurn(from - pageSize)} />
        <IconButton icon={ChevronRight} label={t.nextPage} onClick={() => onTurn(from + pageSize)} />
      </div>
    )
  );
}
