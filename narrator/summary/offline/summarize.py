"""A briefing from an agent's message, by rules alone."""

import re
from collections.abc import Sequence

from narrator.events import Summary
from narrator.summary.offline import language, work
from narrator.summary.offline.asks import asks
from narrator.summary.offline.budget import fits
from narrator.summary.offline.compose import compose
from narrator.summary.offline.excerpt import excerpt
from narrator.summary.offline.findings import findings
from narrator.summary.offline.fit import fit
from narrator.summary.offline.fluency import points_ahead
from narrator.summary.offline.grammar import with_stop
from narrator.summary.offline.outcome import outcome
from narrator.summary.offline.saying import labelled
from narrator.summary.offline.sentences import Sentence, read
from narrator.summary.offline.service_errors import service_error
from narrator.summary.offline.trouble import Kind, troubles

MAX_VERBATIM_SENTENCES = 8


def summarize(message: str) -> Summary:
    text = excerpt(message)
    if error := service_error(text):
        return error
    if not language.is_english(text):
        is_asked = language.asks(text)
        notice = language.ASK if is_asked else language.NO_ASK
        return Summary(summary=notice, outcome="answer", needs_user=is_asked, by="offline")
    sentences = read(text)
    did_work = work.did_work(sentences)
    problems = troubles(sentences, did_work)
    setbacks = [trouble for trouble in problems if trouble.kind is Kind.SETBACK]
    wanted = asks(sentences, did_work, is_held_up=bool(setbacks))
    if not did_work:
        problems += findings([s for s in sentences if all(s is not setback.sentence for setback in setbacks)])
    whole = _verbatim(sentences)
    return Summary(
        summary=whole or compose(sentences, did_work, problems, wanted) or _last_resort(sentences, text),
        outcome=outcome(sentences, did_work, problems, wanted),
        needs_user=any(ask.is_needed for ask in wanted),
        by="verbatim" if whole else "offline",
    )


def _verbatim(sentences: Sequence[Sentence]) -> str:
    """The whole message, if it is a few plain sentences."""
    has_structure = any(s.kind != "paragraph" or s.is_lead_in or s.is_numbered for s in sentences)
    if has_structure or len(sentences) > MAX_VERBATIM_SENTENCES:
        return ""
    whole = _as_written(sentences)
    return whole if fits(whole) else ""


def _last_resort(sentences: Sequence[Sentence], text: str) -> str:
    """When no sentence stands alone, the opening is said as it is."""
    if opening := fit(_as_written(list(filter(_can_open, sentences[:2])))):
        return opening
    if "```" in text or text.startswith("{"):
        return "The agent replied with code."
    return "The agent replied." if sentences else "The agent ended its turn."


def _can_open(sentence: Sentence) -> bool:
    return not (points_ahead(sentence) or sentence.before_code or sentence.kind == "heading" or sentence.is_lead_in)


def _as_written(sentences: Sequence[Sentence]) -> str:
    """Empty if an English voice cannot read it."""
    text = " ".join(with_stop(said) for said in map(labelled, sentences) if re.search(r"\w", said))
    return "" if language.FOREIGN_LETTER.search(text) else " ".join(text.split())
