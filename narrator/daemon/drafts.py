"""The words for one event, before any model sees it: names, stand-ins and the offline summary."""

import os
from hashlib import blake2s
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from narrator.events import (
    AGENT_NAMES,
    MAX_SUMMARY_CHARS,
    MAX_SUMMARY_WORDS,
    AgentEvent,
    Briefing,
    Occasion,
    Outcome,
    Summary,
)
from narrator.policy import wording
from narrator.summary.offline.fit import fit
from narrator.summary.offline.summarize import summarize
from narrator.text.readable import readable
from narrator.text.redact import redact

MAX_NAME_CHARS = 60
MAX_ID_CHARS = 200
MAX_SENTENCE_CHARS = 20_000
UNSUMMARIZED = "no summary was made"


def project_of(cwd: str) -> str:
    """The name of the repository that holds `cwd`, or else of the folder itself."""
    return plain_name((repository_of(cwd) or Path(cwd)).name)


def repository_of(cwd: str) -> Path | None:
    folder = Path(cwd)
    # A home folder is often a repository of dotfiles, and not the project.
    inside = [path for path in (folder, *folder.parents[:20]) if path != Path.home()] if cwd else []
    return next((path for path in inside if os.path.exists(path / ".git")), None)


def plain_name(name: str, max_chars: int = MAX_NAME_CHARS) -> str:
    return "".join(filter(str.isprintable, redact(name[:1000])))[:max_chars].strip()


def plain_id(name: str) -> str:
    """Two ids that look like secrets, or are too long, must still differ."""
    is_plain = plain_name(name, MAX_ID_CHARS) == name
    return name if is_plain else blake2s(name.encode(errors="replace"), digest_size=12).hexdigest()


def stand_in(event_id: str, event: AgentEvent, project: str) -> Briefing:
    """What is said if the daemon dies before the summary is made."""
    summary = offline_summary(replace(event, text=""))
    return Briefing(
        id=event_id,
        time=event.time,
        agent=event.agent,
        session=event.session,
        project=project,
        host=event.host,
        event=cast(Occasion, event.kind),
        summary=summary.summary,
        outcome=summary.outcome,
        needs_user=summary.needs_user,
        by=summary.by,
        reason=UNSUMMARIZED,
    )


def offline_summary(event: AgentEvent) -> Summary:
    text = (event.text or "").strip()
    if event.kind == "turn_end" and text:
        return summarize(text)
    outcomes: dict[str, Outcome] = {"decision": "plan" if event.awaits_approval else "blocked", "error": "failed"}
    sentence = shortened(text) if text else ""
    return Summary(
        summary=sentence or wording.without_message(event),
        outcome=outcomes.get(event.kind, "answer"),
        # An agent that hit an error has stopped until someone acts. A script may well have gone on.
        needs_user=event.kind == "decision" or (event.kind == "error" and event.agent in AGENT_NAMES),
        by="verbatim" if sentence else "offline",
        reason="the turn had no text" if event.kind == "turn_end" else "",
    )


def shortened(text: str) -> str:
    return fit(readable(" ".join(redact(text)[:MAX_SENTENCE_CHARS].split())))


def with_what_is_pending(summary: Summary, event: AgentEvent) -> Summary:
    """Add what the client knows and the message may not say."""
    if event.kind != "turn_end":
        return summary
    if event.awaits_approval:
        return replace(
            summary, summary=followed_by(summary.summary, wording.AWAITS_APPROVAL), outcome="plan", needs_user=True
        )
    if event.background_tasks:
        outcome = "answer" if summary.outcome == "done" else summary.outcome
        return replace(
            summary, summary=followed_by(summary.summary, wording.background(event.background_tasks)), outcome=outcome
        )
    return summary


def followed_by(summary: str, sentence: str) -> str:
    return f"{room_for(sentence, summary)} {sentence}"


def room_for(sentence: str, summary: str) -> str:
    """The summary, short enough to share a briefing with `sentence`."""
    return fit(summary, MAX_SUMMARY_WORDS - len(sentence.split()), MAX_SUMMARY_CHARS - len(sentence) - 1)
