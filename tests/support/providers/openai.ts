import {
  type Api,
  afterComma,
  isSigned,
  must,
  mustBeOneObject,
  mustFitOpenAi,
  signatureOf,
  toolOf,
  USAGE,
  written,
} from "./api.ts";

export const openai: Api = {
  name: "openai/gpt-6-luna",
  path: /^\/v1\/responses$/,
  read({ input, tools = [], temperature, max_output_tokens = 16, store = true, include = [], text }) {
    must(temperature === undefined, "Unsupported parameter: 'temperature' is not supported with this model.");
    must(max_output_tokens >= 16, "Invalid 'max_output_tokens': integer below minimum value.");
    must(store || include.includes("reasoning.encrypted_content"), "The reasoning could not be sent back.");
    if (text?.format?.schema) mustBeOneObject(text.format.schema);
    if (text?.format?.strict)
      must(text.format.schema.additionalProperties === false, "Invalid schema for response_format");
    for (const tool of tools) mustFitOpenAi(tool.parameters);
    const of = (type: string) => input.filter((item: any) => item.type === type);
    for (const item of of("reasoning"))
      must(isSigned("openai", item.encrypted_content), "The encrypted content could not be verified.");
    for (const { call_id, id } of of("function_call")) {
      must(call_id.length <= 64, "Invalid 'call_id': string too long.");
      must(
        of("function_call_output").some((output: any) => output.call_id === call_id),
        `No tool output found for function call ${call_id}.`,
      );
      const needed = id?.replace(/^fc_(\d+).*/, "rs_$1");
      must(
        !id || of("reasoning").some((item: any) => item.id === needed),
        `Item '${id}' was provided without its required item.`,
      );
    }
    const parts = input.flatMap((item: any) => (Array.isArray(item.content) ? item.content : []));
    return {
      tools: tools.map(toolOf),
      results: of("function_call_output").map((item: any) => item.output),
      pictures: parts.flatMap((part: any) => (part.image_url ? afterComma(part.image_url) : [])),
      signatures: of("reasoning").map((item: any) => item.encrypted_content),
    };
  },
  events({ text, calls = [], stop }, number) {
    const items: any[] = [
      { type: "reasoning", id: `rs_${number}`, summary: [], encrypted_content: signatureOf("openai", number) },
      ...(text ? [{ type: "message", id: `msg_${number}`, role: "assistant" }] : []),
      ...calls.map(([name, input], index) => {
        const ids = { id: `fc_${number}_${index}`, call_id: `call_${number}_${index}` };
        return { type: "function_call", ...ids, name, arguments: written(input), status: "completed" };
      }),
    ];
    const usage = {
      input_tokens: USAGE.input,
      input_tokens_details: { cached_tokens: USAGE.cached },
      output_tokens: USAGE.output,
    };
    return [
      { type: "response.created", response: { id: `resp_${number}`, created_at: 1, model: "gpt-6-luna" } },
      ...items.flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item },
        ...(item.type === "message"
          ? [{ type: "response.output_text.delta", item_id: item.id, output_index, delta: text }]
          : []),
        { type: "response.output_item.done", output_index, item },
      ]),
      {
        type: stop ? "response.incomplete" : "response.completed",
        response: { usage, incomplete_details: stop ? { reason: stop } : null },
      },
    ];
  },
};
