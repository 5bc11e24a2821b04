"""What users and scripts ask of the daemon, besides reporting events: say, replay, brief."""

import os

from msgspec.structs import replace

from narrator import switch
from narrator.daemon import drafts
from narrator.daemon.configuration import Configuration
from narrator.daemon.ledger import Ledger
from narrator.daemon.pipeline import Pipeline
from narrator.daemon.spoken import checked, language_of, voice_for
from narrator.errors import NarratorError
from narrator.events import Briefing, Voice
from narrator.policy import digest, quiet, wording
from narrator.policy.digest import Digest
from narrator.policy.queue import Entry
from narrator.policy.sessions import Session
from narrator.summary.offline.fit import fit
from narrator.text.redact import redact

MAX_WAITING_REQUESTS = 50
FIRST_BRIEF_COVERS_S = 12 * 3600


class Requests:
    def __init__(self, ledger: Ledger, configuration: Configuration, pipeline: Pipeline) -> None:
        self._ledger, self._configuration, self._pipeline = ledger, configuration, pipeline

    def say(self, text: str, voice: Voice | None = None, recorded: bool = True, shared: bool = False) -> Entry:
        text = checked(text)
        briefing = Briefing(
            id=os.urandom(8).hex(),
            time=self._ledger.clock(),
            agent="",
            session="",
            project="",
            event="say",
            summary=drafts.shortened(text) if recorded else "",
            outcome="answer",
            needs_user=False,
            by="verbatim",
        )
        recorded = recorded and switch.is_on()
        return self._queue(Entry(briefing, requested=True, recorded=recorded, text=text, voice=voice, shared=shared))

    def replay(self, briefing: Briefing | None) -> Entry:
        if not briefing:
            return self.say("There is nothing to replay.", recorded=False)
        # Whoever asks for it again wants the words, whatever clip stood in for them.
        voice = voice_for(self._configuration.settings, briefing.agent, briefing.project)
        again = replace(briefing, event="say", reason="")
        text = briefing.summary
        others = [
            (each.project, each.agent, each.host) for each in self._ledger.sessions if each.session != briefing.session
        ]
        if briefing.agent and (others or briefing.host):
            text = f"{wording.name(wording.who(briefing), others)}. {text}"
        return self._queue(Entry(again, requested=True, recorded=False, text=text, voice=voice))

    def replay_to_room(self, briefing: Briefing, voice: Voice) -> Entry:
        """The conductor names and words it as it did the first time, so its audio comes from the cache."""
        again = replace(briefing, event="say", reason="")
        return self._queue(Entry(again, requested=True, recorded=False, voice=voice, shared=True))

    def offline_digest(self, since: float) -> Digest:
        def counts(each: Briefing | Session) -> bool:
            return not quiet.muted_by_name(each.agent, each.project, self._configuration.settings)

        self._ledger.tidy()
        recent = filter(counts, self._ledger.history.latest_of_each_session(since))
        sessions = filter(counts, self._ledger.sessions)
        return digest.compose(recent, sessions, self._ledger.clock(), fit)

    async def digest(self, since_s: float | None) -> Digest:
        """Since the last one, unless told otherwise."""
        history, now = self._ledger.history, self._ledger.clock()
        last = history.notes("brief", float).get("last", now - FIRST_BRIEF_COVERS_S)
        made = self.offline_digest(last if since_s is None else now - since_s)
        history.note("brief", "last", now)
        if not switch.is_on() or not (made.waiting or made.failed or made.finished):
            return made
        language = language_of(voice_for(self._configuration.settings))
        summary, by = await self._pipeline.summarizer.digest(made.summary, language, digest.MAX_WORDS)
        return replace(made, summary=redact(summary), by=by)

    def _queue(self, entry: Entry) -> Entry:
        if sum(each.requested for each in self._ledger.queue.entries) >= MAX_WAITING_REQUESTS:
            raise NarratorError(f"{MAX_WAITING_REQUESTS} requests are already waiting; try again later")
        self._ledger.add(entry)
        return entry
