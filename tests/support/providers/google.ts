import { type Api, isSigned, must, signatureOf, toolOf, USAGE, within } from "./api.ts";

const GEMINI_KEYWORDS =
  /^(type|format|description|nullable|enum|properties|required|items|anyOf|(min|max)(imum|Length|Items))$/;

export const google: Api = {
  name: "google/gemini-3.8-flash",
  path: /^\/v1beta\/models\/[\w.-]+:streamGenerateContent$/,
  read({ contents, tools = [], generationConfig }) {
    const declarations = tools.flatMap((tool: any) => tool.functionDeclarations);
    must(
      !(tools.length && generationConfig.responseMimeType),
      "Function calling with a response mime type is unsupported",
    );
    for (const schema of declarations.flatMap(({ parameters }: any) => (parameters ? within(parameters) : []))) {
      for (const key of Object.keys(schema))
        must(GEMINI_KEYWORDS.test(key), `Unknown name "${key}": Cannot find field.`);
      must(typeof schema.type === "string" || schema.anyOf, "schema didn't specify the schema type field");
      must(!schema.anyOf || !schema.type, "When using any_of, it must be the only field set");
      must(schema.type !== "array" || schema.items, "items: missing field");
      must(!schema.enum || schema.type === "string", "enum: only allowed for STRING type");
      must(!schema.format || /^(enum|date-time)$/.test(schema.format), "only 'enum' and 'date-time' are supported");
      for (const name of schema.required ?? []) must(schema.properties?.[name], "required: property is not defined");
    }
    const namesIn = (turn: any, kind: string) =>
      (turn?.parts ?? []).flatMap((part: any) => part[kind]?.name ?? []).join();
    for (const [index, turn] of contents.entries()) {
      must(turn.parts.length > 0, "contents.parts must not be empty");
      const first = turn.parts.find((part: any) => part.functionCall);
      if (!first) continue;
      const isValid =
        isSigned("google", first.thoughtSignature) || first.thoughtSignature === "skip_thought_signature_validator";
      must(isValid, "Function call is missing a thought_signature in functionCall parts.");
      must(
        namesIn(turn, "functionCall") === namesIn(contents[index + 1], "functionResponse"),
        "The number of function response parts must equal the number of function call parts of the function call turn.",
      );
    }
    const parts = contents.flatMap((turn: any) => turn.parts);
    return {
      tools: declarations.map(toolOf),
      results: parts.flatMap((part: any) => part.functionResponse?.response.content ?? []),
      pictures: parts.flatMap((part: any) => part.inlineData?.data ?? []),
      signatures: parts.map((part: any) => part.thoughtSignature).filter((found: unknown) => isSigned("google", found)),
    };
  },
  events({ text, calls = [], stop = "STOP" }, number) {
    // Gemini keeps a broken call back, and says so in its reason.
    const isBroken = calls.some(([, input]) => typeof input === "string");
    const called = calls.map(([name, args], index) => ({
      functionCall: { name, args },
      thoughtSignature: index === 0 ? signatureOf("google", number) : undefined,
    }));
    const parts = [...(text ? [{ text }] : []), ...(isBroken ? [] : called)];
    const usageMetadata = {
      promptTokenCount: USAGE.input,
      cachedContentTokenCount: USAGE.cached,
      candidatesTokenCount: 10,
      thoughtsTokenCount: USAGE.output - 10,
    };
    return [
      {
        candidates: [{ content: { role: "model", parts }, finishReason: isBroken ? "MALFORMED_FUNCTION_CALL" : stop }],
        usageMetadata,
      },
    ];
  },
};
