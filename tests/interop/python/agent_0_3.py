"""The agent of agent_1.py, on a2a-sdk 0.3."""

import asyncio
import socket

import grpc
import uvicorn
from a2a.grpc import a2a_pb2_grpc
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2ARESTFastAPIApplication, A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler, GrpcHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCard, Part, TaskState, TextPart
from a2a.utils import new_task
from starlette.applications import Starlette
from starlette.routing import Mount


def saying(text):
    return [Part(root=TextPart(text=text))]


class Echo(AgentExecutor):
    async def execute(self, context, queue):
        text, resumed = context.get_user_input(), context.current_task is not None
        if not resumed:
            await queue.enqueue_event(new_task(context.message))
        task = TaskUpdater(queue, context.task_id, context.context_id)
        if text == "ask":
            return await task.requires_input(task.new_agent_message(saying("Which city?")), final=True)
        await asyncio.sleep(0.02)
        await task.update_status(TaskState.working, task.new_agent_message(saying("Thinking")))
        if text == "hang":
            await asyncio.Event().wait()
        await task.add_artifact(saying("city: " if resumed else "echo: "), "out")
        await task.add_artifact(context.message.parts, "out", append=True)
        await task.complete()

    async def cancel(self, context, queue):
        print("canceled", flush=True)
        await TaskUpdater(queue, context.task_id, context.context_id).cancel()


def card(binding, address):
    modes = {"default_input_modes": ["text"], "default_output_modes": ["text"]}
    facts = {"name": "python", "description": "Echoes", "version": "1", "skills": [], "capabilities": {"streaming": True}}
    return AgentCard(url=address, preferred_transport=binding, **facts, **modes)


async def main():
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    handler = DefaultRequestHandler(Echo(), InMemoryTaskStore())
    rpc = grpc.aio.server()
    grpc_card = card("GRPC", f"127.0.0.1:{rpc.add_insecure_port('127.0.0.1:0')}")
    a2a_pb2_grpc.add_A2AServiceServicer_to_server(GrpcHandler(grpc_card, handler), rpc)
    apps = {
        # The card leaves out the last slash, so Starlette redirects every request first.
        "JSONRPC": A2AStarletteApplication(card("JSONRPC", f"{url}/JSONRPC"), handler),
        "HTTP+JSON": A2ARESTFastAPIApplication(card("HTTP+JSON", f"{url}/HTTP+JSON"), handler),
        "GRPC": A2AStarletteApplication(grpc_card, handler),
    }
    routes = [Mount(f"/{binding}", app.build()) for binding, app in apps.items()]
    await rpc.start()
    print(url, flush=True)
    await uvicorn.Server(uvicorn.Config(Starlette(routes=routes), log_level="error")).serve([listener])


asyncio.run(main())
