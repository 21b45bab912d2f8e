/** Servers differ in how many texts they take at once, and how long, and say so only by refusing. */

type Vector = number[] | undefined;

/** One request. Undefined if the server works, and refuses these texts. */
export type Send = (texts: string[]) => Promise<number[][] | undefined>;

/** Every model takes a text this short, so its length is not why it is refused. */
const SHORT_CHARS = 200;

function halves<T>(items: T[]): T[][] {
  const middle = Math.ceil(items.length / 2);
  return [items.slice(0, middle), items.slice(middle)];
}

function mean([first, second]: Vector[]): Vector {
  return first && second ? first.map((value, at) => (value + (second[at] ?? 0)) / 2) : (first ?? second);
}

/** What is refused is sent again in halves, and the limits that this shows hold for later requests. */
export function withinLimits(): (texts: string[], send: Send) => Promise<Vector[]> {
  let maxTexts = 100;
  let refusedBytes = Number.POSITIVE_INFINITY;
  let refusals = 0;

  /** A text that is too long stands for the mean of its halves, so that its end counts too. */
  async function inHalves(text: string, send: Send): Promise<Vector> {
    const pieces = halves([...text]).map((letters) => letters.join(""));
    return mean(await embed(pieces, send));
  }

  async function batch(texts: string[], send: Send): Promise<Vector[]> {
    const vectors = await send(texts);
    if (vectors) return vectors;
    const before = ++refusals;
    const [text = "", ...others] = texts;
    if (others.length === 0) {
      const vector = text.length > SHORT_CHARS ? await inHalves(text, send) : undefined;
      if (vector && refusals === before) refusedBytes = Math.min(refusedBytes, Buffer.byteLength(text));
      return [vector];
    }
    const found: Vector[] = [];
    for (const half of halves(texts)) found.push(...(await embed(half, send)));
    // Each text was taken, so it was their number.
    if (refusals === before) maxTexts = Math.min(maxTexts, Math.ceil(texts.length / 2));
    return found;
  }

  async function embed(texts: string[], send: Send): Promise<Vector[]> {
    const found: Vector[] = [];
    while (found.length < texts.length) {
      const next = texts.slice(found.length, found.length + maxTexts);
      const long = next.findIndex((text) => Buffer.byteLength(text) >= refusedBytes);
      if (long === 0) found.push(await inHalves(next[0] ?? "", send));
      else found.push(...(await batch(long < 0 ? next : next.slice(0, long), send)));
    }
    return found;
  }

  return embed;
}
