"""A remote machine and a desk in one process, each with its own home and clock, joined by the real socket."""

import os
from pathlib import Path
from unittest.mock import patch

from narrator import switch
from narrator.daemon.remote.arrivals import Arrivals
from narrator.daemon.remote.forwarder import Forwarder
from narrator.relay import desk
from tests.daemon.desk import Desk


class Side(Desk):
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        super().__init__()

    def at_home(self):
        return patch.dict(os.environ, NARRATOR_HOME=str(self.folder))

    def restart(self):
        with self.at_home():
            if hasattr(self, "parts"):
                self.parts.ledger.history.close()
            super().restart()
            self.arrivals, self.forwarder = Arrivals(self.parts), Forwarder(self.parts)

    def do(self, action):
        with self.at_home():
            return super().do(action)

    def hear(self):
        with self.at_home():
            return super().hear()

    def configure(self, toml):
        (self.folder / "config.toml").write_text(toml)
        self.do(self.parts.catch_up_with_files)

    def turn(self, on):
        with self.at_home():
            switch.turn(on)
            os.utime(switch.path(), (self.now, self.now))
        self.now += 0.01
        self.do(self.parts.catch_up_with_files)

    def states(self):
        return [session.state for session in self.parts.ledger.sessions]

    def problem(self):
        self.do(self.forwarder.check)
        return " ".join(self.parts.problems())


class Pair:
    def __init__(self, home):
        self.desk, self.remote = Side(home / "desk"), Side(home / "remote")
        with self.desk.at_home():
            self.socket = Path(desk.socket_path())
        self.settings = f"[remote]\nsocket = '{self.socket}'\nhost = 'devbox'\n"
        self.remote.configure(self.settings)
        self.received = []
        self._listener = desk.Listener(self._prepare, self._take)
        self.connect()

    def _prepare(self):
        with self.desk.at_home():
            return self.desk.arrivals.prepare()

    def _take(self, message):
        self.received.append(message)
        with self.desk.at_home():
            return self.desk.arrivals.from_remote(message)

    def connect(self):
        async def start():
            with self.desk.at_home():
                await self._listener.start()

        self.remote.do(start)

    def disconnect(self):
        with self.desk.at_home():
            self._listener.close()

    def deliver(self):
        return self.remote.do(self.remote.forwarder.deliver)

    def heard(self):
        assert self.deliver()
        return self.desk.hear()

    def pass_time(self, seconds):
        self.desk.now += seconds
        self.remote.now += seconds

    def close(self):
        self.disconnect()
        self.remote.close()
        self.desk.close()
