"""The people in an open room. All that they hear, see or ask for passes through here."""

import asyncio
import functools
import socket
from collections import deque
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from narrator import switch
from narrator.daemon.parts import Parts
from narrator.daemon.renderer import Take
from narrator.daemon.room import folders, views
from narrator.daemon.spoken import voice_for
from narrator.events import AgentEvent, Briefing, Voice
from narrator.policy import digest, quiet, wording
from narrator.policy.queue import Entry
from narrator.policy.sessions import Session, key_of
from narrator.room import limits
from narrator.room.feed import Feed
from narrator.room.limits import Rate, Refusal
from narrator.room.recording import Recording
from narrator.room.rewording import reword
from narrator.room.sharing import MAX_MEMBERS, NOTE_KEY, NOTE_TOPIC, Room
from narrator.speech import engines
from narrator.speech.synthesizer import Samples
from narrator.summary.offline.fit import fit

KEPT_RECORDINGS = 8


class RoomAudience:
    def __init__(self, room: Room, parts: Parts) -> None:
        self.room, self._parts, self._ledger = room, parts, parts.ledger
        self.feed = Feed(self._describe)
        self._recordings: deque[Recording] = deque(maxlen=KEPT_RECORDINGS)
        self._unshown: dict[str, object] | None = None  # The caption whose sound has yet to start
        self._asks = Rate(limits.ASKS_PER_MINUTE, "replays and digests")
        self._asked: list[Entry] = []
        self._worded = functools.lru_cache(2 * MAX_MEMBERS)(_worded)

    def save(self) -> None:
        self._ledger.history.note(NOTE_TOPIC, NOTE_KEY, self.room)

    def dismiss(self) -> None:
        """What this room asked for must not be said to the next one."""
        for entry in self._asked:
            self._ledger.close(entry, "expired", "the room closed")
        for entry in self._ledger.queue.entries:
            entry.shared = False
        self.feed.close()

    # What is shared

    def observe(self, event: AgentEvent) -> None:
        key = key_of(event)
        if not (session := self._ledger.sessions.by_key.get(key)):
            return
        was_member = key in self.room.members
        if not folders.is_shared(self.room, session, event):
            self.room.members.pop(key, None)
        elif event.time >= self.room.opened_at and session.host:
            self.room.admit(key, self.room.opened_at)
        elif event.time >= max(self.room.opened_at, session.last_seen):  # One that comes late must not reach back
            self.room.admit(key, event.time)
        if was_member != (key in self.room.members):
            self.save()

    def shares(self, briefing: Briefing) -> bool:
        if briefing.event == "nudge":  # It repeats the session's last briefing, which may be older than the room
            session = self._ledger.sessions.by_key.get(key_of(briefing))
            return bool(session and session.latest and self.shares(session.latest))
        if briefing.host:  # Its time is an estimate, and it may arrive after its session has ended
            return briefing.time >= self.room.opened_at and self.room.covers(briefing.project, host=briefing.host)
        return self.room.has_seen(key_of(briefing), briefing.time)

    def present(self, briefing: Briefing) -> Briefing:
        return self._worded(briefing)

    def remember(self, briefing: Briefing) -> None:
        self.room.remember(self.present(briefing))
        self.save()
        self.feed.changed()

    # What is being said

    def begin(self, briefing: Briefing, take: Take) -> Callable[[Samples], None]:
        recording = Recording()
        self._recordings.append(recording)
        self._unshown = views.caption(recording.id, briefing, take, f"/v1/audio/{recording.id}")
        loop = asyncio.get_running_loop()

        def record(samples: Samples) -> None:
            if not recording.is_finished:
                recording.add(samples)
                self._show_caption()

        def hand_over(samples: Samples) -> None:
            loop.call_soon_threadsafe(record, samples)

        return hand_over

    def end(self, whole: bool) -> None:
        recording = self._recordings[-1]
        recording.finish()
        if whole:
            self._show_caption()  # Even if nothing could be rendered
        if not self._unshown:
            self.feed.publish("end", {"id": recording.id, "whole": whole})

    def _show_caption(self) -> None:
        """With the first sound, and not before: an engine may take seconds to start."""
        if self._unshown:
            self.feed.publish("caption", self._unshown)
            self._unshown = None

    # What the link may ask for

    def recording(self, recording_id: str) -> Recording | None:
        return next((each for each in self._recordings if each.id == recording_id), None)

    def replay(self, alias: str) -> None:
        self._take_turn()
        briefing = next((each for each in self._recent() if self.room.alias(each.id) == alias), None)
        if not briefing:
            raise Refusal(404, "that is not among the room's recent briefings")
        self._asked.append(self._parts.requests.replay_to_room(briefing, self._free_voice(briefing)))

    def brief(self) -> str:
        """Of all that has happened since the room opened, so that it also serves whoever came late."""
        self._take_turn()
        self._ledger.tidy()
        ends = self._ledger.history.latest_of_each_session(self.room.opened_at)
        latest = [self.present(each) for each in ends if self.shares(each) and not self._is_muted(each)]
        sessions = [session for _, session in self._sessions()]
        summary = digest.compose(latest, sessions, self._ledger.clock(), fit, with_agent=True).summary
        self._asked.append(self._parts.requests.say(summary, self._free_voice(), recorded=False, shared=True))
        return summary

    def _take_turn(self) -> None:
        require_narration()
        self._asked = [entry for entry in self._asked if entry in self._ledger.queue.entries]
        if any(entry not in self._ledger.speaking for entry in self._asked):
            raise Refusal(429, "another request from the room is waiting its turn", retry_after_s=5)
        self._asks.spend()

    def _free_voice(self, briefing: Briefing | None = None) -> Voice:
        """A speech server may charge for what it says, and a link cannot spend money."""
        settings = self._parts.configuration.settings
        agent, project = (briefing.agent, briefing.project) if briefing else ("", "")
        if settings.speech.engine != "openai":
            return voice_for(settings, agent, project)
        engine = "system" if engines.needs_download(engines.settings_for(settings.speech, "kokoro")) else "kokoro"
        return Voice(engine=engine, name=engines.voice_for(engine, "", agent), speed=settings.speed)

    # What the page shows

    def _describe(self) -> dict[str, object]:
        projects = self.room.projects
        return {
            "on": switch.is_on(),
            "room": {
                "projects": list(dict.fromkeys(each.name for each in projects)) if projects else None,
                "closes_at": self.room.closes_at,
            },
            "sessions": views.cards(self._sessions(), self._ledger.clock()),
            "recent": [views.row(self.room.alias(each.id), each) for each in self._recent()],
        }

    def _sessions(self) -> Iterator[tuple[str, Session]]:
        """Copies, with nothing in them from before the room shared them."""
        for key, shared_since in self.room.members.items():
            if (session := self._ledger.sessions.by_key.get(key)) and not self._is_muted(session):
                latest = self.present(session.latest) if session.latest and self.shares(session.latest) else None
                state = session.state if session.since >= shared_since or session.state == "working" else "idle"
                since = max(session.since, shared_since)
                yield self.room.alias(key), replace(session, host="", latest=latest, state=state, since=since)

    def _recent(self) -> list[Briefing]:
        return [each for each in self.room.recent if not self._is_muted(each)]

    def _is_muted(self, source: Briefing | Session) -> bool:
        return bool(quiet.muted_by_name(source.agent, source.project, self._parts.configuration.settings))


def require_narration() -> None:
    if not switch.is_on():
        raise Refusal(409, "narration is off")


def _worded(briefing: Briefing) -> Briefing:
    name, words = "", briefing.summary
    if briefing.event == "nudge":  # It opens with its own name, which may look like a host
        words = words.removeprefix(wording.name(wording.who(briefing), (), with_agent=True))
        name = wording.name((briefing.project, briefing.agent, ""), (), with_agent=True)
    return replace(briefing, host="", summary=name + reword(words, (briefing.host, socket.gethostname())))
