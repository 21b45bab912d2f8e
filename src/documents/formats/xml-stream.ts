import { Parser } from "htmlparser2";

/** Elements are given by their local names, since a writer chooses its own prefixes. */
export interface XmlHandler {
  open?(name: string, attributes: Record<string, string>): void;
  text?(text: string): void;
  close?(name: string): void;
}

const CHUNK_BYTES = 2 ** 16;

const local = (name: string): string => name.slice(name.indexOf(":") + 1);

/** Parses without building a tree, and pauses after each chunk so that the caller can pass on what it has. */
export function* xmlChunks(bytes: Uint8Array, { open, text, close }: XmlHandler): Generator<void> {
  const parser = new Parser(
    {
      onopentag: (name, attributes) => open?.(local(name), attributes),
      ontext: (data) => text?.(data),
      onclosetag: (name) => close?.(local(name)),
    },
    { xmlMode: true },
  );
  const decoder = new TextDecoder();
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    parser.write(decoder.decode(bytes.subarray(at, at + CHUNK_BYTES), { stream: true }));
    yield;
  }
}

export function parseXml(bytes: Uint8Array, handler: XmlHandler): void {
  for (const _ of xmlChunks(bytes, handler));
}

/** The attributes of each element of that name. */
export function elementsOf(bytes: Uint8Array, wanted: string): Record<string, string>[] {
  const found: Record<string, string>[] = [];
  parseXml(bytes, { open: (name, attributes) => name === wanted && found.push(attributes) });
  return found;
}
