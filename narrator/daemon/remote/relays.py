"""Links to other machines."""

import logging

from narrator.daemon.parts import Parts
from narrator.daemon.remote.arrivals import Arrivals
from narrator.daemon.remote.forwarder import Forwarder
from narrator.daemon.remote.team import Team
from narrator.relay import desk

log = logging.getLogger(__name__)


class Relays:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        arrivals = Arrivals(parts)
        self._listener = desk.Listener(arrivals.prepare, arrivals.from_remote)
        self._forwarder = Forwarder(parts)
        self._team = Team(parts, arrivals)

    async def start(self) -> None:
        self._parts.tasks.start(self._forwarder.run())
        self._team.start()
        try:
            await self._listener.start()
        except OSError as error:
            problem = f"other machines cannot be heard, since their socket cannot be made: {error}"
            log.warning("%s", problem)
            self._parts.problem_sources.append(lambda: problem)

    def close(self) -> None:
        self._listener.close()
