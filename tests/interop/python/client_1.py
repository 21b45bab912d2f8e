"""Calls the agent at the given address with a2a-sdk 1.x, and prints what came back over each binding as JSON."""

import asyncio
import json
import sys
import uuid

import grpc
from a2a.client import ClientConfig, create_client
from a2a.types import CancelTaskRequest, GetTaskRequest, Message, Part, Role, SendMessageRequest, TaskState

FILE = Part(raw=bytes([0, 255, 251, 239, 190]), filename="보고서.bin", media_type="application/x-test")


async def send(client, text, *files, task=None, **configuration):
    ids = {"task_id": task.id, "context_id": task.context_id} if task else {}
    message = Message(message_id=str(uuid.uuid4()), role=Role.ROLE_USER, parts=[Part(text=text), *files], **ids)
    return [event async for event in client.send_message(SendMessageRequest(message=message, configuration=configuration))]


async def converse(binding):
    options = {"supported_protocol_bindings": [binding], "grpc_channel_factory": grpc.aio.insecure_channel}
    plain, streaming = [await create_client(sys.argv[1], ClientConfig(streaming=on, **options)) for on in (False, True)]
    [sent] = await send(plain, "안녕", FILE)
    text, file = sent.task.artifacts[0].parts
    events = await send(streaming, "hi")
    [asked] = await send(plain, "ask")
    await send(streaming, "Busan", task=asked.task)
    answered = await plain.get_task(GetTaskRequest(id=asked.task.id))
    [hanging] = await send(plain, "hang", return_immediately=True)
    canceled = await plain.cancel_task(CancelTaskRequest(id=hanging.task.id))
    return {
        "sent": text.text,
        "file": [file.filename, file.media_type, file.raw.hex()],
        "streamed": "".join(part.text for event in events for part in event.artifact_update.artifact.parts),
        "question": asked.task.status.message.parts[0].text,
        "answered": answered.artifacts[0].parts[0].text,
        "canceled": canceled.status.state == TaskState.TASK_STATE_CANCELED,
    }


async def main():
    print(json.dumps({binding: await converse(binding) for binding in sys.argv[2:]}))


asyncio.run(main())
