"""Sessions, briefings and captions as the HTTP API shows them."""

from collections.abc import Iterable

from narrator.daemon.renderer import Take
from narrator.events import BAD_NEWS, Briefing, agent_name
from narrator.policy.sessions import Session

MAX_CARDS = 200


def cards(sessions: Iterable[tuple[str, Session]], now: float) -> list[dict[str, object]]:
    """Those who need someone come first, the longest wait at the top; then bad news; then the rest, newest first."""

    def place(pair: tuple[str, Session]) -> tuple[int, float]:
        session = pair[1]
        if session.state == "waiting":
            return 0, session.since
        news = _news(session)
        return 1 if news and news.outcome in BAD_NEWS else 2 if news else 3, -session.since

    shown = sorted((pair for pair in sessions if pair[1].matters(now)), key=place)[:MAX_CARDS]
    return [
        {"id": name, **_source(each), "state": each.state, "since": each.since, **_result(_news(each))}
        for name, each in shown
    ]


def row(name: str, briefing: Briefing) -> dict[str, object]:
    return {"id": name, "time": briefing.time, **_source(briefing), **_result(briefing)}


def caption(name: str, briefing: Briefing, take: Take, audio: str | None) -> dict[str, object]:
    """`opening` and `text` together are all that is said."""
    return {
        "id": name,
        **_source(briefing),
        "opening": " ".join(take.openings),
        "text": take.cue.text,
        "outcome": briefing.outcome if briefing.agent and briefing.summary else None,
        "needs_user": briefing.needs_user,
        "audio": audio,
    }


def _news(session: Session) -> Briefing | None:
    """While a turn's summary is being made, `latest` is still the turn before."""
    latest = session.latest
    return latest if latest and session.state in ("waiting", "done") and latest.time == session.since else None


def _source(source: Session | Briefing) -> dict[str, object]:
    host = {"host": source.host} if source.host else {}
    return {"project": source.project, "agent": agent_name(source.agent), **host}


def _result(briefing: Briefing | None) -> dict[str, object]:
    if not briefing:
        return {"summary": "", "outcome": None, "needs_user": False}
    return {"summary": briefing.summary, "outcome": briefing.outcome, "needs_user": briefing.needs_user}
