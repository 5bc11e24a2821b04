"""Takes in what other machines report. None of it is trusted: it is bounded, redacted again and put on this clock."""

from msgspec.structs import replace

from narrator import switch
from narrator.daemon import drafts
from narrator.daemon.parts import Parts
from narrator.daemon.remote.outbox import alias
from narrator.daemon.spoken import voice_for
from narrator.errors import NarratorError
from narrator.events import AgentEvent, Briefing, EventKind
from narrator.policy import quiet
from narrator.policy.queue import LATE_AFTER_S, Entry
from narrator.policy.sessions import Session, Sessions, key_of
from narrator.relay.desk import Receipt
from narrator.relay.messages import AboutSession, Activity, AnyMessage, Message, News, Say, Switched
from narrator.summary.offline.fit import fit
from narrator.text.redact import redact

_REMEMBERED_IDS = 5000
_TEAM = "team-"  # Opens the name of a teammate's session, which keeps it apart from the user's own


def is_teammates(source: Briefing | Session) -> bool:
    return bool(source.host) and source.session.startswith(_TEAM)


class Arrivals:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._ledger, self._pipeline = parts, parts.ledger, parts.pipeline
        seen = parts.ledger.history.notes("arrived", float)
        self._seen = dict.fromkeys(sorted(seen, key=seen.__getitem__))

    def prepare(self) -> bool:
        """Whether narration is on."""
        self._parts.catch_up_with_files()
        if self._parts.configuration.is_remote:
            raise NarratorError("that machine has no voice either, since it has remote.socket set")
        return switch.is_on()

    def from_remote(self, message: AnyMessage) -> Receipt:
        """A message whose receipt was lost comes again, and must then do nothing."""
        if message.id in self._seen or self._ledger.history.get(message.id):
            return Receipt()
        if not self._is_wanted(message):
            return Receipt("muted", "narration was off at the desk")
        if isinstance(message, Say) and message.age_s > LATE_AFTER_S:
            return Receipt("expired", "its moment passed")
        match message:
            case Activity():
                self._take_activity(message)
            case News():
                self._take_news(message, self._event(message, message.event))
            case Say():
                self._say(message)
            case Switched():
                self._forget_host(_host(message))
        self._remember(message.id)
        return Receipt()

    def from_team(self, news: News) -> None:
        """The history tells duplicates, and this machine's own briefings, by their ids."""
        if not self.prepare():
            return
        event = self._event(news, news.event, _TEAM)
        session = self._ledger.sessions.by_key.get(key_of(event))
        if news.answered:
            if session and session.latest and session.latest.id == news.id:
                self._pipeline.observe(replace(event, kind="interrupt"), session.project)
        elif self._is_wanted(news) and not self._ledger.history.get(news.id):
            self._take_news(news, event)
            if session := self._ledger.sessions.by_key.get(key_of(event)):
                session.nudge_at = None  # Nobody here can answer it
                self._ledger.save_session(key_of(event))

    def _is_wanted(self, message: Message) -> bool:
        return switch.is_on() and self._ledger.is_news(message.id, self._ledger.clock() - message.age_s)

    def _event(self, message: AboutSession, kind: EventKind, prefix: str = "") -> AgentEvent:
        return AgentEvent(
            agent=_name(message.agent),
            session=prefix + alias(message.session),
            kind=kind,
            time=self._ledger.clock() - message.age_s,
            text=message.id,  # So that no event is taken for a repeat of the last
            attended=message.attended,
            host=_host(message),
        )

    def _take_activity(self, activity: Activity) -> None:
        event = replace(self._event(activity, activity.kind), by_user=activity.by_user)
        if activity.kind in ("turn_end", "decision", "error"):  # Its briefing follows, unless that is muted
            self._pipeline.observe(event, _name(activity.project))
        else:
            self._pipeline.accept(activity.id, replace(event, text=""), project=_name(activity.project))

    def _take_news(self, news: News, event: AgentEvent) -> None:
        if not (summary := fit(redact(_printable(news.summary)))):
            raise NarratorError("the briefing has no words")
        event, project = replace(event, answer_unseen=news.answer_unseen), _name(news.project)
        observed = self._pipeline.observe(event, project) if news.is_current else None
        session = observed or Sessions().of(event, project)  # One that has ended is not brought back
        briefing = replace(
            drafts.stand_in(news.id, event, project),
            summary=summary,
            outcome=news.outcome,
            needs_user=news.needs_user,
            by=_name(news.by),
            reason="",
        )
        entry = Entry(briefing, ready=False, message=summary)
        self._pipeline.enqueue(entry)
        self._pipeline.settle(entry, session, self._reason_to_mute(briefing, session))

    def _reason_to_mute(self, briefing: Briefing, session: Session) -> str:
        """The sender has already judged whether a script's run is worth a word."""
        configuration = self._parts.configuration
        if configuration.router.is_silent(briefing.event):
            return f"events.{briefing.event} is set to be silent"
        ran_s = None if session.turn_started is None else briefing.time - session.turn_started
        return quiet.reason_to_mute(briefing, True, ran_s, configuration.settings)

    def _say(self, say: Say) -> None:
        voice = voice_for(self._parts.configuration.settings, _name(say.agent), _name(say.project))
        entry = self._parts.requests.say(_printable(say.text), voice, recorded=False)
        entry.text = f"From {_host(say)}. {entry.text}"
        entry.briefing = replace(entry.briefing, host=_host(say))

    def _forget_host(self, host: str) -> None:
        for entry in list(self._ledger.queue.entries):
            if entry.briefing.host == host and not is_teammates(entry.briefing):
                self._ledger.close(entry, "muted", f"narration was turned off on {host}")
        for key, session in list(self._ledger.sessions.by_key.items()):
            if session.host == host and not is_teammates(session):
                self._ledger.end_session(key)

    def _remember(self, message_id: str) -> None:
        self._seen[message_id] = None
        self._ledger.history.note("arrived", message_id, self._ledger.clock())
        if len(self._seen) > _REMEMBERED_IDS:
            del self._seen[oldest := next(iter(self._seen))]
            self._ledger.history.forget("arrived", [oldest])


def _printable(text: str) -> str:
    """Comes before redaction, since an invisible character could hide a key from it."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _name(name: str) -> str:
    return drafts.plain_name(_printable(name))


def _host(message: Message) -> str:
    """Never empty, which would mean this machine."""
    return _name(message.host) or "another machine"
