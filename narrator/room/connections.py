"""uvicorn's HTTP on the daemon's own event loop.

uvicorn's Server is left out: it takes over the signals, and wakes ten times a second.
"""

import asyncio
import importlib
import logging

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

from narrator.room import api, limits
from narrator.room.service import Service


class _Connection(H11Protocol):
    """Silent and stalled clients are dropped, or they would use up the descriptors that hooks and speech need."""

    _patience: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_request()
        if len(self.connections) > limits.MAX_CONNECTIONS:
            transport.abort()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._await_request()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._stalled = self.loop.call_later(limits.STALLED_AFTER_S, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._stalled.cancel()

    def _await_request(self) -> None:
        def drop_unless_busy() -> None:
            if (not self.cycle or self.cycle.response_complete) and not self.flow.write_paused:
                self.transport.abort()

        if self._patience:
            self._patience.cancel()
        self._patience = self.loop.call_later(limits.REQUEST_WITHIN_S, drop_unless_busy)


class Connections:
    """Slow to make, so make it on another thread."""

    def __init__(self, service: Service, lan: bool) -> None:
        logging.getLogger("uvicorn").setLevel(logging.CRITICAL + 1)  # Its lines quote URLs, and so tokens
        importlib.import_module("anyio._backends._asyncio")  # Or the first stream would import it on the loop
        self._state = ServerState()
        self._config = uvicorn.Config(
            api.build(service, lan), http=_Connection, ws="none", lifespan="off", log_config=None, proxy_headers=False
        )
        self._config.load()

    def accept(self) -> asyncio.Protocol:
        return _Connection(self._config, self._state, {})

    def drop_all(self) -> None:
        for connection in list(self._state.connections):
            connection.transport.abort()
