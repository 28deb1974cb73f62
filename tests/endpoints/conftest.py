import asyncio
from types import SimpleNamespace

import pytest

from harness.agent import open_session
from harness.config import EndpointConfig
from harness.endpoints import Endpoint, EndpointError, LoopMonitor


@pytest.fixture
def ask(serve):
    """Take one turn from a loopback server that gives these answers. `history` is what the next turn would send."""

    def one_turn(*answers, api="openai-chat", **settings):
        server = serve(*answers)
        config = EndpointConfig(**{"api": api, "model": "m", "base_url": server.url, "max_retries": 0, **settings})
        return asyncio.run(converse(config, server))

    return one_turn


async def converse(config, server):
    endpoint = Endpoint(config, config.read_secrets("test"), LoopMonitor())
    session, reply, error = open_session(endpoint), None, None
    session.conversation.add_user("Go.")
    before = len(session.conversation.history)
    try:
        reply = await session.complete(60)
        session.conversation.add_results([(call, "result", False) for call in reply.calls])
    except EndpointError as failure:
        error = failure
    finally:
        await endpoint.close()
    return SimpleNamespace(
        reply=reply,
        turn=reply and reply.turn,
        calls=reply and [(call.name, call.arguments) for call in reply.calls],
        error=error,
        attempts=session.failed_attempts,
        history=session.conversation.history[before:],
        server=server,
        request=server.requests[0] if server.requests else None,
    )
