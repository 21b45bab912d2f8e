/** Keeps each text's vector by itself, since texts are not batched alike from one run to the next. */

import { join } from "node:path";
import * as z from "zod";
import { derivedId } from "../../core/ids.ts";
import type { Tape } from "../../core/model/providers.ts";
import { excerpt } from "../../core/text/excerpt.ts";
import type { Embedder } from "../embedder.ts";
import { notRecorded } from "./missing.ts";
import { Shelf } from "./shelf.ts";

const kept = z.object({ vector: z.base64().optional(), tokens: z.number() });

export function tapedEmbedder(embedder: Embedder, { mode, dir }: Tape): Embedder {
  const shelf = new Shelf(join(dir, "embeddings"), kept);
  const { id, model } = embedder;
  return {
    id,
    model,
    async embed(texts, kind, signal) {
      const nameOf = (text: string): string => derivedId(id, kind, text).slice(0, 16);
      if (mode === "record") {
        const made = await embedder.embed(texts, kind, signal);
        for (const [index, text] of texts.entries()) {
          const numbers = made.vectors[index];
          const vector = numbers && Buffer.from(Float32Array.from(numbers).buffer).toString("base64");
          shelf.set(nameOf(text), { vector, tokens: (made.tokens ?? 0) / texts.length });
        }
        return made;
      }
      const found = texts.map((text) => {
        const one = shelf.get(nameOf(text));
        if (one) return one;
        throw notRecorded("model_not_recorded", `The embedding of "${excerpt(text, 80)}"`, "");
      });
      return {
        vectors: found.map(({ vector }) =>
          vector ? new Float32Array(Uint8Array.from(Buffer.from(vector, "base64")).buffer) : undefined,
        ),
        tokens: Math.round(found.reduce((sum, { tokens }) => sum + tokens, 0)),
      };
    },
  };
}
