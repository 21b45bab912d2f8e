import { type Api, isSigned, must, mustBeOneObject, signatureOf, toolOf, USAGE, within, written } from "./api.ts";

export const anthropic: Api = {
  name: "anthropic/claude-haiku-5-5",
  path: /^\/v1\/messages$/,
  read({ messages, tools = [], max_tokens, temperature }) {
    must(max_tokens, "max_tokens: Field required");
    must(temperature === undefined, "`temperature` is deprecated for this model.");
    for (const { input_schema } of tools) {
      mustBeOneObject(input_schema);
      for (const key of Object.keys(input_schema.properties ?? {}))
        must(/^[\w.-]{1,64}$/.test(key), "Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'");
      for (const { items, exclusiveMinimum, required = [], type } of within(input_schema)) {
        const isValid = !Array.isArray(items) && exclusiveMinimum !== true && Array.isArray(required) && type !== "any";
        must(isValid, "JSON schema is invalid. It must match JSON Schema draft 2020-12");
      }
    }
    for (const [index, { content }] of messages.entries()) {
      must(content.length > 0, "all messages must have non-empty content");
      const uses = content.filter((block: any) => block.type === "tool_use");
      const answered = messages[index + 1]?.content.slice(0, uses.length).map((block: any) => block.tool_use_id);
      for (const { id } of uses) {
        must(/^[\w-]+$/.test(id), "tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'");
        must(answered?.includes(id), "`tool_use` ids were found without `tool_result` blocks immediately after");
      }
    }
    const of = (type: string) =>
      messages.flatMap(({ content }: any) => content).filter((block: any) => block.type === type);
    for (const { text } of of("text")) must(text.trim(), "text content blocks must contain non-whitespace text");
    for (const { signature } of of("thinking"))
      must(isSigned("anthropic", signature), "Invalid `signature` in `thinking` block");
    for (const { source } of of("image"))
      must(
        source.data.startsWith("iVBOR") === (source.media_type === "image/png"),
        "Image does not match the provided media type",
      );
    must(
      new Set(of("tool_use").map(({ id }: any) => id)).size === of("tool_use").length,
      "`tool_use` ids must be unique",
    );
    return {
      tools: tools.map(toolOf),
      results: of("tool_result").map((block: any) => block.content),
      pictures: of("image").map((block: any) => block.source.data),
      signatures: of("thinking").map((block: any) => block.signature),
    };
  },
  events({ text, calls = [], stop }, number) {
    const blocks: object[][] = [
      [
        { type: "thinking", thinking: "" },
        { type: "thinking_delta", thinking: "Let me see." },
        { type: "signature_delta", signature: signatureOf("anthropic", number) },
      ],
      ...(text
        ? [
            [
              { type: "text", text: "" },
              { type: "text_delta", text },
            ],
          ]
        : []),
      ...calls.map(([name, input], index) => [
        { type: "tool_use", id: `toolu_${number}_${index}`, name, input: {} },
        { type: "input_json_delta", partial_json: written(input) },
      ]),
    ];
    const usage = { input_tokens: USAGE.input - USAGE.cached, cache_read_input_tokens: USAGE.cached };
    return [
      { type: "message_start", message: { id: `msg_${number}`, role: "assistant", usage } },
      ...blocks.flatMap(([content_block, ...deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      {
        type: "message_delta",
        delta: { stop_reason: stop ?? (calls.length > 0 ? "tool_use" : "end_turn") },
        usage: { output_tokens: USAGE.output },
      },
      { type: "message_stop" },
    ];
  },
};
