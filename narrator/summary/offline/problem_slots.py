"""What a briefing may say of the bad news."""

import re
from collections.abc import Iterator

from narrator.summary.offline import fluency, grammar, saying, worth
from narrator.summary.offline.budget import LAST_RESORT, Slot
from narrator.summary.offline.chances import Chances
from narrator.summary.offline.clauses import Wording, wordings
from narrator.summary.offline.cues import anchor_of, opening
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.trouble import Kind, Trouble, anchor_in, may_report
from narrator.text.readable import readable

MIN_CHANCE = 0.04
LIKELY = 0.2
REQUIRED = 0.35
CERTAIN = 0.5
AWKWARDNESS_FACTOR = 0.6
MAX_PROBLEMS = 3

_OBJECTION = re.compile(r"\bbut \w+ \w+")
_IS_OPTION = re.compile(r"[a-e]|option \w")
_NAMES_FAULT = opening(r"(?:no|missing|broken|incorrect|wrong|stale|outdated|unhandled|unchecked) \S+ \S+")


def problem_slots(reading: Reading, chances: Chances, taken: set[Sentence], is_bad_news: bool) -> Iterator[Slot]:
    """The likeliest that can be said. When the turn went badly, one of them is said whatever it crowds out."""
    chance = chances.problem
    likely = [s for s in list(chance)[:6] if chance[s] >= MIN_CHANCE and s not in taken and may_report(s)]
    likely = [s for s in likely if not _IS_OPTION.fullmatch(s.label_cues)]
    # Of two that are about as likely, the clearer is told.
    rivals = {s: said for s in likely[:MAX_PROBLEMS] if chance[s] > LIKELY and (said := _wordings_as_main(s, reading))}
    setbacks = [s for s in rivals if chance[s] > CERTAIN or _trouble(s, reading).kind is Kind.SETBACK]
    main = max(
        (setbacks if is_bad_news else None) or rivals,
        key=lambda s: chance[s] * AWKWARDNESS_FACTOR ** _awkwardness(s),
        default=None,
    )
    if main:
        is_setback = is_bad_news and (main in reading.troubles or chance[main] > CERTAIN)
        notice = [Wording("There is a problem.", LAST_RESORT)] * is_setback
        is_required = is_setback or chance[main] > REQUIRED
        yield Slot(rivals[main] + notice, worth.of(main, chances), main.index, is_required=is_required)
    others = [s for s in likely if s is not main and _is_worth_telling(s, chance[s], reading)]
    for sentence in others[: MAX_PROBLEMS - bool(main)]:
        said = _wordings(_trouble(sentence, reading), must_be_told=False)
        yield Slot(said if sentence.index < 2 else saying.safe(said), worth.of(sentence, chances), sentence.index)


def _wordings_as_main(sentence: Sentence, reading: Reading) -> list[Wording]:
    is_telling = sentence in reading.troubles or not fluency.is_title(sentence)
    return _wordings(_trouble(sentence, reading), must_be_told=True) if is_telling else []


def _awkwardness(sentence: Sentence) -> float:
    return fluency.awkwardness(sentence) + fluency.leans_back(sentence)


def _is_worth_telling(sentence: Sentence, chance: float, reading: Reading) -> bool:
    """The less likely it is to be the problem, the clearer it must be."""
    if sentence.kind == "row" or fluency.is_title(sentence):
        return False
    if sentence in reading.results and sentence.index < 2:
        return True
    if fluency.is_order(sentence) and sentence not in reading.troubles:
        return False
    if chance > LIKELY:
        return fluency.awkwardness(sentence) < fluency.UNSAYABLE
    is_noted = chance > LIKELY / 2 or (sentence.is_prose and bool(anchor_in(sentence.markdown)))
    return is_noted and fluency.is_plain(sentence)


def _trouble(sentence: Sentence, reading: Reading) -> Trouble:
    known = reading.troubles.get(sentence) or reading.findings.get(sentence)
    trouble = known or Trouble(sentence, Kind.CAVEAT, 0)
    if trouble.anchor or trouble.kind is Kind.FINDING:
        return trouble
    return trouble._replace(anchor=anchor_in(sentence.markdown) or anchor_of(_OBJECTION.search(sentence.cues)))


def _wordings(trouble: Trouble, must_be_told: bool) -> list[Wording]:
    sentence = trouble.sentence
    if trouble.kind is Kind.FINDING and _NAMES_FAULT.match(sentence.label_cues):
        return wordings(readable(sentence.label))
    said = saying.wordings_of(sentence, trouble.anchor)
    if first := anchor_in(re.split(r"[:;] | — ", sentence.markdown)[0]):  # Its first clause may be news enough
        said = list(dict.fromkeys([*said, *saying.wordings_of(sentence, first)]))
    if not said and must_be_told and not grammar.ends_open(sentence.cues):  # A lead-in is better than silence
        said = wordings(saying.labelled(sentence), trouble.anchor)
    if title := _title_needed(trouble):
        return [Wording(f"{title}: {grammar.lower_first(text)}", quality) for text, quality in said]
    return said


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
    can_be_said = title and title.words < 7 and not title.cues.endswith((".", "?", "!")) and sentence.kind != "row"
    return title.plain.rstrip(":") if title and is_needed and can_be_said else ""
