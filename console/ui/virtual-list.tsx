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
/** A scroll this soon after a key, a wheel or a touch is the person's. */
const GESTURE_MS = 1000;

/** Scrolling renders the list in every frame, and a row only when it comes into view. */
const Row = memo(({ item, render }: { item: never; render(item: never): ReactNode }) => render(item));

/** Renders only the rows in view, so that its cost does not grow with the list. */
export function VirtualList<Item extends { key: string }>(props: Props<Item>): ReactNode {
  const { label, items, rowPx, follow, onNearEnd, children } = props;
  const box = useRef<HTMLDivElement>(null);
  const scroll = useRef({ top: 0, height: 0, atEnd: true });
  const touchedAt = useRef(-Infinity);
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
  // Making up for a row that is shorter than was guessed would look like the person scrolling up.
  const keepsToEnd = followed && scroll.current.atEnd;
  list.shouldAdjustScrollPositionOnItemSizeChange = keepsToEnd ? () => false : undefined;
  const touch = (): void => {
    touchedAt.current = performance.now();
  };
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
      {...{ onWheel: touch, onKeyDown: touch, onPointerDown: touch, onTouchMove: touch }}
      onScroll={({ currentTarget: { scrollTop: top, scrollHeight, clientHeight } }) => {
        const isReflow = scrollHeight !== scroll.current.height && performance.now() - touchedAt.current > GESTURE_MS;
        const stayed = scroll.current.atEnd && (top >= scroll.current.top || isReflow);
        scroll.current = { top, height: scrollHeight, atEnd: stayed || scrollHeight - top - clientHeight < rowPx };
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
