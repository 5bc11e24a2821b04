"""Ranks sentences by how well they say what came of the turn."""

import re
from collections import Counter
from collections.abc import Sequence

from narrator.summary.offline import fluency, grammar, work
from narrator.summary.offline.cues import CODE, any_of, opening, weigh
from narrator.summary.offline.filler import announced_topic, is_filler
from narrator.summary.offline.saying import wordings_of
from narrator.summary.offline.sentences import UNSPOKEN, Sentence, once

_TOPIC = re.compile(r"[A-Z]?[a-z]{4,}")
_EMPTY_TOPICS = grammar.word_set("""
    about added after alrea befor chang check clean commi compl creat every featu files final fixed fixes imple issue
    items pass passe point refac reque shoul succe tasks tests their there these thing three those updat verif which
    where worki would looks
""")
_CONCLUSION_TITLE = any_of(
    r"(?:results?|outcome|verdict|tl;?dr|bottom line|conclusion|answer|in short|net(?: effect)?|recommendation"
    r"|root cause|resolution|key (?:finding|change|insight)|summary|fix|solution|after|overall|takeaway)\W*$"
)
_ASIDE_TITLE = any_of(
    r"(?:examples?|usage|checklist|how (?:it works|to)|sources?|references?|before|praise|done well|strengths|benefits"
    r"|next steps?|notes?|nits?|minor|low|verif\w+|validation|tests?(?: results)?|testing|checks?)\W*$"
)
_CONCLUDES = any_of(
    r"^(?:so|in short|overall|net|bottom line|this means)|root cause|turns out|(?:short|direct) answer",
    r"the (?:\w+ )?(?:issue|problem|bug|cause|fix|reason|answer|culprit|difference|change) (?:is|was)",
    r"^the (?:fix|change|patch) \w+s|^(?:everything else|the rest) is done|is ready to (?:merge|ship)",
)
_RECOMMENDS = any_of(
    r"i (?:recommend|suggest|lean|propose|vote|think)",
    r"^i would (?!need|have|be|like|expect|not)\w+(?! (?:it|them|that)\b)",
    r"my (?:recommendation|instinct|suggestion|pick|vote|take)",
    r"is (?:\w+ )?(?:the )?(?:cleanest|simplest|best|safest)",
)
_NEW_BEHAVIOUR = re.compile(r"\w.*\b(?:now|no longer)\b|§ (?:now|no longer)\b")
_PLUMBING = any_of(
    r"import(?:ed)?(?! [a-z])|imports|props?|constants?|interface|types?|helpers?|variables?|fields?|struct",
    r"docstrings?|comments?|tests?|unchanged|untouched|^previously|^found|^kept",
)
_TITLE_WITH_STATUS = any_of(r"done|completed?|fixed|passed|failed|ready|resolved|implemented|successful(?:ly)?")
_NO_NEWS_LABELS = ("before", "example", "file", "path", "link", "url", "written for", "message")
_INSTRUCTS = opening(r"if|when you|you can|to \w+|now you|try|open|click|i will")


def ranked(sentences: Sequence[Sentence], did_work: bool) -> dict[Sentence, float]:
    """The score of each that can be said, best first."""
    mentions = Counter(topic for sentence in sentences for topic in topics(sentence))
    found = []
    passed = 0.0  # How much has been said before it: writers put what matters first
    for sentence in sentences:
        if announced_topic(sentence):
            found.append((sentence, 2.2 if did_work else 3.4))
        if sentence.is_question or is_filler(sentence) or work.is_bare_status(sentence):
            continue
        if work.is_green(sentence) and (sentence.index or sentence.words < 5):
            continue
        if _is_bare_title(sentence) or fluency.is_supposed(sentence) or sentence.label_cues in _NO_NEWS_LABELS:
            continue
        cost = fluency.awkwardness(sentence)
        if sentence.index < 2 and not passed and _sums_up(sentence):
            cost = min(cost, 1.5)  # The opening line is the writer's own summary, in whatever shape
        if cost >= fluency.UNSAYABLE or (fluency.points_ahead(sentence) and not wordings_of(sentence)):
            passed += 0.1 * bool(passed or sentence.depth)
            continue
        centrality = 0.15 * min(sum(mentions[topic] > 2 for topic in topics(sentence)), 5)
        merit = _as_report(sentence) if did_work else _as_answer(sentence)
        score = merit + _standing(sentence, is_first=not passed) + centrality + 3.5 / (1 + 0.6 * passed) - cost
        found.append((sentence, score))
        passed += 0.4 if sentence.depth or cost >= fluency.CLEAR else 1
    return dict(sorted(found, key=lambda pair: -pair[1]))


@once
def topics(sentence: Sentence) -> set[str]:
    """The stems of the words that say what it is about."""
    text = UNSPOKEN.sub("", f"{sentence.label} {sentence.markdown}")
    return {word[:5].lower() for word in _TOPIC.findall(text)} - _EMPTY_TOPICS


def concludes(sentence: Sentence) -> bool:
    """Whether its wording or its title marks it as a conclusion."""
    return bool(
        _is_titled_conclusion(sentence) or _CONCLUDES.search(sentence.cues) or _RECOMMENDS.search(sentence.full_cues)
    )


def tells_new_behaviour(sentence: Sentence) -> bool:
    return bool(_NEW_BEHAVIOUR.match(sentence.cues))


def is_detail(sentence: Sentence) -> bool:
    """Of how the work was done or might be used, which no listener needs."""
    return bool((sentence.depth and _PLUMBING.search(sentence.cues)) or _INSTRUCTS.match(sentence.cues))


def _is_bare_title(line: Sentence) -> bool:
    """As against "Removed:", which can be said with its list, and a first heading, which may be all the news."""
    return fluency.is_title(line) and not work.reports_work(line) and bool(line.index or line.is_lead_in)


def _sums_up(line: Sentence) -> bool:
    """As against a heading that only names a topic, or a line that only introduces what follows."""
    if line.kind == "heading":
        return line.words > 2 and bool(_TITLE_WITH_STATUS.search(line.cues))
    if line.is_lead_in:
        return line.is_prose and (work.reports_work(line) or (line.words > 5 and grammar.is_clause(line.cues)))
    return (
        line.is_prose
        and line.full_cues.strip(" .") != CODE
        and (line.words > 4 or bool(line.label) or not line.markdown[-1].isalnum() or grammar.is_clause(line.cues))
    )


def _is_titled_conclusion(sentence: Sentence) -> bool:
    is_first = sentence.opens_line and sentence.heading and sentence.line == sentence.heading.line + 1
    return bool(_CONCLUSION_TITLE.search(sentence.label_cues or (sentence.section if is_first else "")))


def _standing(sentence: Sentence, is_first: bool) -> float:
    return weigh(
        (1.5, is_first and (sentence.is_prose or not sentence.index)),
        (1.5, _is_titled_conclusion(sentence)),
        (1.1, _CONCLUDES.search(sentence.cues)),
        (-1.3, sentence.depth > 1),
        (-0.8, _INSTRUCTS.match(sentence.cues)),
        (-1.2, _ASIDE_TITLE.search(sentence.label_cues or sentence.title or sentence.section)),
    )


def _as_report(sentence: Sentence) -> float:
    reports_work = work.reports_work(sentence)
    return weigh(
        (1.1, tells_new_behaviour(sentence)),
        (0.8, reports_work),
        (1.0, reports_work and sentence.is_prose and (sentence.index < 4 or _is_titled_conclusion(sentence))),
        (-0.35, sentence.depth),
        (
            -2.0,
            sentence.label_cues in ("bug", "problem", "issue", "root cause"),
        ),  # Said alone, it would seem to be unfixed
        (-1.6, is_detail(sentence)),
    )


def _as_answer(sentence: Sentence) -> float:
    return weigh(
        (1.6, _RECOMMENDS.search(sentence.full_cues)),
        (-3.0, work.only_looked(sentence)),
        (0.6, "**" in sentence.markdown and not sentence.depth),
        (-0.35, sentence.depth),
        (-0.8, sentence.depth and not sentence.is_stressed),
        (-2.5, sentence.depth and grammar.opens_with_deed(sentence.cues)),  # "Cached results" is not a deed here
    )
