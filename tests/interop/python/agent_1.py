"""An agent on a2a-sdk 1.x that echoes, asks, or works until it is canceled. It prints its address, and each cancel."""

import asyncio
import socket

import grpc
import uvicorn
from a2a.helpers import new_task_from_user_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler, GrpcHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCard, AgentInterface, Part, TaskState, a2a_pb2_grpc
from starlette.applications import Starlette

FACTS = {
    "name": "python",
    "description": "Echoes",
    "version": "1",
    "default_input_modes": ["*/*"],
    "default_output_modes": ["*/*"],
    "skills": [{"id": "echo", "name": "Echo", "description": "Echoes", "tags": ["echo"]}],
}


class Echo(AgentExecutor):
    async def execute(self, context, queue):
        text, resumed = context.get_user_input(), context.current_task is not None
        if not resumed:
            await queue.enqueue_event(new_task_from_user_message(context.message))
        task = TaskUpdater(queue, context.task_id, context.context_id)
        if text == "ask":
            return await task.requires_input(task.new_agent_message([Part(text="Which city?")]))
        await asyncio.sleep(0.02)
        await task.update_status(TaskState.TASK_STATE_WORKING, task.new_agent_message([Part(text="Thinking")]))
        if text == "hang":
            await asyncio.Event().wait()
        await task.add_artifact([Part(text="city: " if resumed else "echo: ")], "out")
        await task.add_artifact(list(context.message.parts), "out", append=True)
        await task.complete()

    async def cancel(self, context, queue):
        print("canceled", flush=True)
        await TaskUpdater(queue, context.task_id, context.context_id).cancel()


async def main():
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    rpc = grpc.aio.server()
    grpc_port = rpc.add_insecure_port("127.0.0.1:0")
    addresses = {"JSONRPC": f"{url}/", "HTTP+JSON": f"{url}/rest", "GRPC": f"127.0.0.1:{grpc_port}"}
    routes = []
    for binding, address in addresses.items():
        interface = AgentInterface(url=address, protocol_binding=binding, protocol_version="1.0")
        card = AgentCard(supported_interfaces=[interface], capabilities={"streaming": True}, **FACTS)
        routes += create_agent_card_routes(card, card_url=f"/{binding}/.well-known/agent-card.json")
    handler = DefaultRequestHandler(Echo(), InMemoryTaskStore(), card)
    routes += create_jsonrpc_routes(handler, "/") + create_rest_routes(handler, path_prefix="/rest")
    a2a_pb2_grpc.add_A2AServiceServicer_to_server(GrpcHandler(handler), rpc)
    await rpc.start()
    print(url, flush=True)
    await uvicorn.Server(uvicorn.Config(Starlette(routes=routes), log_level="error")).serve([listener])


asyncio.run(main())
