import { Download } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Draft } from "../activity/notes.ts";
import { useText } from "../language/text.ts";
import { Choice } from "../ui/choice.tsx";
import { ExternalLink } from "../ui/external-link.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { Scroll } from "../ui/scroll.tsx";
import { Changes } from "./changes.tsx";
import { Code } from "./code.tsx";
import { type Delivered, save } from "./delivered.ts";
import { Markdown } from "./markdown.tsx";

type View = "code" | "preview" | "changes";

const MAX_SHOWN_BYTES = 1_000_000;

function textIn({ bytes, url }: Delivered): string | undefined {
  return url || bytes.length > MAX_SHOWN_BYTES || bytes.includes(0) ? undefined : new TextDecoder().decode(bytes);
}

/** The rounds of the last review that saw this file, under its own name or the end of its delivered one. */
function roundsOf({ name }: Delivered, drafts: readonly Draft[]): { round: number; text: string }[] {
  const nameIn = ({ files }: Draft): string | undefined =>
    files.has(name) ? name : [...files.keys()].find((known) => name.endsWith(`/${known}`));
  const last = drafts.findLast(nameIn);
  const known = (last && nameIn(last)) ?? name;
  return drafts
    .filter(({ task }) => task === last?.task)
    .map(({ round, files }) => ({ round, text: files.get(known) ?? "" }));
}

export function FileView({ file, drafts }: { file: Delivered; drafts: readonly Draft[] }): ReactNode {
  const t = useText();
  const text = useMemo(() => textIn(file), [file]);
  const rounds = useMemo(() => roundsOf(file, drafts), [file, drafts]);
  const extension = /\.(\w+)$/.exec(file.path)?.[1]?.toLowerCase() ?? "";
  const previewable = ["md", "html", "htm", "svg"].includes(extension);
  const views: View[] = ["code"];
  if (previewable) views.unshift("preview");
  if (rounds.length > 1) views.push("changes");
  const [view, setView] = useState<View>(previewable ? "preview" : "code");
  return (
    <>
      <div className="flex h-9 items-center gap-1 border-b pr-1 pl-3">
        <span className="grow truncate font-mono text-xs">{file.path}</span>
        {text !== undefined && views.length > 1 && (
          <Choice options={views} labels={t.views} value={view} onChange={setView} />
        )}
        {!file.url && (
          <IconButton
            icon={Download}
            label={t.download(file.path)}
            onClick={() => save(file.path.replace(/.*\//, ""), file.bytes)}
          />
        )}
      </div>
      {text === undefined && (
        <p className="p-4 text-muted">
          {file.url ? <ExternalLink href={file.url}>{file.url}</ExternalLink> : t.notShown}
        </p>
      )}
      {text !== undefined && view === "code" && <Code text={text} language={extension} className="max-h-80" />}
      {text !== undefined && view === "preview" && (
        <Preview text={text} title={file.path} markdown={extension === "md"} />
      )}
      {view === "changes" && <Changes rounds={rounds} />}
    </>
  );
}

/** An empty `sandbox` gives the page no script and no origin, and it inherits the policy that lets it load nothing. */
function Preview({ text, title, markdown }: { text: string; title: string; markdown: boolean }): ReactNode {
  if (!markdown) return <iframe sandbox="" srcDoc={text} title={title} className="block h-112 w-full bg-white" />;
  return (
    <Scroll className="max-h-112 p-4">
      <Markdown text={text} />
    </Scroll>
  );
}
