import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Source } from "../../src/core/agent/content.ts";
import type { RunResult } from "../../src/react/index.ts";
import type { Text } from "../language/text.ts";
import { useText } from "../language/text.ts";
import { request } from "../shell/api.ts";
import { Dialog } from "../ui/dialog.tsx";
import { ExternalLink } from "../ui/external-link.tsx";
import { Loading } from "../ui/notices.tsx";
import { Section } from "../ui/section.tsx";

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

export function SourceDialog({
  result,
  index,
  onClose,
}: {
  result: RunResult;
  index: number;
  onClose(): void;
}): ReactNode {
  const t = useText();
  const source = result.sources[index] ?? {};
  const { page, url, query } = source;
  const quote = String(source.quote ?? "");
  const picture = useQuery({
    queryKey: ["cited page", result.run, index],
    enabled: !!page && !!quote && /\.pdf$/i.test(nameOf(source)),
    staleTime: Infinity,
    async queryFn() {
      const pdf = await (await request(`runs/${result.run}/sources/${index}`)).bytes();
      return pdf.length > 0 ? (await import("./cited-page.ts")).drawCitedPage(pdf, Number(page), quote) : null;
    },
  });
  return (
    <Dialog title={nameOf(source)} subtitle={placeOf(source, t)} onClose={onClose}>
      {query && <pre className="rounded-lg bg-base-200 px-4 py-3 text-[13px] whitespace-pre-wrap">{String(query)}</pre>}
      {quote ? (
        <blockquote className="rounded-r-lg border-l-3 border-primary bg-primary/6 px-4 py-3 text-[15px] leading-relaxed whitespace-pre-wrap">
          {quote}
        </blockquote>
      ) : (
        !query && <p className="text-muted">{t.noQuote}</p>
      )}
      {url && (
        <p className="break-all">
          <ExternalLink href={String(url)}>{String(url)}</ExternalLink>
        </p>
      )}
      {picture.isLoading && <Loading />}
      {picture.data && <img src={picture.data} alt={placeOf(source, t)} className="w-full rounded-lg border" />}
    </Dialog>
  );
}
