import { useQueryClient } from "@tanstack/react-query";
import { CircleAlert, CircleCheck, FileUp, LoaderCircle, Lock, Trash2, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ListedDocument } from "../../src/core/agent/define-agent.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { agentPath, request } from "../shell/api.ts";
import { useTeam } from "../shell/team.ts";
import { Confirm } from "../ui/confirm.tsx";
import { FileButton } from "../ui/file-button.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { send } from "./uploads.ts";

const LOOKS = {
  indexed: { icon: CircleCheck, tone: "text-success" },
  partial: { icon: TriangleAlert, tone: "text-warning" },
  pending: { icon: LoaderCircle, tone: "text-primary motion-safe:animate-spin" },
  unreadable: { icon: CircleAlert, tone: "text-error" },
};

/** On a narrow screen these stand under the name. */
const COLUMNS = { state: "w-40", size: "w-24", date: "w-48", readers: "w-40" };

export function DocumentTable({ agent, documents }: { agent: string; documents: ListedDocument[] }): ReactNode {
  const t = useText();
  const queries = useQueryClient();
  const { admin } = useTeam().client;
  const [leaving, setLeaving] = useState<string>();
  const [replacing, setReplacing] = useState<{ name: string; file: File }>();

  async function remove(name: string): Promise<void> {
    await request(agentPath(agent, `documents?${new URLSearchParams({ name })}`), { method: "DELETE" });
    await queries.invalidateQueries({ queryKey: ["documents"] });
  }

  return (
    <>
      <table aria-label={t.documentsOf(agent)} className="w-full table-fixed text-left text-[13px]">
        <thead className="max-lg:collapse">
          <tr className="h-8 border-t bg-base-200 text-xs text-muted *:font-medium">
            <th className="pl-4">{t.documentColumns.name}</th>
            {Object.entries(COLUMNS).map(([column, width]) => (
              <th key={column} className={`max-lg:hidden ${width}`}>
                {t.documentColumns[column as keyof typeof COLUMNS]}
              </th>
            ))}
            {admin && (
              <th className="w-20">
                <span className="sr-only">{t.documentColumns.actions}</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {documents.map((document) => (
            <Row key={document.name} document={document}>
              {admin && (
                <td className="pr-2 text-right whitespace-nowrap">
                  <FileButton
                    label={t.replaceDocument(document.name)}
                    single
                    className="btn-square btn-ghost text-muted"
                    onFiles={([file]) => setReplacing(file && { name: document.name, file })}
                  >
                    <FileUp />
                  </FileButton>
                  <IconButton icon={Trash2} label={t.remove(document.name)} onClick={() => setLeaving(document.name)} />
                </td>
              )}
            </Row>
          ))}
        </tbody>
      </table>
      {replacing && (
        <Confirm
          title={t.replaceTitle}
          action={t.replace}
          destroys
          act={async () => send([{ agent, ...replacing, replace: true }])}
          onClose={() => setReplacing(undefined)}
        >
          {t.replaceHint(replacing.name, replacing.file.name)}
        </Confirm>
      )}
      {leaving && (
        <Confirm
          title={t.removeDocument}
          action={t.removeIt}
          destroys
          act={() => remove(leaving)}
          onClose={() => setLeaving(undefined)}
        >
          {t.removeDocumentHint(leaving, agent)}
        </Confirm>
      )}
    </>
  );
}

function Row({ document, children }: { document: ListedDocument; children: ReactNode }): ReactNode {
  const t = useText();
  const format = useFormat();
  const { name, size, modifiedAt, problem, readers = [] } = document;
  const state = document.state === "indexed" && problem ? "partial" : document.state;
  const { icon: Icon, tone } = LOOKS[state];
  const folder = name.slice(0, name.lastIndexOf("/") + 1);
  const cells = {
    state: (
      <span className="flex items-center gap-1.5">
        <Icon className={`size-3.5 ${tone}`} />
        {t.documentStates[state]}
      </span>
    ),
    size: format.bytes(size),
    date: format.dateTime(modifiedAt),
    readers: (
      <span className={`flex items-center gap-1.5 ${readers.length > 0 ? "text-base-content" : ""}`}>
        {readers.length > 0 && <Lock className="size-3.5" />}
        <span className="min-w-0">{t.readers(readers)}</span>
      </span>
    ),
  };
  return (
    <tr className="h-10 border-t">
      <th scope="row" className="px-4 py-2 font-medium">
        <span className="font-normal text-muted">{folder}</span>
        {name.slice(folder.length)}
        <span className="flex flex-wrap gap-x-3 pt-0.5 text-xs font-normal text-muted lg:hidden">
          {Object.entries(cells).map(([column, cell]) => (
            <span key={column}>{column === "date" ? format.moment(modifiedAt) : cell}</span>
          ))}
        </span>
        {problem && <span className="block pt-0.5 text-xs font-normal text-muted">{problem}</span>}
      </th>
      {Object.entries(cells).map(([column, cell]) => (
        <td key={column} className="text-muted tabular-nums max-lg:hidden">
          {cell}
        </td>
      ))}
      {children}
    </tr>
  );
}
