import { Component, lazy, type ReactNode, Suspense, useDeferredValue } from "react";
import type { MarkdownProps } from "./rendered-markdown.tsx";

const Rendered = lazy(() => import("./rendered-markdown.tsx"));

/** Parsing a longer text would stall the page. */
const MAX_CHARS = 200_000;

/** Markdown that is nested thousands deep overflows the parser's stack, and is then shown as it was written. */
class OrPlain extends Component<{ text: string; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    const { text, children } = this.props;
    const plain = <p className="whitespace-pre-wrap">{text}</p>;
    return this.state.failed || text.length > MAX_CHARS ? plain : <Suspense fallback={plain}>{children}</Suspense>;
  }
}

export function Markdown(props: MarkdownProps): ReactNode {
  const text = useDeferredValue(props.text);
  return (
    <article className="prose">
      <OrPlain text={text}>
        <Rendered {...props} text={text} />
      </OrPlain>
    </article>
  );
}
