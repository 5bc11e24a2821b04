"""A briefing from an agent's message, by rules alone."""

import re
from collections.abc import Sequence

from narrator.events import Outcome, Summary
from narrator.summary.offline import language, results
from narrator.summary.offline.asks import Urge, asks
from narrator.summary.offline.budget import fits
from narrator.summary.offline.compose import compose
from narrator.summary.offline.excerpt import excerpt
from narrator.summary.offline.fit import fit
from narrator.summary.offline.grammar import as_sentence
from narrator.summary.offline.sentences import Sentence, read
from narrator.summary.offline.service_errors import service_error
from narrator.summary.offline.trouble import Kind, Trouble, is_own_failure, troubles

_PLAN = re.compile(r"\b(?:plan|propos\w+|approach(?:es)?|options?|design|we could|i'd|i would|recommend\w*)\b")
_LACKS_ACCESS = re.compile(r"\b(?:access|permissions?|credentials?|denied|log ?in|auth\w*|token|sandbox|blocked|blocker)\b")


def summarize(message: str) -> Summary:
    text = excerpt(message)
    if error := service_error(text):
        return error
    if not language.is_english(text):
        is_asked = language.asks(text)
        return Summary(summary=language.ASK if is_asked else language.NO_ASK, outcome="answer", needs_user=is_asked, by="offline")
    sentences = read(text)
    did_work = results.did_work(sentences)
    bad_news = troubles(sentences, did_work)
    setbacks = [t for t in bad_news if t.kind is Kind.SETBACK and (did_work or is_own_failure(t))]
    wanted = asks(sentences, did_work, is_held_up=bool(setbacks))
    needs_user = any(ask.urge is Urge.NEED for ask in wanted)
    outcome = _outcome(sentences, did_work, setbacks, needs_user)
    if whole := _verbatim(sentences):
        return Summary(summary=whole, outcome=outcome, needs_user=needs_user, by="verbatim")
    summary = compose(sentences, did_work, bad_news, wanted) or _last_resort(sentences, text)
    return Summary(summary=summary, outcome=outcome, needs_user=needs_user, by="offline")


def _outcome(sentences: Sequence[Sentence], did_work: bool, setbacks: Sequence[Trouble], needs_user: bool) -> Outcome:
    if did_work:
        return "partial" if setbacks else "done"
    if setbacks:
        return "blocked" if needs_user or _LACKS_ACCESS.search(setbacks[0].sentence.cues) else "failed"
    if needs_user and len(sentences) <= 2 and not any(sentence.is_question for sentence in sentences):
        return "blocked"
    is_plan = sum(bool(_PLAN.search(sentence.cues)) for sentence in sentences) >= 2
    return "plan" if is_plan and (needs_user or "plan" in sentences[0].cues) else "answer"


def _verbatim(sentences: Sequence[Sentence]) -> str:
    """The whole message, if it is a few plain sentences."""
    if len(sentences) > 8 or any(s.kind != "paragraph" or s.is_lead_in for s in sentences):
        return ""
    said = (s.spoken for s in sentences)
    whole = " ".join(word for text in said if re.search(r"\w", text) for word in as_sentence(text).split())
    return whole if fits(whole) and not language.FOREIGN_LETTER.search(whole) else ""


def _last_resort(sentences: Sequence[Sentence], text: str) -> str:
    if "```" in text:
        return "The agent replied with code."
    prose = fit(" ".join(as_sentence(s.spoken) for s in sentences[:10] if re.search(r"\w", s.spoken)))
    return prose or "The agent ended its turn."
