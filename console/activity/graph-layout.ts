import type { Outline } from "../../src/server/console/api.ts";

export const NODE = { width: 136, height: 46 };
const GAP = { x: 44, y: 12 };
/** Room for an edge that loops around the right of the last column. */
const LOOP = 26;
const ARROW = 7;

export interface Point {
  x: number;
  y: number;
}

export interface Layout {
  places: Map<string, Point>;
  width: number;
  height: number;
}

/** A tree from left to right: each agent stands beside the caller that is nearest to the entry. */
export function layOut(names: readonly string[], edges: Outline["edges"]): Layout {
  const children = new Map<string, string[]>();
  const places = new Map<string, Point>();
  let rows = 0;

  function place(name: string, column: number): number {
    const below = (children.get(name) ?? []).map((child) => place(child, column + 1));
    const y = below.length > 0 ? (Math.min(...below) + Math.max(...below)) / 2 : rows++ * (NODE.height + GAP.y);
    places.set(name, { x: column * (NODE.width + GAP.x), y });
    return y;
  }

  for (const root of names) {
    if (children.has(root)) continue;
    const queue = [root];
    children.set(root, []);
    for (const name of queue) {
      for (const { from, to } of edges) {
        if (from !== name || children.has(to)) continue;
        children.set(to, []).get(name)?.push(to);
        queue.push(to);
      }
    }
    place(root, 0);
  }
  const right = Math.max(...[...places.values()].map(({ x }) => x));
  const loops = edges.some(({ from, to }) => places.get(from)?.x === right && places.get(to)?.x === right);
  return { places, width: right + NODE.width + (loops ? LOOP : 0), height: rows * (NODE.height + GAP.y) - GAP.y };
}

/** Two SVG paths. */
export interface Line {
  path: string;
  arrow: string;
}

export function lineBetween(from: Point, to: Point): Line {
  const forward = from.x < to.x;
  // Any other edge runs lower, clear of those that lead forward.
  const middle = NODE.height / 2 + (forward ? 0 : 10);
  const [y1, y2] = [from.y + middle, to.y + middle];
  const start = from.x > to.x ? from.x : from.x + NODE.width;
  const tip = forward ? to.x : to.x + NODE.width;
  const end = tip + (forward ? -ARROW : ARROW);
  const bend = from.x === to.x ? start + LOOP : (start + end) / 2;
  return {
    path: `M${start} ${y1}C${bend} ${y1} ${bend} ${y2} ${end} ${y2}`,
    arrow: `M${tip} ${y2}L${end} ${y2 - 4}v8z`,
  };
}
