import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { Scroll } from "./scroll.tsx";

interface Props<Item> {
  label: string;
  items: readonly Item[];
  /** A guess at a row's height. Each is measured once it is shown. */
  rowPx: number;
  /** Keeps the last row in view as rows are added, until the person scrolls up. */
  follow?: boolean;
  onNearEnd?: (() => void) | undefined;
  children(item: Item): ReactNode;
}

const SPARE_ROWS = 12;

/** Scrolling renders the list in every frame, and a row only when it comes into view. */
const Row = memo(({ item, render }: { item: never; render(item: never): ReactNode }) => render(item));

/** Renders only the rows in view, so that its cost does not grow with the list. */
export function VirtualList<Item extends { key: string }>(props: Props<Item>): ReactNode {
  const { label, items, rowPx, follow, onNearEnd, children } = props;
  const box = useRef<HTMLDivElement>(null);
  const scroll = useRef({ top: 0, atEnd: true });
  // The last rows arrive together with the news that no more will.
  const [followed] = useState(follow);
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => box.current,
    getItemKey: useCallback((index: number) => items[index]?.key ?? index, [items]),
    estimateSize: () => rowPx,
    overscan: SPARE_ROWS,
    useFlushSync: false,
  });
  const rows = list.getVirtualItems();
  const height = list.getTotalSize();
  const nearEnd = rows.at(-1)?.index === items.length - 1;

  useEffect(() => {
    if (nearEnd) onNearEnd?.();
  }, [nearEnd, onNearEnd]);
  useEffect(() => {
    if (followed && scroll.current.atEnd) box.current?.scrollTo({ top: height });
  }, [followed, height]);

  return (
    <Scroll
      ref={box}
      className="grow px-2 pb-2"
      onScroll={({ currentTarget: { scrollTop: top, scrollHeight, clientHeight } }) => {
        const stayed = scroll.current.atEnd && top >= scroll.current.top;
        scroll.current = { top, atEnd: stayed || scrollHeight - top - clientHeight < rowPx };
      }}
    >
      <ol aria-label={label} className="relative" style={{ height }}>
        {rows.map(({ key, index, start }) => (
          <li
            key={key}
            ref={list.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            className="absolute inset-x-0"
            style={{ top: start }}
          >
            <Row item={items[index] as never} render={children} />
          </li>
        ))}
      </ol>
    </Scroll>
  );
}
