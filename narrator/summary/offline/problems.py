"""The ways to say bad news. Each keeps the words that make it bad."""

import re

from narrator.summary.offline import bad_news, damage, fluency, grammar, saying
from narrator.summary.offline.clauses import Wording, wordings
from narrator.summary.offline.cues import ASIDE, anchor_of, opening
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.sentences import UNBREAKABLE, Sentence
from narrator.summary.offline.trouble import Kind, Trouble, anchor_in, may_report
from narrator.text.readable import readable

_OBJECTION = re.compile(r"\bbut \w+ \w+")
_DENIES_IN_PERSON = opening(r"i (?:did|have|could|can|will) not \w+ (?!it\b|them\b|th(?:is|ese)\W*$)\S+")
_IS_OPTION = re.compile(r"[a-e]|option \w")
_BAD_TITLES = (bad_news.SETBACK_TITLE, bad_news.CAVEAT_TITLE, grammar.NEGATION, re.compile(r"issue|problem|gap"))
_NAMES_FAULT = opening(r"(?:no|missing|broken|incorrect|wrong|stale|outdated|unhandled|unchecked) \S+ \S+")


def may_tell(sentence: Sentence, reading: Reading) -> bool:
    has_words = len(ASIDE.sub("", sentence.cues).split()) > 2 or sentence.is_prose
    is_fragment = sentence.depth and not (
        sentence.label or sentence in reading.findings or fluency.is_statement(sentence)
    )
    has_words = has_words and (not is_fragment or bool(_title_needed(_trouble(sentence, reading))))
    is_telling = sentence in reading.troubles or (has_words and sentence.kind != "row")
    is_supposed = fluency.is_supposed(sentence) and not _title_needed(_trouble(sentence, reading))
    is_fact = not _IS_OPTION.fullmatch(sentence.label_cues) and (not is_supposed or sentence in reading.troubles)
    return is_telling and is_fact and not _only_announces(sentence, reading) and may_report(sentence)


def _only_announces(sentence: Sentence, reading: Reading) -> bool:
    """As "What I can't verify" does. "**Push failed**" is set like a title, but tells."""
    trouble = reading.troubles.get(sentence)
    return fluency.is_title(sentence) and (not trouble or not trouble.anchor or grammar.is_question(sentence.cues))


def problem_wordings(sentence: Sentence, reading: Reading) -> list[Wording]:
    trouble = _trouble(sentence, reading)
    if trouble.kind is Kind.FINDING and _NAMES_FAULT.match(sentence.label_cues):
        return wordings(readable(sentence.label))
    if loss := damage.loss_alone(sentence, reading.sentences):
        return wordings(loss, "your")
    said = saying.wordings_of(sentence, trouble.anchor)
    if first := anchor_in(re.split(r"[:;] | — ", sentence.markdown)[0]):  # Its first clause may be news enough
        said = said if first == trouble.anchor else [*said, *saying.wordings_of(sentence, first)]
    if not said and trouble.anchor and sentence in reading.troubles and not grammar.ends_open(sentence.cues):
        said = wordings(saying.labelled(sentence), trouble.anchor)  # A lead-in is better than silence
    if title := _title_needed(trouble):
        unlabelled = ((text.replace(f":{UNBREAKABLE}", ", ", 1), quality) for text, quality in said)
        return [Wording(f"{title}: {grammar.lower_first(text)}", quality) for text, quality in unlabelled]
    return said


def _trouble(sentence: Sentence, reading: Reading) -> Trouble:
    known = reading.troubles.get(sentence) or reading.findings.get(sentence)
    trouble = known or Trouble(sentence, Kind.CAVEAT, 0)
    if trouble.anchor or trouble.kind is Kind.FINDING:
        return trouble
    return trouble._replace(anchor=anchor_in(sentence.markdown) or anchor_of(_OBJECTION.search(sentence.cues)))


def _title_needed(trouble: Trouble) -> str:
    """An item like "Windows support" is bad news only under its title, "Not done"."""
    sentence, title = trouble.sentence, trouble.sentence.parent
    if sentence.is_ticked is False:
        return "Still to do"
    is_bare = sentence.words < 5 or not fluency.is_statement(sentence)
    if trouble.anchor and not fluency.is_supposed(sentence):
        is_needed = is_bare and not sentence.label and sentence.cues.startswith(("not ", "could"))
    else:
        is_needed = is_bare or trouble.kind is Kind.SETBACK or fluency.is_supposed(sentence)
    is_needed = is_needed and (sentence.opens_line or is_bare) and not _DENIES_IN_PERSON.match(sentence.cues)
    can_be_said = title and title.words < 7 and not title.cues.endswith((".", "?", "!")) and sentence.kind != "row"
    is_bad = title and (trouble.kind is Kind.SETBACK or any(rule.search(title.cues) for rule in _BAD_TITLES))
    return title.plain.rstrip(":") if title and is_needed and can_be_said and is_bad else ""
