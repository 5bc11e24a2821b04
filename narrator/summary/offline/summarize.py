"""A briefing from an agent's message, with no model to call."""

import re
from collections.abc import Sequence

from narrator.events import Summary
from narrator.summary.offline import language
from narrator.summary.offline.budget import fits
from narrator.summary.offline.chances import chances
from narrator.summary.offline.compose import compose
from narrator.summary.offline.excerpt import excerpt
from narrator.summary.offline.features import features
from narrator.summary.offline.fit import fit
from narrator.summary.offline.fluency import points_ahead
from narrator.summary.offline.grammar import with_stop
from narrator.summary.offline.outcome import verdict_on
from narrator.summary.offline.reading import reading_of
from narrator.summary.offline.saying import labelled
from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.service_errors import service_error

MAX_VERBATIM_SENTENCES = 8


def summarize(message: str) -> Summary:
    text = excerpt(message)
    if error := service_error(text):
        return error
    if not language.is_english(text):
        is_asked = language.asks(text)
        notice = language.ASK if is_asked else language.NO_ASK
        return Summary(summary=notice, outcome="answer", needs_user=is_asked, by="offline")
    reading = reading_of(text)
    described = features(reading)
    likely = chances(reading.sentences, described)
    verdict = verdict_on(reading, likely)
    whole = _verbatim(reading.sentences)
    return Summary(
        summary=whole or compose(reading, described, likely, verdict) or _last_resort(reading.sentences, text),
        outcome=verdict.outcome,
        needs_user=verdict.needs_user,
        by="verbatim" if whole else "offline",
    )


def _verbatim(sentences: Sequence[Sentence]) -> str:
    """The whole message, if it is a few plain sentences."""
    has_structure = any(s.kind != "paragraph" or s.is_lead_in or s.number for s in sentences)
    if has_structure or any(s.before_code for s in sentences[:-1]) or len(sentences) > MAX_VERBATIM_SENTENCES:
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
