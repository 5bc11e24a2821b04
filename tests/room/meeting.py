"""The daemon's real parts and its real HTTP server, on a fake clock, with a performer that makes a fixed sound."""

import asyncio

import numpy as np

from narrator.daemon.room.host import Open, RoomHost
from narrator.daemon.server import Server
from narrator.room import tokens
from tests.daemon.desk import Desk
from tests.room.visiting import Visitor
from tests.support.machine import eventually

SOUND = np.sin(np.arange(2400, dtype=np.float32) / 8) / 2


class Guest(Visitor):
    """Runs the daemon's loop for as long as each request takes."""

    def __init__(self, meeting, port, token):
        super().__init__(port, token)
        self._meeting = meeting

    def request(self, *arguments, **options):
        return self._meeting.beside(lambda: Visitor.request(self, *arguments, **options))

    def listen(self, **headers):
        return self._meeting.beside(lambda: Visitor.listen(self, **headers))


class Meeting(Desk):
    host = None
    sound = SOUND

    def __init__(self):
        super().__init__()
        perform = self.listener.perform

        async def perform_with_sound(take, lead_in_s):
            if take.on_samples:
                take.on_samples(self.sound)
            await perform(take, lead_in_s)

        self.listener.perform = perform_with_sound

    def restart(self):
        self._stop_serving()
        super().restart()
        self.host = RoomHost(self.parts, Server(self.parts.tasks, lambda: None, lambda _: None))
        self.do(self.host.start)

    def close(self):
        self._stop_serving()
        super().close()

    def opening(self, *projects, everything=False, port=0, cwd="/"):
        chosen = None if everything else [str(each) for each in projects or ["/shop"]]
        return Open(op="room.open", version=1, projects=chosen, cwd=str(cwd), port=port)

    def open(self, *projects, **options):
        opened = self.do(lambda: self.host.open_room(self.opening(*projects, **options)))
        return Guest(self, opened["port"], opened["token"])

    def close_room(self):
        return self.do(self.host.close_room)

    def script(self, port):
        return Guest(self, port, tokens.issue())

    def beside(self, blocking):
        return self.do(lambda: asyncio.to_thread(blocking))

    def until(self, check):
        return self.beside(lambda: eventually(check))

    def _stop_serving(self):
        if self.host:
            ports = list(self.host._ports.values())
            self.do(self.host.close)
            for port in ports:  # As the end of the process would
                self.do(port._connections.drop_all)
