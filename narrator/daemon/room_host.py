"""The open room, if there is one."""

from narrator.daemon.parts import Parts
from narrator.daemon.server import Server


class RoomHost:
    def __init__(self, parts: Parts, server: Server) -> None:
        self._parts, self._server = parts, server

    async def start(self) -> None:
        pass

    def close(self) -> None:
        pass
