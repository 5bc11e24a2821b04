"""The TCP ports of the room and the HTTP API."""

import asyncio
import errno
import gc
import logging
import resource
import socket
from typing import TYPE_CHECKING

from narrator.daemon.tasks import Tasks
from narrator.errors import NarratorError
from narrator.room.service import Service
from narrator.room.sharing import Address

if TYPE_CHECKING:
    from narrator.room.connections import Connections

_FAREWELL_S = 1  # For the last event to reach the listeners
_DESCRIPTORS = 1024  # macOS starts a process with 256
log = logging.getLogger(__name__)


class Port:
    """Listens at once. Whoever connects before the web framework has loaded waits a moment for the answer."""

    def __init__(self, address: Address, service: Service, tasks: Tasks) -> None:
        try:
            self._socket = socket.create_server(("0.0.0.0" if address.lan else "127.0.0.1", address.port))
        except OSError as error:
            cause = {errno.EADDRINUSE: "is in use", errno.EACCES: "needs privileges"}.get(error.errno or 0)
            raise NarratorError(f"port {address.port} {cause or f'cannot be opened ({error.strerror})'}") from None
        self.address = Address(self._socket.getsockname()[1], address.lan)
        self.problem = ""
        self._connections: Connections | None = None
        self._server: asyncio.Server | None = None
        self._starting = tasks.start(self._serve(service))

    def close(self) -> None:
        self._starting.cancel()
        (self._server or self._socket).close()
        if self._connections:
            asyncio.get_running_loop().call_later(_FAREWELL_S, self._connections.drop_all)

    async def _serve(self, service: Service) -> None:
        try:
            self._connections = await asyncio.to_thread(_load, service, self.address.lan)
        except Exception as error:
            log.exception("the HTTP API did not load")
            self.problem = f"the HTTP API did not load ({type(error).__name__}); reinstall agent-narrator"
            self._socket.close()
            return
        gc.freeze()  # A full collection over the loaded libraries would be long enough to hear
        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(self._connections.accept, sock=self._socket, start_serving=False)
        await self._server.start_serving()


def _load(service: Service, lan: bool) -> "Connections":
    from narrator.room.connections import Connections

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _DESCRIPTORS:
        resource.setrlimit(resource.RLIMIT_NOFILE, (_DESCRIPTORS if hard < 0 else min(hard, _DESCRIPTORS), hard))
    return Connections(service, lan)
