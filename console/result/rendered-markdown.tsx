import { memo, type ReactNode, useMemo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import gfm from "remark-gfm";
import type { Source } from "../../src/core/agent/content.ts";
import { withSectionsFenced } from "../../src/core/text/file-sections.ts";
import { masked, withQuotesMasked } from "../../src/core/text/quotations.ts";
import { useText } from "../language/text.ts";
import { ExternalLink } from "../ui/external-link.tsx";
import { Scroll } from "../ui/scroll.tsx";
import { citations, unmasking } from "./citations.ts";
import { Code } from "./code.tsx";

export interface MarkdownProps {
  text: string;
  sources?: readonly Source[];
  onCite?(index: number): void;
}

/** Raw HTML stays text, and an image becomes a link, since loading it would tell its host what was read. */
const ELEMENTS: Components = {
  h1: "h3",
  h2: "h3",
  h3: "h4",
  h4: "h5",
  h6: "h5",
  a: ({ href, children }) => <ExternalLink href={href}>{children}</ExternalLink>,
  img: function Image({ src, alt }) {
    return <ExternalLink href={src}>[{[useText().image, alt].filter(Boolean).join(": ")}]</ExternalLink>;
  },
  input: ({ checked }) => (checked ? "☑" : "☐"),
  table: ({ children }) => (
    <Scroll className="table-frame">
      <table>{children}</table>
    </Scroll>
  ),
  pre({ node }) {
    const code = node?.children[0];
    if (code?.type !== "element") return null;
    const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
    return <Code text={text} language={String(code.properties.className).replace("language-", "")} />;
  },
};

/** A line of a block quotation, but for a citation at its end. */
const QUOTED_LINE = /(?<=^> ).*?(?=(?: \[[\d, ]{1,20}\])?$)/gm;

/** What was quoted, and the files that were written out, are not the answer's own words, and so are not Markdown. */
function withLiterals(text: string, sources: readonly Source[]): string {
  return withSectionsFenced(withQuotesMasked(text, sources)).replace(QUOTED_LINE, masked);
}

export default memo(function Rendered({ text, sources = [], onCite }: MarkdownProps): ReactNode {
  const t = useText();
  const components = useMemo(
    (): Components => ({
      ...ELEMENTS,
      cite: ({ children }) => (
        <button
          type="button"
          aria-label={t.source(Number(children))}
          onClick={() => onCite?.(Number(children) - 1)}
          className="citation mx-px -translate-y-px hover:bg-primary/25"
        >
          {children}
        </button>
      ),
    }),
    [t, onCite],
  );
  // One tilde is how Korean writes a range, as in 3~5일, and strikes nothing out.
  return (
    <ReactMarkdown
      remarkPlugins={[[gfm, { singleTilde: false }], [citations, sources.length], unmasking]}
      components={components}
    >
      {withLiterals(text, sources)}
    </ReactMarkdown>
  );
});
