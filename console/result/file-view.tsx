import { Download } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useText } from "../language/text.ts";
import { Choice } from "../ui/choice.tsx";
import { ExternalLink } from "../ui/external-link.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { Scroll } from "../ui/scroll.tsx";
import { Code } from "./code.tsx";
import { type Delivered, save, textIn } from "./delivered.ts";
import { Markdown } from "./markdown.tsx";

const VIEWS = ["preview", "code"] as const;

export function FileView({ file }: { file: Delivered }): ReactNode {
  const t = useText();
  const text = useMemo(() => textIn(file), [file]);
  const extension = /\.(\w+)$/.exec(file.path)?.[1]?.toLowerCase() ?? "";
  const previewable = ["md", "html", "htm", "svg"].includes(extension);
  const [view, setView] = useState<(typeof VIEWS)[number]>(previewable ? "preview" : "code");
  return (
    <>
      <div className="flex h-9 items-center gap-1 border-b pr-1 pl-3">
        <span className="grow truncate font-mono text-xs">{file.path}</span>
        {text !== undefined && previewable && (
          <Choice options={VIEWS} labels={t.views} value={view} onChange={setView} />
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
