"""The calls of client_1.py, with a2a-sdk 0.3."""

import asyncio
import base64
import json
import sys
import uuid

from a2a.client import ClientConfig, ClientFactory
from a2a.types import (
    FilePart,
    FileWithBytes,
    Message,
    TaskArtifactUpdateEvent,
    TaskIdParams,
    TaskQueryParams,
    TaskState,
    TextPart,
)

BYTES = base64.b64encode(bytes([0, 255, 251, 239, 190])).decode()
FILE = FilePart(file=FileWithBytes(bytes=BYTES, name="보고서.bin", mime_type="application/x-test"))


async def send(client, text, *files, task=None):
    ids = {"task_id": task.id, "context_id": task.context_id} if task else {}
    message = Message(message_id=str(uuid.uuid4()), role="user", parts=[TextPart(text=text), *files], **ids)
    return [(task, update and update.model_copy(deep=True)) async for task, update in client.send_message(message)]


async def converse(binding):
    plain, streaming, polling = [
        await ClientFactory.connect(sys.argv[1], ClientConfig(supported_transports=[binding], **options))
        for options in ({"streaming": False}, {}, {"streaming": False, "polling": True})
    ]
    [(sent, _)] = await send(plain, "안녕", FILE)
    text, file = (part.root for part in sent.artifacts[0].parts)
    chunks = [update for _, update in await send(streaming, "hi") if isinstance(update, TaskArtifactUpdateEvent)]
    [(asked, _)] = await send(plain, "ask")
    await send(streaming, "Busan", task=asked)
    answered = await plain.get_task(TaskQueryParams(id=asked.id))
    [(hanging, _)] = await send(polling, "hang")
    canceled = await plain.cancel_task(TaskIdParams(id=hanging.id))
    return {
        "sent": text.text,
        "file": [file.file.name, file.file.mime_type, base64.b64decode(file.file.bytes).hex()],
        "streamed": "".join(part.root.text for chunk in chunks for part in chunk.artifact.parts),
        "question": asked.status.message.parts[0].root.text,
        "answered": answered.artifacts[0].parts[0].root.text,
        "canceled": canceled.status.state == TaskState.canceled,
    }


async def main():
    print(json.dumps({binding: await converse(binding) for binding in sys.argv[2:]}))


asyncio.run(main())
