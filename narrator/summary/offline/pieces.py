"""The shortlist: each way to say each sentence that may belong in the briefing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from narrator.summary.offline import fluency, saying, work
from narrator.summary.offline.asks import Urge, opens_choice
from narrator.summary.offline.budget import fits
from narrator.summary.offline.chances import Chance, Chances, likeliest_first
from narrator.summary.offline.choices import ask_wordings, whole_ask
from narrator.summary.offline.clauses import Wording, wordings
from narrator.summary.offline.context import only_promises
from narrator.summary.offline.cues import ASIDE
from narrator.summary.offline.digests import digests
from narrator.summary.offline.filler import is_filler, without_courtesy
from narrator.summary.offline.options import options_of, with_option_named
from narrator.summary.offline.pointers import pointing_wordings
from narrator.summary.offline.problems import may_tell, problem_wordings
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.trouble import GRAVE, SERIOUS, Kind

LIKELIEST = 4
MIN_CHANCE = 0.035  # Below it a sentence would only pad
MIN_ASK_CHANCE = 0.007
LIKELY = 0.15
TURNS_TO_USER = 0.4
CERTAIN = 0.5
MIN_QUALITY = 0.3

_ADDRESSES_USER = re.compile(r"\b(?:your?|please)\b")


class Piece(NamedTuple):
    sentence: Sentence
    text: str
    quality: float
    roles: frozenset[str]  # "result", "problem" or "ask", for a wording that keeps what that part needs; or "digest"


Shortlist = list[list[Piece]]  # By sentence


def with_whole_asks(reading: Reading, chances: Chances) -> Chances:
    """Only a sentence that can be said as an ask keeps its chance. That of a step or an option goes to its lead-in."""
    sayable = {s: chance for s, chance in chances.ask.items() if _may_ask(s, chance, reading)}
    turning = [s for s in list(chances.any_ask)[:2] if chances.any_ask[s] > TURNS_TO_USER and s in sayable]
    ruled = [ask.sentence for ask in reading.asks.values() if ask.urge > Urge.HINT]
    found: Chance = defaultdict(float)
    for ask in dict.fromkeys((*_likeliest(sayable, min_chance=MIN_ASK_CHANCE), *turning, *ruled[:1])):
        chance, whole = chances.ask[ask], whole_ask(ask, reading.sentences)
        found[whole] += chance
        if ask is not whole and chance > CERTAIN and not (fluency.is_supposed(ask) or opens_choice(whole)):
            found[ask] += chance
    return chances._replace(ask=likeliest_first(found))


def pieces(reading: Reading, chances: Chances, did_work: bool) -> Shortlist:
    """The chances are those of `with_whole_asks`."""
    found: dict[Sentence, dict[str, Piece]] = {}
    for role, sentence, said in _worded(reading, chances, did_work):
        for wording, quality in said:
            text = with_option_named(wording, reading.sentences)
            if quality >= MIN_QUALITY * (role == "result") and fits(text) and not only_promises(text):
                by_text = found.setdefault(sentence, {})
                without_aside = by_text.get(ASIDE.sub("", text))
                roles = without_aside.roles if without_aside else frozenset()
                by_text.setdefault(text, Piece(sentence, text, quality, roles))
                for other, piece in by_text.items():
                    if other == text or (role == "problem" and other.startswith(text[:-1])):
                        by_text[other] = piece._replace(roles=piece.roles | {role})
    return [list(by_text.values()) for by_text in found.values()]


def _worded(reading: Reading, chances: Chances, did_work: bool) -> Iterator[tuple[str, Sentence, Iterable[Wording]]]:
    sentences = reading.sentences
    asks = list(chances.ask)
    main = [ask for ask in asks[:1] if ask.is_question or chances.ask[ask] > LIKELY]
    options = {option for ask in main for option in options_of(ask, sentences) if option.opens_line}
    options -= {step for step in options if chances.ask.get(step, 0) > CERTAIN}
    for ask in (ask for ask in asks if ask not in options):
        yield "ask", ask, _ask_wordings(ask, reading)
    problems = _problems(reading, chances, options)
    for problem in problems:
        yield "problem", problem, problem_wordings(problem, reading)
    context = [before for sentence in (*main, *problems[:1]) for before in _leading_up_to(sentence, sentences)]
    results = _likeliest(
        {s: chance for s, chance in chances.result.items() if _may_sum_up(s, chance, reading)}, at_least=2
    )
    lead = [reading.lead] if reading.lead else []
    for result in dict.fromkeys((*lead, *results, *context)):
        if result not in options and not (result.index and (result in asks or work.is_green(result))):
            yield "result", result, _result_wordings(result, reading, did_work)
    for status in filter(work.is_bare_status, sentences[:2]):
        yield "result", status, wordings(status.plain)
    if green := min(filter(_tells_green, sentences), key=fluency.awkwardness, default=None):
        yield "result", green, _green_wordings(green)
    for title, said in digests(sentences, [*lead, *results], did_work):
        yield "digest", title, said


def _may_sum_up(sentence: Sentence, chance: float, reading: Reading) -> bool:
    return sentence in reading.results or (chance > LIKELY and _tells(sentence))


def _tells(sentence: Sentence) -> bool:
    is_framing = sentence.is_question or is_filler(sentence) or fluency.is_title(sentence) or sentence.kind == "row"
    is_fragment = not sentence.is_prose and not fluency.is_statement(sentence)
    return not (is_framing or is_fragment or fluency.is_supposed(sentence))


def _leading_up_to(sentence: Sentence, sentences: Sequence[Sentence]) -> list[Sentence]:
    """What its "it" or "that" may mean: the sentence before it, or the opening of that one's paragraph."""
    before = sentences[max(sentence.index - 1, 0) : sentence.index]
    openers = [s for s in sentences[: sentence.index] if s.opens_line][-1:]
    return list(filter(_tells, (*before, *openers)))


def _likeliest(chance: Chance, at_least: int = 0, min_chance: float = MIN_CHANCE) -> list[Sentence]:
    return [s for rank, s in enumerate(list(chance)[:LIKELIEST]) if rank < at_least or chance[s] >= min_chance]


def _may_ask(sentence: Sentence, chance: float, reading: Reading) -> bool:
    """What the rules take for a statement, a title or a rhetorical question must be likely."""
    if sentence.kind in ("quote", "row") or (is_filler(sentence) and sentence not in reading.asks):
        return False
    is_request = not sentence.is_question and (fluency.is_order(sentence) or _ADDRESSES_USER.search(sentence.cues))
    return sentence in reading.asks or chance > LIKELY or bool(is_request)


def _problems(reading: Reading, chances: Chances, options: set[Sentence]) -> list[Sentence]:
    likely = _likeliest({s: chance for s, chance in chances.problem.items() if may_tell(s, reading)})
    likely += [s for s in list(chances.any_problem)[:2] if chances.any_problem[s] > LIKELY and may_tell(s, reading)]
    troubles = sorted(reading.troubles.values(), key=lambda trouble: -trouble.gravity)
    gravest = (*troubles[:1], *[trouble for trouble in troubles if trouble.kind is Kind.SETBACK][:1])
    found = dict.fromkeys((*likely, *(trouble.sentence for trouble in gravest)))
    grave = {trouble.sentence for trouble in troubles if trouble.gravity >= GRAVE}  # Even in an ask's list
    return [s for s in found if s in grave or s not in options]


def _ask_wordings(sentence: Sentence, reading: Reading) -> list[Wording]:
    ask = reading.asks.get(sentence)
    said = ask_wordings(sentence, ask.anchor if ask else "", reading.sentences)
    return [*said, *pointing_wordings(said)]


def _result_wordings(sentence: Sentence, reading: Reading, did_work: bool) -> Sequence[Wording]:
    trouble = reading.troubles.get(sentence)
    is_qualified = trouble and trouble.gravity >= SERIOUS and not sentence.index
    said = saying.wordings_of(sentence, trouble.anchor if trouble and is_qualified else "")
    if did_work and re.match(r"this (?:also |now )?(?!is|was|means)(?:\w+s|should|will) ", sentence.cues):
        return [*said, *(Wording(re.sub("^This", "The change", text), quality * 0.95) for text, quality in said)]
    return said


def _tells_green(sentence: Sentence) -> bool:
    return work.is_green(sentence) and sentence.kind != "row" and not sentence.is_lead_in


def _green_wordings(green: Sentence) -> list[Wording]:
    needs_label = re.match(r"\W*(?:all )?(?:pass|clean|green)|\d+ pass", green.cues)
    said = wordings(saying.labelled(green) if needs_label else without_courtesy(green.plain))
    return [wording for wording in said if work.SAYS_GREEN.search(wording.text.lower())]
