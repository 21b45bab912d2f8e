import * as z from "zod";
import { type ModelSettings, PROVIDER_KEYS, splitModelName } from "../../core/model/providers.ts";
import { filePath, httpUrl, oneOrMany } from "../../core/schema/values.ts";
import { readersOption } from "../permissions/options.ts";

export const PROVIDED = /^(openai|google|ollama)\/./;

const HELP =
  "Expected openai/NAME, google/NAME, ollama/NAME, a hub name such as Xenova/all-MiniLM-L6-v2, or a folder such as ./model";

const modelName = z.string().regex(/^(?!anthropic\/)(.+[\\/].+|\/.+)$/, HELP);

export const keys = {
  folder: filePath.optional().describe("The documents that clients may ask about"),
  readers: readersOption,
  ocr: oneOrMany(
    z.string().regex(/^[a-z]{3}(_[a-z]+)*$/, "Expected Tesseract's name of a language, such as eng or kor"),
  )
    .optional()
    .describe("The languages in which to recognise the text of scans and pictures"),
  instruction: z.string().optional().describe("Added to what the model is told about writing answers"),
  embeddings: z
    .union([
      modelName.transform((name): ModelSettings => ({ name })),
      z
        .strictObject({
          name: modelName.describe(
            "`openai/NAME`, `google/NAME`, `ollama/NAME`, a hub name such as Xenova/all-MiniLM-L6-v2, or a folder",
          ),
          url: httpUrl.optional().describe("Another address than the provider's own"),
          key: z.string().optional().describe("Its API key; by default, the provider's usual variable"),
        })
        .refine(({ name, url, key }) => PROVIDED.test(name) || !(url || key), "A local model takes no `url` or `key`"),
    ])
    .optional()
    .describe("Also searches by meaning, with this embedding model"),
};

export type Options = z.output<z.ZodObject<typeof keys>>;

/** A provider's usual key goes only to the provider's own address. */
export function keyVariables({ embeddings }: Options): readonly string[] {
  if (!embeddings || !PROVIDED.test(embeddings.name) || embeddings.url || embeddings.key) return [];
  return PROVIDER_KEYS[splitModelName(embeddings.name).provider];
}
