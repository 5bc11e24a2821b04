"""Finds the bad news about the work, and tells it from talk of errors that were fixed, handled or absent."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import chain
from typing import NamedTuple

from narrator.summary.offline import bad_news, damage, doubts, work
from narrator.summary.offline.bad_news import harmful, signs
from narrator.summary.offline.cues import ASIDE, anchor_of, any_of, cues_of, opening
from narrator.summary.offline.filler import is_filler
from narrator.summary.offline.fluency import is_statement, is_supposed
from narrator.summary.offline.sentences import Sentence


class Kind(Enum):
    SETBACK = "The work asked for is not all done"
    CAVEAT = "The work is done, and there is something to know"
    DOUBT = "Something is denied or qualified, so the work may not be all done"
    FINDING = "A review or a diagnosis found a fault"


# Steps of gravity
MINOR = 1.5
NOTABLE = 2.5
SERIOUS = 3.0
LISTED = 3.5
GRAVE = 4.0
ADMITTED = 5.0
URGENT = 20.0  # Enough to be said before any other caveat

MAX_SHORT_REPORT_SENTENCES = 12  # A longer report denies many things in passing
MAX_STATUS_SENTENCES = 8  # A longer message that opens with a failure is an explanation of it


class Trouble(NamedTuple):
    sentence: Sentence
    kind: Kind
    gravity: float
    anchor: str = ""


class _Report(NamedTuple):
    """What decides whether a fault is news, or only the one that the work removed."""

    last_deed: int
    has_bug: bool
    is_short: bool


_TELLS_OF_BUG = any_of(
    r"fix\w*|(?:re)?solved|bugs?|cause[ds]?|issue|problem|previously|corrected|no longer|repaired|sorted out",
    r"stopped (?:crashing|failing|hanging|leaking)",
)
_TELLS_OF_FIX = any_of(r"fixed|resolved|the fix|(?:root )?cause|no longer")
_IS_PAST = re.compile(r"^(?!.*\b(?:i|still|yet)\b).*\b(?:was|were|did|had|\w+ed because)\b")
_HAPPENED = re.compile(r"(?:the \w+|§) (?!was|were)(?:\w+ed|did|could|got|hit) ")
_STEP_LABEL = re.compile(r"(?:\w+ )?(?:push|commit|deploy\w*|build|lint|ci|status|result)")
_OPEN_STATE = re.compile(r"\W*(?:skipped|failed|blocked|pending|deferred|partial|not (?:done|started))(?:$|\W\W)")
_CHECKS_TITLE = any_of(r"verif\w+|validation|testing|checks")
_KNOWN_FAULT = any_of(r"issues?|gaps?|snag")
_NOTE = opening(r"(?:one |please )?(?:\w+ )?note|keep in mind|that said|however")
_TELLS_CAUSE = any_of(r"(?:cause|bug|issue|problem|reason)(?: was| is|:)|because")
_WENT_ON = any_of(r"(?:was|were)(?: not| still)? \w+ing|(?:crashed|failed|hung|broke) because|did not \w+")
_OF_OWN_STEP = opening(r"(?:i|(?:the|my) (?:push|deploy|release|rollout|merge|rebase)) did not")
_IS_FEATURE = any_of(r"will(?! not)|should|would|may|might|or|otherwise|instead|now(?= \w+)|^\W*an? \w+ \w+")
_CONTRAST = any_of(r"but|however|although|(?<!even )though|unfortunately|that said|except")
_NEGATIVE = any_of(r"not|no|never")
_NEW_CLAUSE = re.compile(r"[;:—]|, (?:so|and|which|while|then)\b")
_PAST_OR_ONGOING = re.compile(r"\d|\w+(?:ed|ing)\b|\b(?:did|was|were|went|got|hung|still|remains?|persists?)\b")
_PAST_TENSE = any_of(r"\w+ed|did|could|ran|was|were|went|got|hung")
_DESCRIBES_FEATURE = any_of(r"will|should|would|returns?|logs?|shows?|adds?|added|or|otherwise|else|makes?|lets?")
_CONDITION = any_of(
    r"if|when|whenever|unless|while(?! \w+ing)|otherwise|^with \w+(?=,)",
    r"(?:on|for|with) (?:an? )?(?:invalid|missing|unknown|bad|wrong|empty|malformed)",
)
_QUALIFIES = any_of(r"but|however|though|except|(?:and|while) (?:\S+ ){1,3}fail\w*")
_IN_PART = any_of(r"still|others?|rest|but (?:\S+ ){1,4}(?:fail\w*|broke\w*)")
_IS_SO_NOW = re.compile(r"(?:it|they) (?!.*\b(?:not|fail\w*|but)\b).*\bnow\b")
_EARLIER = any_of(r"the (?:earlier|old|original|previous)")
_IN_CLAUSE = re.compile(
    r"\b(?:(?:that|which|where|as|why|whose) (?:(?:the|an?) (?:\w+ )?)?|(?<!, )which (?:\w+ ){1,2})$"
)


def troubles(sentences: Sequence[Sentence], did_work: bool) -> list[Trouble]:
    """In a report of work done, faults are taken to be those that it fixed unless it says otherwise."""
    deeds = (s for s in sentences if (work.reports_work(s) or "fixed by" in s.cues) and not work.undoes(s))
    last_deed = max((deed.index for deed in deeds if not work.wraps_up(deed)), default=-1)
    has_bug = any(_TELLS_OF_BUG.search(sentence.full_cues) for sentence in sentences)
    report = _Report(last_deed, has_bug, is_short=len(sentences) <= MAX_SHORT_REPORT_SENTENCES)
    found = []
    for sentence in filter(may_report, sentences):
        if did_work:
            candidates = _in_report(sentence, report)
        else:
            candidates = _in_reply(sentence, is_status=len(sentences) <= MAX_STATUS_SENTENCES)
        trouble = next(candidates, None)
        if loss := damage.lost_work(sentence, sentences):
            found.append(Trouble(sentence, Kind.SETBACK, URGENT, anchor_of(loss)))
        elif exposure := damage.exposed_secret(sentence):
            found.append(Trouble(sentence, trouble.kind if trouble else Kind.CAVEAT, URGENT, anchor_of(exposure)))
        elif trouble and not _is_over(trouble, sentences):
            found.append(trouble)
    return found


def history(sentences: Sequence[Sentence], found: Sequence[Trouble]) -> set[Sentence]:
    """Those that tell of how things were before a fix, or of a failure that was overcome."""
    has_fix = any(_TELLS_OF_FIX.search(sentence.full_cues) for sentence in sentences)
    past = {s for s in sentences if has_fix and _IS_PAST.search(s.cues) and not work.reports_work(s)}
    past |= {s for s in sentences if _PAST_TENSE.search(s.cues) and _recovers_soon(s, sentences)}
    return past - {trouble.sentence for trouble in found if trouble.kind is not Kind.CAVEAT}


def anchor_in(text: str) -> str:
    """The words that carry the bad news in one sentence of prose, or nothing."""
    cues = harmful(cues_of(text))
    found = signs(cues)
    matches = chain((found.own_failure, found.failed_step, found.unfinished, found.caveat), doubts.adverse(cues))
    return anchor_of(next(filter(None, matches), None))


def tells_a_rule(sentence: Sentence) -> bool:
    """As "It fails when the file is empty" does, which reports no event."""
    main_clause, *conditions = _CONDITION.split(sentence.cues)
    return bool(conditions and main_clause) and not _PAST_OR_ONGOING.search(main_clause)


def may_report(sentence: Sentence) -> bool:
    is_title = sentence.items and (sentence.kind == "heading" or not is_statement(sentence))
    is_quoted = sentence.kind == "quote" and not re.search(r"⚠|\[!|warning|note|caution", sentence.full_cues[:20])
    is_empty = re.fullmatch(r"\W*(?:none|n/a)\b.*", sentence.cues) and sentence.words < 4
    return not (is_title or is_quoted or is_empty or sentence.is_question or is_filler(sentence))


def _in_report(sentence: Sentence, report: _Report) -> Iterator[Trouble]:
    """What a sentence may be in a report of work, gravest first."""
    cues = harmful(sentence.full_cues)
    titles = [harmful(title) for title in (sentence.label_cues, sentence.title) if title]
    if match := signs(cues).own_failure:
        yield Trouble(sentence, Kind.SETBACK, ADMITTED, anchor_of(match))
    is_history = any(map(bad_news.HISTORY_TITLE.search, titles)) and "still" not in cues
    is_fact = not is_history and not re.match(r"\W*if\b", sentence.cues)
    is_flagged = _is_flagged(sentence, titles)
    match = _failed_step(sentence, cues) or signs(cues).unfinished
    may_be_news = (sentence.is_prose or is_flagged or _gives_status(sentence, titles)) and not is_supposed(sentence)
    if not match and may_be_news:
        match = next((m for m in doubts.adverse(sentence.full_cues) if _is_news(m, sentence, report)), None)
    if match and is_fact:
        is_excused = bad_news.EXCUSED.search(f"{sentence.title} {sentence.full_cues}")
        kind, gravity = (Kind.CAVEAT, SERIOUS) if is_excused else (Kind.SETBACK, GRAVE)
        yield Trouble(sentence, kind, gravity, anchor_of(match))
    if sentence.kind == "heading" or not re.search(r"\w|[^ -~]", harmful(sentence.cues) if titles else cues):
        return  # A title, or "No blockers" under "Blockers"
    is_listed = sentence.opens_line and any(map(bad_news.SETBACK_TITLE.search, titles))
    is_listed = is_listed or (is_fact and sentence.kind == "row" and bool(_OPEN_STATE.match(sentence.cues)))
    if is_listed or sentence.is_ticked is False or (is_fact and _is_crossed(sentence)):
        yield Trouble(sentence, Kind.SETBACK, LISTED)
    doubtful = doubts.doubtful(ASIDE.sub("", sentence.full_cues)) if is_fact and may_be_news else ()
    doubt = next((match for match in doubtful if _is_news(match, sentence, report)), None)
    is_doubted = doubt or (is_flagged and any(map(_KNOWN_FAULT.search, titles)))
    kind = Kind.DOUBT if is_doubted and (report.is_short or sentence.index < 3) else Kind.CAVEAT
    if not is_history and (match := signs(cues).caveat):
        yield Trouble(sentence, kind, SERIOUS, anchor_of(match))
    if is_flagged or kind is Kind.DOUBT or (doubt and _NOTE.match(sentence.full_cues)):
        yield Trouble(sentence, kind, NOTABLE, anchor_of(doubt))
    if match := signs(cues).loose_end:
        yield Trouble(sentence, Kind.CAVEAT, MINOR, anchor_of(match))


def _in_reply(sentence: Sentence, is_status: bool) -> Iterator[Trouble]:
    """Without work to report, a failure is the agent's own only if it says so, or if it is the whole news."""
    cues = harmful(sentence.full_cues)
    if not is_supposed(sentence) and (match := signs(cues).own_failure):
        yield Trouble(sentence, Kind.SETBACK, ADMITTED, anchor_of(match))
    stands_out = sentence.index < 2 or not sentence.line or re.match(r"(?:\S+ ){1,2}still ", cues)
    is_headline = stands_out and sentence.is_prose and not _EARLIER.search(cues)
    if is_headline and not _CONDITION.search(sentence.cues):
        match = signs(cues).failed_step or _reported(sentence)
        explains = match and re.match(r".*\b(?:because|since)\b", cues) and not _PAST_TENSE.search(match[0])
        if match and not explains and not _is_mentioned(match) and (is_status or "still" in match[0]):
            yield Trouble(sentence, Kind.SETBACK, GRAVE, anchor_of(match))
    match = signs(cues).caveat
    if match and sentence.is_prose and not cues.startswith(("you ", "~")) and not match[0].startswith("still"):
        yield Trouble(sentence, Kind.CAVEAT, NOTABLE, anchor_of(match))
    if (
        _is_flagged(sentence, [sentence.label_cues, sentence.title])
        and not sentence.depth
        and not is_supposed(sentence)
    ):
        yield Trouble(sentence, Kind.CAVEAT, NOTABLE)


def _gives_status(item: Sentence, titles: Sequence[str]) -> bool:
    """Most items describe the work. These say how a step of it went."""
    is_event = item.depth == 1 and not item.label and _HAPPENED.match(item.cues) and not work.reports_work(item)
    return bool(is_event or _STEP_LABEL.fullmatch(item.label_cues) or any(map(_CHECKS_TITLE.search, titles)))


def _failed_step(sentence: Sentence, cues: str) -> re.Match[str] | None:
    """Not "the command now fails with a clear message", which is the feature."""
    for match in bad_news.FAILED_STEP.finditer(cues) if signs(cues).failed_step else ():
        clause = re.split(r"\bbut\b|[;—]", cues[: match.start()])[-1]
        is_feature = not _PAST_OR_ONGOING.search(match[0]) and (
            _CONDITION.search(sentence.cues)
            or _DESCRIBES_FEATURE.search(clause)
            or re.match(r" with an? (?:\w+ ){0,2}(?:message|error|hint)", cues[match.end() :])
        )
        if not is_feature and not _is_mentioned(match):
            return match
    return None


def _reported(sentence: Sentence) -> re.Match[str] | None:
    """In an answer, "it stops at the first match" explains, and "it stopped at the first match" reports."""
    if re.match(r"(?:yes|no)\b[,.— ]*(?:it|the|that)\b", sentence.cues):
        return None
    matches = doubts.adverse(ASIDE.sub("", sentence.full_cues))
    return next((m for m in matches if sentence.words < 7 or _PAST_TENSE.search(m[0]) or _NEGATIVE.search(m[0])), None)


def _is_news(match: re.Match[str], sentence: Sentence, report: _Report) -> bool:
    """Unless it tells of the bug that was fixed, or of what the work now does on purpose."""
    before = match.string[: match.start()]
    if _is_mentioned(match) or (_CONDITION.search(sentence.cues) and not re.search(r"\b(?:was|were) $", before)):
        return False
    is_objection = bool(_CONTRAST.search(before + match[0]))
    if work.reports_work(sentence) and (is_objection or not _NEW_CLAUSE.search(before.replace(":", ""))):
        return is_objection
    if report.has_bug and "yet" not in match[0] and (sentence.index < report.last_deed or _TELLS_CAUSE.search(before)):
        return False
    is_old_bug = report.has_bug and _WENT_ON.search(match.string) and not _OF_OWN_STEP.match(sentence.cues)
    return is_objection or not (is_old_bug or _IS_FEATURE.search(_NEW_CLAUSE.split(before)[-1]))


def _is_mentioned(match: re.Match[str]) -> bool:
    """As in "the test that failed" or "a broken link", which name a thing and report nothing."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    is_attribute = re.search(r"\b(?:the|an?|of|those|these|old|to|for) $", before) and " " not in match[0]
    is_before_noun = match[0].endswith("failed") and re.match(r" [a-z]+s\b", after)
    is_in_clause = _IN_CLAUSE.search(before) and not re.search(r"(?:note|found|shows?) that", before)
    return bool(is_attribute or is_before_noun or is_in_clause)


def _is_crossed(sentence: Sentence) -> bool:
    """Whether a cross marks it as failed, and is not merely spoken of."""
    cross = bad_news.CROSS.search(sentence.full_cues)
    return bool(cross and not is_supposed(sentence) and not re.search(r"\w $", sentence.full_cues[: cross.start()]))


def _is_flagged(sentence: Sentence, titles: Sequence[str]) -> bool:
    is_titled = sentence.opens_line and any(map(bad_news.CAVEAT_TITLE.search, titles))
    return (is_titled and not sentence.cues.startswith("if ")) or "⚠" in sentence.markdown[:3]


def _recovers(cues: str) -> bool:
    recovery = bad_news.RECOVERY.search(cues)
    return bool(recovery and not _QUALIFIES.search(cues, recovery.end()) and not _IN_PART.search(cues))


def _recovers_soon(sentence: Sentence, sentences: Sequence[Sentence]) -> bool:
    is_delivery = bad_news.DELIVERY.search(sentence.cues)
    return not is_delivery and any(_recovers(s.cues) for s in sentences[sentence.index : sentence.index + 2])


def _is_over(trouble: Trouble, sentences: Sequence[Sentence]) -> bool:
    """Whether the sentence, or one just after it, goes on to say that the failure was overcome."""
    sentence = trouble.sentence
    if _recovers(sentence.cues):
        return True
    later = [other.cues for other in sentences[sentence.index + 1 : sentence.index + 3]]
    if bad_news.DELIVERY.search(sentence.cues):  # Tests that pass do not make up for a push that failed
        later = [cues for cues in later if re.search(r"\b(?:retr|second|again)", cues)]
    is_recovered = any(_recovers(cues) or _IS_SO_NOW.match(cues) for cues in later)
    return trouble.gravity == GRAVE and bool(_PAST_TENSE.search(trouble.anchor)) and is_recovered
