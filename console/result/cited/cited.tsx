/** What stands behind a citation: its page, its rows, or the query that computed it. */

import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Source } from "../../../src/core/agent/content.ts";
import type { SheetRow } from "../../../src/documents/tables/rows-around.ts";
import { useText } from "../../language/text.ts";
import { request } from "../../shell/api.ts";
import { Loading, Problem, Warning } from "../../ui/notices.tsx";
import { Scroll } from "../../ui/scroll.tsx";
import { Section } from "../../ui/section.tsx";
import { Code } from "../code.tsx";

/** Asked for anew each time, since the file may have changed. Null if it is no longer there as it was cited. */
function useCited<Shown>(
  address: string,
  open: (file: Response) => Promise<Shown | null>,
): UseQueryResult<Shown | null> {
  return useQuery({
    queryKey: ["cited", address],
    gcTime: 0,
    staleTime: Infinity,
    queryFn: () => request(address).then((response) => (response.status === 204 ? null : open(response))),
  });
}

function Absent({ cited: { error, isLoading, refetch } }: { cited: UseQueryResult }): ReactNode {
  const t = useText();
  if (isLoading) return <Loading />;
  return error ? <Problem error={error} onRetry={refetch} /> : <Warning>{t.citedGone}</Warning>;
}

/** For a file of which only the passage is shown. */
export function CitedChange({ address }: { address: string }): ReactNode {
  const cited = useCited(address, async () => true);
  return !cited.data && !cited.isLoading && <Absent cited={cited} />;
}

function reveal(element: Element | null): void {
  element?.scrollIntoView({ block: "center", inline: "nearest" });
}

export function CitedPage({ address, source, alt }: { address: string; source: Source; alt: string }): ReactNode {
  const t = useText();
  const cited = useCited(address, async (file) => {
    const { drawPage } = await import("./pdf-page.ts");
    const drawn = await drawPage(await file.bytes(), Number(source.page), String(source.quote ?? ""));
    // With no digest, only the passage itself shows that this is the page which was read.
    return source.sha256 || drawn.hasQuote ? drawn : null;
  });
  if (cited.data === null && !source.sha256) return null;
  if (!cited.data) return <Absent cited={cited} />;
  const { picture, aspectRatio, marks } = cited.data;
  return (
    <>
      {marks.length === 0 && <p className="text-muted">{t.notMarked}</p>}
      <Scroll className="max-h-[56dvh] rounded-lg border">
        <div className="relative min-w-160" style={{ aspectRatio }}>
          <img src={picture} alt={alt} className="size-full" />
          {marks.map((box, index) => (
            <mark
              key={index}
              ref={index === 0 ? reveal : undefined}
              style={box}
              className="absolute rounded-xs bg-[#ffe98a] mix-blend-multiply"
            />
          ))}
        </div>
      </Scroll>
    </>
  );
}

export function CitedRows({ address, row }: { address: string; row: number }): ReactNode {
  const t = useText();
  const cited = useCited<SheetRow[]>(address, (rows) => rows.json());
  if (!cited.data) return <Absent cited={cited} />;
  const width = Math.max(...cited.data.map(({ cells }) => cells.length));
  const rows = cited.data.map(({ number, isHeader, cells }, at) => ({
    cells: [
      isHeader && at === 0 ? t.rowNumber : String(number),
      ...Array.from({ length: width }, (_, column) => cells[column] ?? ""),
    ],
    isHeader,
    isCited: number === row,
  }));
  return <Table rows={rows} className="[&_td:first-child]:text-muted" />;
}

/** `result` is lines of cells between bars. It stays text where a cell has a bar of its own. */
export function Computation({ query, result }: { query: string; result: string }): ReactNode {
  const t = useText();
  const rows = result.split("\n").map((line, at) => ({ cells: line.split(" | "), isHeader: at === 0 }));
  const isTable = rows.every(({ cells }) => cells.length === rows[0]?.cells.length || cells.at(-1)?.endsWith("…"));
  return (
    <>
      <Section title={t.query}>
        <Code text={query} language="sql" className="rounded-lg border whitespace-pre-wrap" />
      </Section>
      {result && (
        <Section title={t.queryResult}>{isTable ? <Table rows={rows} /> : <Code text={result} language="" />}</Section>
      )}
    </>
  );
}

interface TableProps {
  rows: { cells: string[]; isHeader: boolean; isCited?: boolean }[];
  className?: string;
}

function Table({ rows, className = "" }: TableProps): ReactNode {
  return (
    <Scroll className={`h-max rounded-lg border ${className}`}>
      <table className="w-full text-left text-[13px] tabular-nums">
        <tbody className="divide-y">
          {rows.map(({ cells, isHeader, isCited }, index) => {
            const Cell = isHeader ? "th" : "td";
            return (
              <tr
                key={index}
                aria-current={isCited || undefined}
                className={isHeader ? "bg-base-200" : "aria-[current]:bg-primary/10 aria-[current]:font-medium"}
              >
                {cells.map((cell, column) => (
                  <Cell key={column} className="px-3 py-1.5 align-top">
                    <span className="block w-max max-w-72">{cell}</span>
                  </Cell>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </Scroll>
  );
}
