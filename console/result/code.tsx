import { type ReactNode, useEffect, useState } from "react";
import type { ThemedToken } from "shiki/core";

const MAX_HIGHLIGHTED_CHARS = 50_000;

interface Props {
  text: string;
  /** A language's name, or a file's extension. */
  language: string;
  className?: string;
}

/** Plain at once, and in colour when the highlighter has loaded. */
export function Code({ text, language, className = "" }: Props): ReactNode {
  const [coloured, setColoured] = useState<{ text: string; lines: ThemedToken[][] | undefined }>();
  useEffect(() => {
    if (text.length > MAX_HIGHLIGHTED_CHARS) return;
    let wanted = true;
    import("./highlight.ts")
      .then(({ highlight }) => (wanted ? highlight(text.trimEnd(), language) : undefined))
      .catch(() => undefined)
      .then((lines) => wanted && setColoured({ text, lines }));
    return () => {
      wanted = false;
    };
  }, [text, language]);
  const lines = coloured?.text === text ? coloured.lines : undefined;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and must do so by keyboard too
    <pre tabIndex={0} className={`code ${className}`}>
      {lines?.flatMap((tokens) => [
        ...tokens.map(({ offset, color, content }) => (
          <span key={offset} style={{ color }}>
            {content}
          </span>
        )),
        "\n",
      ]) ?? text.trimEnd()}
    </pre>
  );
}

export function JsonCode({ value }: { value: unknown }): ReactNode {
  const text = JSON.stringify(value, undefined, 2);
  return <Code text={text} language="json" className="h-max rounded-lg border whitespace-pre-wrap" />;
}
