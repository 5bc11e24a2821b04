"""A briefing from an agent's message, by rules alone."""

import re
from collections.abc import Sequence

from narrator.events import Outcome, Summary
from narrator.summary.offline import language, results
from narrator.summary.offline.asks import Ask, Urge, asks
from narrator.summary.offline.budget import fits
from narrator.summary.offline.compose import compose
from narrator.summary.offline.excerpt import excerpt
from narrator.summary.offline.fit import fit
from narrator.summary.offline.fluency import points_ahead
from narrator.summary.offline.grammar import as_sentence
from narrator.summary.offline.sentences import Sentence, read
from narrator.summary.offline.service_errors import service_error
from narrator.summary.offline.trouble import Kind, Trouble, troubles

_PLAN = re.compile(r"\b(?:plan|propos\w+|approach(?:es)?|options?|design|we could|i'd|i would|recommend\w*)\b")
_CANNOT_GO_ON = re.compile(
    r"\b(?:please (?:provide|send|share|paste|specify|grant|supply)|send me|i(?:'ll| will| still)? need|clarification|credentials"
    r"|before i can|so (?:that )?i can (?:finish|continue|proceed)|to (?:finish|unblock))\b"
)
_LACKS_ACCESS = re.compile(
    r"\b(?:access|permissions?|credentials?|denied|log ?in|auth\w*|token|sandbox|blocked|blocker)\b"
)


def summarize(message: str) -> Summary:
    text = excerpt(message)
    if error := service_error(text):
        return error
    if not language.is_english(text):
        is_asked = language.asks(text)
        return Summary(
            summary=language.ASK if is_asked else language.NO_ASK, outcome="answer", needs_user=is_asked, by="offline"
        )
    sentences = read(text)
    did_work = results.did_work(sentences)
    bad_news = troubles(sentences, did_work)
    setbacks = [t for t in bad_news if t.kind is Kind.SETBACK]
    wanted = asks(sentences, did_work, is_held_up=bool(setbacks))
    needs = [ask for ask in wanted if ask.urge is Urge.NEED]
    needs_user = bool(needs)
    outcome = _outcome(sentences, did_work, setbacks, needs)
    if whole := _verbatim(sentences):
        return Summary(summary=whole, outcome=outcome, needs_user=needs_user, by="verbatim")
    summary = compose(sentences, did_work, bad_news, wanted) or _last_resort(sentences, text)
    return Summary(summary=summary, outcome=outcome, needs_user=needs_user, by="offline")


def _outcome(
    sentences: Sequence[Sentence], did_work: bool, setbacks: Sequence[Trouble], needs: Sequence[Ask]
) -> Outcome:
    needs_user = bool(needs)
    awaits_input = any(_CANNOT_GO_ON.search(ask.sentence.cues) for ask in needs)
    if did_work and not (setbacks and results.only_undid(sentences) and not any(map(results.is_checks, sentences))):
        return "partial" if setbacks or awaits_input else "done"
    if setbacks:
        return "blocked" if needs_user or _LACKS_ACCESS.search(setbacks[0].sentence.cues) else "failed"
    if awaits_input and any(ask.sentence.index < 2 for ask in needs):
        return "blocked"
    mentions = sum(bool(_PLAN.search(f"{sentence.label_cues} {sentence.cues}")) for sentence in sentences)
    opens_with_plan = any(
        re.search(r"\bplan\b|\bmy (?:suggestion|recommendation)", f"{s.label_cues} {s.cues}") for s in sentences[:1]
    )
    return "plan" if opens_with_plan or (needs_user and mentions >= 2) else "answer"


def _verbatim(sentences: Sequence[Sentence]) -> str:
    """The whole message, if it is a few plain sentences."""
    if len(sentences) > 8 or any(s.kind != "paragraph" or s.is_lead_in for s in sentences):
        return ""
    said = (s.spoken for s in sentences)
    whole = " ".join(word for text in said if re.search(r"\w", text) for word in as_sentence(text).split())
    return whole if fits(whole) and not language.FOREIGN_LETTER.search(whole) else ""


def _last_resort(sentences: Sequence[Sentence], text: str) -> str:
    """When no sentence stands alone, the opening is said as it is."""
    opening = (s for s in sentences[:6] if not points_ahead(s) and re.search(r"\w", s.spoken))
    prose = fit(" ".join(as_sentence(s.spoken) for s in opening))
    if prose and not language.FOREIGN_LETTER.search(prose):
        return prose
    return (
        "The agent replied with code."
        if "```" in text
        else "The agent replied."
        if sentences
        else "The agent ended its turn."
    )
