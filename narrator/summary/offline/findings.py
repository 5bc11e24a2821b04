"""Finds the faults that a review or a diagnosis reports."""

import re
from collections.abc import Iterator, Sequence

from narrator.summary.offline import bad_news
from narrator.summary.offline.cues import ASIDE, anchor_of, any_of, opening, weigh
from narrator.summary.offline.fluency import is_supposed
from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.trouble import MINOR, Kind, Trouble, may_report

_GRAVE = any_of(
    r"bugs?|regress\w+|race(?: condition)?s?|deadlocks?|leak(?:s|ed|ing)?|vulnerab\w+|injection|corrupt\w*|crash\w*",
    r"panics?|broken|breaks?(?! down)|fail(?:s|ed|ing|ures?)?|data loss|los(?:es|t)|silently|overwrites?|unsafe",
    r"insecure|request(?:s|ed|ing)? changes|changes requested|only supports",
    r"not (?:work|working|compile|build|safe|ready|correct|supported|possible)",
)
_MILD = any_of(
    r"problems?|issues?|gaps?|missing|lacks?|wrong|incorrect\w*|incomplete|stale|drift|outdated|mismatch\w*|risks?",
    r"inconsistent|misleading|errors|dropped|drops|ignor(?:es|ed)|skip(?:s|ped)|stuck|conflicts?|flaw\w*|concerns?",
    r"blockers?|invalid|expired|unreachable|none of|never",
)
_DENIAL = any_of(r"(?:does|do|is|are|can|will) not \w+|there (?:is|are) no \w+")
_POINTED = opening(r"but|however|one \w+|the (?:\w+ )?(?:problem|issue|bug|catch)|root (?:cause|problem)")
_SEVERITY = {"critical": 6, "blocker": 6, "high": 6, "major": 6, "p0": 6, "p1": 6, "medium": 4, "p2": 4}
_SEVERE_TITLE = any_of(r"critical|high|major|severe|p[01]|must[ -]fix|blocking|bugs?|verdict")
_FINDING_TITLE = any_of(r"findings?|issues?|problems?|medium|important|p2|should[ -]fix|concerns?|gaps?|risks?")
_SLIGHT_TITLE = any_of(r"low|minor|nits?|p3|suggestions?|nice to have|non-issues?")


def findings(sentences: Sequence[Sentence]) -> Iterator[Trouble]:
    for sentence in filter(may_report, sentences):
        cues = bad_news.harmful(ASIDE.sub("", sentence.full_cues))
        grave = _GRAVE.search(cues) or bad_news.FAILED_STEP.search(cues)
        mild, denial = _MILD.search(cues), _DENIAL.search(cues)
        fault = grave or mild or denial
        severity = _severity(sentence)
        gravity = severity + weigh(
            (1.8, grave),
            (0.9, not grave and mild),
            (0.3, denial),
            (0.9, fault and _POINTED.match(cues)),
            (0.7, fault and sentence.is_prose and sentence.index < 3),
            (0.7, fault and "**" in sentence.markdown and not sentence.depth),
            (-2.0, not severity and is_supposed(sentence)),
            (-0.7, not severity and sentence.depth),
            (-0.8, sentence.depth > 1),
            (-0.5, sentence.cues.startswith("if ")),
        )
        if gravity >= MINOR:
            yield Trouble(sentence, Kind.FINDING, gravity, anchor_of(fault) if severity < 4 else "")


def _severity(sentence: Sentence) -> float:
    """As the label or the title gives it."""
    if not sentence.opens_line:
        return 0
    if rated := _SEVERITY.get(re.sub(r"^\W+|\W+$", "", sentence.label_cues)):
        return rated
    titles = bad_news.harmful(f"{sentence.label_cues} | {sentence.title}")
    if _SLIGHT_TITLE.search(titles):
        return 0
    return 2 if _SEVERE_TITLE.search(titles) else 1.2 if _FINDING_TITLE.search(titles) else 0
