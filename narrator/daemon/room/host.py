"""Opens and closes the room, and keeps the HTTP API on for as long as it is wanted."""

import asyncio
import logging

from narrator.daemon.parts import Parts
from narrator.daemon.renderer import Take
from narrator.daemon.room import folders
from narrator.daemon.room.audience import RoomAudience
from narrator.daemon.room.owner import Owner
from narrator.daemon.room.ports import Port
from narrator.daemon.server import Request, Server
from narrator.errors import NarratorError
from narrator.events import AgentEvent, Briefing
from narrator.policy.queue import Entry
from narrator.room import tokens
from narrator.room.sharing import NOTE_KEY, NOTE_TOPIC, Address, Room

log = logging.getLogger(__name__)


class Open(Request, frozen=True, kw_only=True):
    projects: list[str] | None  # None for all of them
    cwd: str
    port: int | None = None
    lan: bool = False


class RoomHost:
    def __init__(self, parts: Parts, server: Server) -> None:
        self._parts = parts
        self._audience: RoomAudience | None = None
        self._owner = Owner(parts, lambda: self._audience)
        self._owner_token = ""
        self._ports: dict[Address, Port] = {}
        self._port_problem = ""
        self._closing: asyncio.TimerHandle | None = None
        server.handle("room.open", Open, self.open_room)
        server.handle("room.close", Request, lambda _: self.close_room())
        server.handle("room.token", Request, lambda _: self._follow_token())
        parts.pipeline.on_event.append(self._observe)
        parts.pipeline.on_briefing.append(self._remember)
        parts.conductor.on_speech.append(self._show_owner)
        parts.ledger.on_change.append(self._changed)
        parts.configuration.on_change += [self._listen, self._changed]
        parts.problem_sources.append(self._problem)
        # At once, or the conductor would say what the room was holding back.
        stored = parts.ledger.history.notes(NOTE_TOPIC, Room).get(NOTE_KEY)
        if stored and parts.ledger.clock() < stored.closes_at:
            self._audience = parts.conductor.audience = RoomAudience(stored, parts)
        elif stored:
            parts.ledger.history.forget(NOTE_TOPIC, [NOTE_KEY])

    async def start(self) -> None:
        self._plan_closing()
        self._listen()

    def close(self) -> None:
        """The daemon is stopping. The room stays open for the next one, and its pages reconnect."""
        while self._ports:
            self._ports.popitem()[1].close()

    def open_room(self, request: Open) -> dict[str, object]:
        parts = self._parts
        if parts.configuration.is_remote:
            raise NarratorError("this machine has no voice, since remote.socket is set; open the room at the desk")
        self._close_if_due()
        projects = None if request.projects is None else folders.chosen(request.projects)
        old = self._audience.room if self._audience else None
        port = parts.configuration.settings.room.port if request.port is None else request.port
        if old and not request.port:  # Unless told otherwise, the room stays where it is
            port = old.address.port
        address = Address(port, request.lan)
        if old and (old.projects, old.address) == (projects, address):
            self._bind(address)  # It may have been in use when this daemon started
            self._listen()
            return self._answer(old, replaced=False)
        named = folders.folders_named(projects or [], parts.ledger.sessions, request.cwd)
        room = Room(projects=projects, address=self._bind(address), opened_at=parts.ledger.clock(), folders=named)
        self._seat(RoomAudience(room, parts))
        log.info("a room opened on port %d", room.address.port)
        return self._answer(room, replaced=bool(old))

    def close_room(self) -> bool:
        """False if none was open."""
        if not self._audience:
            return False
        self._seat(None)
        log.info("the room closed")
        return True

    def link_for(self, token: str) -> RoomAudience | None:
        self._close_if_due()
        return self._audience if self._audience and tokens.matches(token, self._audience.room.token) else None

    def owner_for(self, token: str) -> Owner | None:
        self._follow_token()
        return self._owner if tokens.matches(token, self._owner_token) else None

    def _follow_token(self) -> None:
        """A stream that was opened with the old token ends with it."""
        if (token := tokens.stored()) != self._owner_token:
            self._owner_token = token
            self._owner.renew_feed()

    def _answer(self, room: Room, replaced: bool) -> dict[str, object]:
        return {**room.describe(), "token": room.token, "replaced": replaced}

    def _seat(self, audience: RoomAudience | None) -> None:
        old, self._audience = self._audience, audience
        self._parts.conductor.audience = audience
        if old:
            old.dismiss()
        if audience:
            audience.save()
        else:
            self._parts.ledger.history.forget(NOTE_TOPIC, [NOTE_KEY])
        self._plan_closing()
        self._listen()
        self._parts.ledger.changed()

    def _plan_closing(self) -> None:
        if self._closing:
            self._closing.cancel()
        if self._audience:
            remaining_s = self._audience.room.closes_at - self._parts.ledger.clock()
            self._closing = asyncio.get_running_loop().call_later(remaining_s, self.close_room)

    def _close_if_due(self) -> None:
        """The timer does not run while the machine sleeps."""
        if self._audience and self._parts.ledger.clock() >= self._audience.room.closes_at:
            self.close_room()

    def _bind(self, address: Address) -> Address:
        """Take the room's port, from the API or the last room if need be. On failure, all stays as it was."""
        if address in self._ports:
            return address
        for taken in [each for each in self._ports if each.port == address.port]:
            self._ports.pop(taken).close()
        try:
            port = Port(address, self, self._parts.tasks)
        except NarratorError as error:
            self._listen()
            raise NarratorError(f"{error}; choose another with --port") from None
        self._ports[port.address] = port
        return port.address

    def _listen(self) -> None:
        """Have open the ports that the room and the settings call for, and no others."""
        configuration, wanted = self._parts.configuration, {}
        if configuration.settings.room.keep_api_on and not configuration.is_remote:
            wanted[configuration.settings.room.port] = Address(configuration.settings.room.port)
        if self._audience:
            wanted[self._audience.room.address.port] = self._audience.room.address
        for address in self._ports.keys() - wanted.values():
            self._ports.pop(address).close()
        self._port_problem = ""
        for address in wanted.values() - self._ports.keys():
            try:
                self._ports[address] = Port(address, self, self._parts.tasks)
            except NarratorError as error:
                self._port_problem = f"the HTTP API is off, since {error}; free it, or change room.port"
                log.warning("%s", self._port_problem)

    def _problem(self) -> str:
        return self._port_problem or next((port.problem for port in self._ports.values() if port.problem), "")

    def _observe(self, event: AgentEvent, _: str) -> None:
        self._close_if_due()
        if self._audience:
            self._audience.observe(event)

    def _remember(self, entry: Entry) -> None:
        if self._audience and entry.is_news and self._audience.shares(entry.briefing):
            self._audience.remember(entry.briefing)

    def _show_owner(self, briefing: Briefing, take: Take) -> None:
        if self._ports:
            self._owner.show(briefing, take)

    def _changed(self) -> None:
        self._owner.feed.changed()
        if self._audience:
            self._audience.feed.changed()
            asyncio.get_running_loop().call_soon(self._close_if_due)  # Not now: the ledger is in mid-change
