"""The official MCP and OpenAI clients at an agent's doors. Prints what each was told."""

import asyncio
import json
import sys

import httpx2
import openai
from mcp import Client, types
from mcp.client.streamable_http import streamable_http_client

URL, TOKEN, QUESTION = sys.argv[1:]


async def over_mcp(mode):
    async def approve(_context, _params):
        return types.ElicitResult(action="accept", content={"approve": True})

    async with httpx2.AsyncClient(headers={"authorization": f"Bearer {TOKEN}"}) as http:
        transport = streamable_http_client(f"{URL}/mcp", http_client=http)
        async with Client(transport, mode=mode, elicitation_callback=approve) as client:
            cited = await client.call_tool("ask", {"text": QUESTION})
            recalled = await client.call_tool("ask", {"text": "recall", "continue": cited.structured_content["continue"]})
            refunded = await client.call_tool("ask", {"text": "refund 1"})
            failed = await client.call_tool("ask", {"text": "fail"})
    return [result.content[0].text for result in (cited, recalled, refunded)] + [failed.is_error and failed.content[0].text]


def over_openai(stream):
    completions = openai.OpenAI(base_url=f"{URL}/v1", api_key=TOKEN).chat.completions

    def chat(*texts):
        messages = []
        for text in texts:
            messages.append({"role": "user", "content": text})
            answer = completions.create(model="desk", messages=messages, stream=stream)
            said = "".join(chunk.choices[0].delta.content or "" for chunk in answer) if stream else answer.choices[0].message.content
            messages.append({"role": "assistant", "content": said})
        return [message["content"] for message in messages[1::2]]

    told = chat(QUESTION, "recall") + chat("refund 1", "yes")[1:]
    try:
        chat("fail")
    except openai.APIError as error:
        told.append(error.message)
    return told


print(json.dumps([asyncio.run(over_mcp("auto")), asyncio.run(over_mcp("legacy")), over_openai(False), over_openai(True)]))
