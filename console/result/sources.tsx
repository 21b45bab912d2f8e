import type { ReactNode } from "react";
import type { Source } from "../../src/core/agent/content.ts";
import type { RunResult } from "../../src/react/index.ts";
import type { Text } from "../language/text.ts";
import { useText } from "../language/text.ts";
import { Dialog } from "../ui/dialog.tsx";
import { ExternalLink } from "../ui/external-link.tsx";
import { Section } from "../ui/section.tsx";
import { CitedChange, CitedPage, CitedRows, Computation } from "./cited/cited.tsx";

function nameOf({ file, title, url }: Source): string {
  return String(file ?? title ?? url ?? "");
}

function placeOf({ attachment, page, slide, sheet, row, url, ocr }: Source, t: Text): string {
  const host = url && /^\w+:\/\/([^/?#]+)/.exec(url)?.[1];
  const place = [attachment, page && t.page(page), slide && t.slide(slide), sheet, row && t.row(row), host];
  return [...place, ocr && "OCR"].filter(Boolean).join(", ");
}

export function Sources({ sources, onOpen }: { sources: readonly Source[]; onOpen(index: number): void }): ReactNode {
  const t = useText();
  return (
    <Section title={t.sources}>
      <ol className="panel divide-y overflow-hidden">
        {sources.map((source, index) => (
          <li key={index}>
            <button
              type="button"
              onClick={() => onOpen(index)}
              className="flex w-full gap-2.5 px-3 py-2 text-left hover:bg-base-200"
            >
              <span className="citation mt-px">{index + 1}</span>
              <span className="min-w-0 grow">
                <span className="flex items-baseline justify-between gap-2">
                  <span className="truncate text-[13px] font-medium">{nameOf(source)}</span>
                  <span className="max-w-1/2 shrink-0 truncate text-xs text-muted">{placeOf(source, t)}</span>
                </span>
                <span className="block truncate text-xs text-muted">{String(source.query ?? source.quote ?? "")}</span>
              </span>
            </button>
          </li>
        ))}
      </ol>
    </Section>
  );
}

interface DialogProps {
  result: RunResult;
  index: number;
  onClose(): void;
}

export function SourceDialog({ result, index, onClose }: DialogProps): ReactNode {
  const t = useText();
  const source = result.sources[index] ?? {};
  const { page, row, url, query, attachment } = source;
  const quote = String(source.quote ?? "");
  const address = `runs/${result.run}/sources/${index}`;
  const [name, place] = [nameOf(source), placeOf(source, t)];
  const hasPage = page && !attachment && /\.pdf$/i.test(name);
  const hasRows = row && source.sha256 && !attachment && /\.(xls[xm]|[ct]sv)$/i.test(name);
  return (
    <Dialog title={name} subtitle={place} onClose={onClose}>
      {quote && !query && (
        <blockquote className="rounded-r-lg border-l-3 border-primary bg-primary/6 px-4 py-3 text-[15px] leading-relaxed whitespace-pre-wrap">
          {quote}
        </blockquote>
      )}
      {!quote && !query && <p className="text-muted">{t.noQuote}</p>}
      {url && (
        <p className="break-all">
          <ExternalLink href={String(url)}>{String(url)}</ExternalLink>
        </p>
      )}
      {query && <Computation query={String(query)} result={quote} />}
      {hasPage && <CitedPage address={address} source={source} alt={place} />}
      {hasRows && <CitedRows address={address} row={row} />}
      {!hasPage && !hasRows && source.sha256 && <CitedChange address={address} />}
    </Dialog>
  );
}
