import { lazy, type ReactNode, Suspense, useDeferredValue } from "react";
import { OrElse } from "../ui/or-else.tsx";
import type { MarkdownProps } from "./rendered-markdown.tsx";

const Rendered = lazy(() => import("./rendered-markdown.tsx"));

/** Parsing a longer text would stall the page. */
const MAX_CHARS = 200_000;

/** Markdown that is nested thousands deep overflows the parser's stack, and is then shown as it was written. */
export function Markdown(props: MarkdownProps): ReactNode {
  const text = useDeferredValue(props.text);
  const plain = <div className="whitespace-pre-wrap">{text}</div>;
  return (
    <article className="prose">
      <OrElse instead={plain}>
        <Suspense fallback={plain}>{text.length > MAX_CHARS ? plain : <Rendered {...props} text={text} />}</Suspense>
      </OrElse>
    </article>
  );
}
