"""Finds harm that grows for as long as the user does not know: a secret that got out, or work that was destroyed."""

import re
from collections.abc import Sequence

from narrator.summary.offline.bad_news import harmful
from narrator.summary.offline.cues import any_of
from narrator.summary.offline.fluency import is_supposed
from narrator.summary.offline.sentences import Sentence

_SECRET = r"(?:keys?|tokens?|passwords?|secrets?|credentials?)"
_EXPOSED_SECRET = any_of(
    rf"^(?:please )?(?:rotate|revoke) (?:that|those|(?:the|your)(?=.* now)) (?:\S+ ){{0,2}}{_SECRET}",
    rf"{_SECRET} (?:is|are|was|were|got|has been|have been) (?:now |also )?(?:leaked|exposed|compromised)",
    rf"{_SECRET} (?:is|are|ended up) (?:now |also )?in (?:\S+ ){{0,3}}(?:transcripts?|git history)",
)
_DESTROYED = r"(?:overwrote|overwritten|wiped(?: out)?|clobbered|destroyed|erased|blew away|force-pushed over)"
_REMOVED = rf"(?:{_DESTROYED}|deleted|removed|dropped|discarded|reverted|truncated|lost|threw away)"  # May be the task
_UNSAVED = r"(?:uncommitted|unsaved|unstaged|untracked|unpushed)"
_YOUR = r"(?:all |(?:all|some|most|part|one|two|three) of )?your"
_LOST_WORK = any_of(
    rf"(?!(?<=\bi )overwrote(?!.*mistake)){_DESTROYED} {_YOUR}",  # "I overwrote your binary" is mostly on purpose
    rf"{_REMOVED} {_YOUR} (?:\w+ )?{_UNSAVED}",
    rf"i (?:have |also )*(?:accidentally|mistakenly|inadvertently) {_REMOVED}",
    rf"i (?:have |also )*{_REMOVED}(?= [^,;]{{1,60}} by (?:mistake|accident))",
    r"(?:your (?:\w+ )?(?:changes|edits|work|data|commits)|(?:anything|everything|whatever) you \w+ed)[^,;—]{0,50}?"
    r" (?:is|are|was|were|ha(?:s|ve) been) (?:now |permanently )?(?:lost|gone|overwritten|wiped)",
)
_HAD_WORK = any_of(rf"(?:you had|your) {_UNSAVED}")
_DESTROYED_IT = any_of(rf"({_DESTROYED}) (?:it|them|those)")
_OWN_STEP = re.compile(rf"\bI .*, (?:which|(?:and|so) (?:that|this|it)) (?:also )?({_REMOVED} {_YOUR} .*)")
_WAS_WANTED = any_of(r"as (?:you )?(?:asked|requested|instructed|agreed|wanted)|you (?:asked|told) me to")
_DENIAL = any_of(r"not|no|never|none|nothing")


def exposed_secret(sentence: Sentence) -> re.Match[str] | None:
    return _stated(_EXPOSED_SECRET, sentence)


def lost_work(sentence: Sentence, sentences: Sequence[Sentence]) -> re.Match[str] | None:
    match = _stated(_LOST_WORK, sentence)
    if not match and sentence.index and _HAD_WORK.search(sentences[sentence.index - 1].cues):
        match = _stated(_DESTROYED_IT, sentence)
    return None if not match or _WAS_WANTED.search(sentence.cues) or sentence.cues.startswith("if ") else match


def loss_alone(sentence: Sentence, sentences: Sequence[Sentence]) -> str:
    """What was lost, without the story of how. Empty if the sentence has no plainer form."""
    if not lost_work(sentence, sentences):
        return ""
    if own := _OWN_STEP.search(sentence.plain):
        return f"I {own[1]}"
    named, count = _DESTROYED_IT.subn(r"\1 your work", sentence.plain)
    return named if count and not _LOST_WORK.search(sentence.cues) else ""


def _stated(rule: re.Pattern[str], sentence: Sentence) -> re.Match[str] | None:
    match = rule.search(harmful(sentence.full_cues))
    if not match or is_supposed(sentence):
        return None
    clause = re.split(r"\b(?:because|since|but)\b|, (?:so|and) ", match.string[: match.start()])[-1]
    return None if _DENIAL.search(clause) else match
