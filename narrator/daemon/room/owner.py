"""The HTTP API for whoever holds the speaking token, with or without a room."""

import os
import socket
from collections.abc import Callable

from narrator import switch
from narrator.daemon import spoken
from narrator.daemon.drafts import plain_name
from narrator.daemon.parts import Parts
from narrator.daemon.renderer import Take
from narrator.daemon.requests import MAX_WAITING_REQUESTS
from narrator.daemon.room import views
from narrator.daemon.room.audience import RoomAudience, require_narration
from narrator.daemon.room.folders import ANNOUNCEMENTS
from narrator.events import AgentEvent, Briefing
from narrator.room import limits
from narrator.room.feed import Feed
from narrator.room.limits import Rate, Refusal
from narrator.room.rewording import reword
from narrator.room.service import Speech
from narrator.room.sharing import MAX_RECENT

MAX_PROJECT_CHARS = 1000


class Owner:
    def __init__(self, parts: Parts, audience: Callable[[], RoomAudience | None]) -> None:
        self._parts, self._audience = parts, audience
        self._speeches = Rate(limits.SPEECHES_PER_MINUTE, "requests to speak")
        self.feed = Feed(self._describe)

    def renew_feed(self) -> None:
        self.feed.close()
        self.feed = Feed(self._describe)

    def show(self, briefing: Briefing, take: Take) -> None:
        self.feed.publish("caption", views.caption(briefing.id, briefing, take, audio=None))

    def speak(self, speech: Speech) -> str:
        self._speeches.spend()
        self._parts.catch_up_with_files()
        require_narration()
        if not speech.text.strip():
            raise Refusal(400, "there is no text to say")
        return self._report(speech) if speech.summarize else self._say(speech)

    def _say(self, speech: Speech) -> str:
        if speech.project:
            raise Refusal(400, 'news of a project needs "summarize": true, which leaves a short text as it is')
        if len(speech.text) > spoken.MAX_SAY_CHARS:
            raise Refusal(413, f'the text is over {spoken.MAX_SAY_CHARS:,} characters; shorten it, or set "summarize"')
        if sum(each.requested for each in self._parts.ledger.queue.entries) >= MAX_WAITING_REQUESTS:
            raise Refusal(429, f"{MAX_WAITING_REQUESTS} requests are waiting to be said", retry_after_s=10)
        if not (audience := self._audience()):
            return self._parts.requests.say(speech.text).briefing.id
        words = reword(spoken.checked(speech.text), [socket.gethostname()])
        briefing = self._parts.requests.say(words, shared=True).briefing
        audience.remember(briefing)
        return briefing.id

    def _report(self, speech: Speech) -> str:
        project, agent = speech.project.strip(), plain_name(speech.source)
        if len(project) > MAX_PROJECT_CHARS or not project.isprintable() or not agent:
            raise Refusal(400, "source must be a name, and project a name or an absolute path")
        is_folder = os.path.isabs(project)
        event_id = os.urandom(8).hex()
        event = AgentEvent(
            agent=agent,
            session=ANNOUNCEMENTS + project,
            kind="turn_end",
            time=self._parts.ledger.clock(),
            cwd=project if is_folder else "",
            text=speech.text,
            turn=event_id,  # The same words posted twice are two pieces of news
        )
        self._parts.pipeline.accept(event_id, event, project="" if is_folder else plain_name(project))
        return event_id

    def _describe(self) -> dict[str, object]:
        ledger, audience = self._parts.ledger, self._audience()
        recent = ledger.history.recent(MAX_RECENT)
        return {
            "on": switch.is_on(),
            "room": audience and audience.room.describe(),
            "sessions": views.cards(ledger.sessions.by_key.items(), ledger.clock()),
            "recent": [views.row(each.id, each) | {"fate": each.fate, "reason": each.reason} for each in recent],
        }
