"""Puts the result, the problem and the ask into one briefing."""

import math
import re
from collections.abc import Iterator, Sequence

from narrator.summary.offline import fluency, grammar, results
from narrator.summary.offline.asks import Ask, Urge
from narrator.summary.offline.budget import Slot, spend
from narrator.summary.offline.choices import ask_wordings, options_of, with_items
from narrator.summary.offline.clauses import Wording, wordings
from narrator.summary.offline.sentences import CODE, Sentence
from narrator.summary.offline.trouble import GRAVE, NOTABLE, SERIOUS, Kind, Trouble
from narrator.text.readable import readable

# What each part is worth, against budget.WORD_COST for each of its words.
ASK_WEIGHTS = {Urge.NEED: 14.0, Urge.OFFER: 3.0, Urge.HINT: 1.0}
SECOND_ASK_WEIGHT = 3.5
SETBACK_WEIGHT = 13.0
CAVEAT_WEIGHT = 9.5
FINDING_WEIGHT = 7.0
NOTE_WEIGHT = 5.0
MINOR_WEIGHT = 2.6
RESULT_WEIGHTS = (9.0, 3.4, 1.7)
CHECKS_WEIGHT = 1.3
STATUS_WEIGHT = 1.0
MAX_RESULT_WORDS = 32
MIN_RESULT_SCORES = (0.5, 1.4, 2.2)

_NAMES_FAULT = re.compile(r"(?:no|missing|broken|incorrect|wrong|stale|outdated|unhandled|unchecked) \S+ \S")
_PLAN_TITLE = re.compile(
    r"(?:here(?:'s| is) )?(?:my |the |a )?(?:\w+ )?(?:plan|what i(?:'ll| will|'d| would) do)(?: of \w+)?:?"
)
_EFFECT = re.compile(r"this (?:also |now )?(?:\w+s|should|will) (?<!is )(?<!was )(?<!means )")


def compose(sentences: Sequence[Sentence], did_work: bool, troubles: Sequence[Trouble], asks: Sequence[Ask]) -> str:
    closing = list(_ask_slots(asks, sentences))
    taken = {ask.sentence for ask in asks} | {option for ask in asks[:1] for option in options_of(ask, sentences)}
    problems = list(_trouble_slots([t for t in troubles if t.sentence not in taken]))
    taken |= {sentences[slot.key] for slot in problems}
    has_setback = any(trouble.kind is Kind.SETBACK for trouble in troubles)
    opening = list(_result_slots(sentences, taken, did_work, sentences[problems[0].key] if problems else None))
    if not did_work and (plan := list(_plan_slot(sentences))):
        opening = plan + [slot._replace(weight=slot.weight / 2) for slot in opening if slot.key < plan[0].key]
    if not has_setback:
        opening += _reassurance([s for s in sentences if s not in taken], is_all=not opening)
    # An explanation is easiest to follow in its own order.
    told = (
        [*_in_order(opening), *_in_order(problems)]
        if did_work and all(slot.key for slot in problems)
        else _in_order(opening + problems)
    )
    return spend([*told, *_in_order(closing)])


def _in_order(slots: list[Slot]) -> list[Slot]:
    return sorted(slots, key=lambda slot: slot.key)


def _ask_slots(asks: Sequence[Ask], sentences: Sequence[Sentence]) -> Iterator[Slot]:
    if not asks:
        return
    first = asks[0]
    said = ask_wordings(first, sentences)
    if first.urge is Urge.NEED:
        said.append(Wording("I have a question for you." if first.sentence.is_question else "I need your input.", 0.25))
    yield Slot(said, ASK_WEIGHTS[first.urge], first.sentence.index)
    for ask in asks[1:3]:
        is_alternative = ask.sentence.cues.startswith("or ") and ask.sentence.index == first.sentence.index + 1
        is_sibling = ask.sentence.parent is first.sentence.parent and ask.sentence.depth > 0
        is_its_own = (is_sibling or len(ask.sentence.cues.split()) > 5) and not options_of(ask, sentences)
        if is_alternative or (ask.urge is Urge.NEED and is_its_own):
            weight = ASK_WEIGHTS[first.urge] * 0.6 if is_alternative else SECOND_ASK_WEIGHT
            yield Slot(ask_wordings(ask, sentences), weight, ask.sentence.index)


def _trouble_slots(troubles: Sequence[Trouble]) -> Iterator[Slot]:
    costs = {
        trouble: fluency.awkwardness(trouble.sentence) + fluency.leans_back(trouble.sentence)
        for trouble in troubles[:10]
    }
    chosen: list[Trouble] = []
    for trouble in sorted(costs, key=lambda t: 0.45 * costs[t] - t.gravity + 0.03 * t.sentence.index):
        sentence = trouble.sentence
        is_grave = trouble.gravity >= NOTABLE and not chosen
        tolerance = (
            math.inf
            if is_grave and trouble.kind is not Kind.FINDING
            else 1.1
            if chosen and trouble.gravity < GRAVE
            else fluency.UNSAYABLE
        )
        if costs[trouble] >= tolerance or any(_repeats(sentence, other.sentence) for other in chosen):
            continue
        if len(chosen) == 2 or (chosen and trouble.gravity < SERIOUS and trouble.kind is chosen[0].kind):
            return
        needs_context = (
            (not is_grave or trouble.kind is Kind.FINDING)
            and fluency.leans_back(sentence)
            and not re.match(r"\W*(?:\w+,? )?this\b", sentence.cues)
        )
        yield Slot(
            _trouble_wordings(trouble, not chosen),
            _weight(trouble, not chosen),
            sentence.index,
            sentence.index - 1 if needs_context else None,
        )
        chosen.append(trouble)


def _weight(trouble: Trouble, is_first: bool) -> float:
    if trouble.kind is Kind.FINDING:
        return FINDING_WEIGHT if is_first or trouble.gravity >= GRAVE else MINOR_WEIGHT
    if not is_first or trouble.gravity < NOTABLE:
        return MINOR_WEIGHT
    return (
        SETBACK_WEIGHT if trouble.kind is Kind.SETBACK else CAVEAT_WEIGHT if trouble.gravity >= SERIOUS else NOTE_WEIGHT
    )


def _trouble_wordings(trouble: Trouble, is_first: bool) -> list[Wording]:
    sentence = trouble.sentence
    said = _wordings(sentence, trouble.anchor)
    if trouble.kind is Kind.FINDING and _NAMES_FAULT.match(sentence.label_cues):
        return wordings(readable(sentence.label))
    if trouble.kind is Kind.FINDING and trouble.anchor:
        said += _scaled(_wordings(sentence), 0.5)
    if title := _title_needed(trouble):
        said = [Wording(f"{title}: {grammar.lower_first(text)}", quality) for text, quality in said]
    if trouble.kind is Kind.SETBACK and is_first:
        said.append(Wording("There is a problem.", 0.2))
    return said


def _title_needed(trouble: Trouble) -> str:
    """ "Windows support" is bad news only under its title, "Not done"."""
    sentence = trouble.sentence
    if sentence.is_ticked is False:
        return "Still to do"
    is_bare = not fluency.is_statement(sentence) or len(sentence.cues.split()) < 5
    needs_title = (trouble.kind is Kind.SETBACK and not trouble.anchor) or (
        is_bare and not sentence.label and sentence.cues.startswith(("not ", "could"))
    )
    needs_title = needs_title or (is_bare and not trouble.anchor and trouble.kind is Kind.CAVEAT)
    title = sentence.parent
    return title.plain.rstrip(":") if needs_title and title and len(title.cues.split()) < 7 else ""


def _plan_slot(sentences: Sequence[Sentence]) -> Iterator[Slot]:
    """A plan is its steps."""
    for sentence in sentences:
        if len(sentence.items) > 1 and _PLAN_TITLE.fullmatch(sentence.cues):
            yield Slot(list(with_items("The plan", sentence.items, "and")), RESULT_WEIGHTS[0], sentence.index)
            return


def _result_slots(
    sentences: Sequence[Sentence], taken: set[Sentence], did_work: bool, problem: Sentence | None
) -> Iterator[Slot]:
    ranking = results.ranked(sentences, did_work)
    # When the message leads with its bad news, that is its result.
    chosen = [ranking[0][1]] if ranking and ranking[0][1] is problem else []
    for score, sentence in ranking[:12]:
        if len(chosen) == len(RESULT_WEIGHTS) or (score < MIN_RESULT_SCORES[len(chosen)] and (chosen or taken)):
            return
        if sentence in taken or (chosen and not _adds_to(chosen, sentence, did_work)):
            continue
        said = _wordings(sentence)
        after = None
        if fluency.leans_back(sentence) and not fluency.is_filler(sentences[sentence.index - 1]):
            if sentences[sentence.index - 1] in (*chosen, problem):
                after = sentence.index - 1
            elif did_work and _EFFECT.match(sentence.cues):
                said = [Wording(re.sub("^This", "The change", text), quality) for text, quality in said]
            else:
                continue
        if any(len(text.split()) <= MAX_RESULT_WORDS for text, _ in said):
            yield Slot(said, RESULT_WEIGHTS[len(chosen)], sentence.index, after)
            chosen.append(sentence)


def _adds_to(chosen: Sequence[Sentence], sentence: Sentence, did_work: bool) -> bool:
    """A further result must follow on from what is said, or be news in its own right."""
    if fluency.is_filler(sentence) or any(
        _repeats(sentence, other) or (sentence.parent is other and _folds(other)) for other in chosen
    ):
        return False
    is_news = results.concludes(sentence) or (
        did_work and (results.describes_change(sentence) or bool(_EFFECT.match(sentence.cues)))
    )
    follows_on = any(
        sentence.index == other.index + 1 and sentence.line <= other.line + 1 and not sentence.depth for other in chosen
    )
    is_stressed = sentence.is_stressed and sentence.kind != "heading"
    is_only_content = all(len(other.cues.split()) < 8 for other in chosen) and sentence.opens_line
    is_clear = (
        not fluency.is_supposed(sentence)
        and fluency.awkwardness(sentence) < (1.8 if is_only_content else 1.2)
        and grammar.is_complete(sentence.cues)
        and len(sentence.cues.split()) > 3
    )
    return is_clear and (is_news or is_stressed or ((follows_on or is_only_content) and not sentence.is_lead_in))


def _reassurance(sentences: Sequence[Sentence], is_all: bool) -> Iterator[Slot]:
    """That it is done and that the checks pass: said when there is room."""
    if status := next(filter(results.is_bare_status, sentences), None):
        yield Slot(wordings(status.plain), STATUS_WEIGHT, status.index)
    checks = [s for s in sentences if results.is_checks(s) and not s.is_lead_in and (is_all or len(s.cues.split()) > 2)]
    if best := min(checks, key=fluency.awkwardness, default=None):
        weight = RESULT_WEIGHTS[0] if is_all else CHECKS_WEIGHT
        is_bare = re.match(r"\W*(?:all )?(?:pass|clean|green)|\d+ pass", best.cues)
        yield Slot(wordings(best.spoken if is_bare else best.plain), weight, len(sentences))


def _wordings(sentence: Sentence, anchor: str = "") -> list[Wording]:
    if topic := fluency.announced_topic(sentence):
        return wordings(topic)
    text = fluency.PRAISE.sub("", sentence.spoken)
    said = wordings(text, anchor)
    if (
        sentence.label
        and sentence.label_cues != "before"
        and anchor in sentence.cues
        and not re.match(r"(?:all|it|they|this|these|both|now)\b", sentence.cues)
        and grammar.is_complete(sentence.cues)
        and not grammar.lacks_subject(sentence.cues)
    ):
        said += _scaled(wordings(sentence.plain, anchor), 0.9)
    stem = said[0].text.rstrip(".") if said else ""
    if fluency.points_ahead(sentence):
        return fluency.opening_of(sentence) or said
    if stem and _folds(sentence):
        return [*with_items(stem, sentence.items, "and"), *_scaled(said, 0.7)]
    return said


def _scaled(said: Sequence[Wording], factor: float) -> list[Wording]:
    return [Wording(text, quality * factor) for text, quality in said]


def _folds(sentence: Sentence) -> bool:
    """Whether it counts a list whose short titles can be said in one breath with it."""
    titles = [item.label_cues or item.cues for item in sentence.items]
    are_short = all(len(title.split()) <= 7 and not re.search(r"\d|" + CODE, title) for title in titles)
    is_counted = any(word in grammar.NUMBERS or word.isdigit() for word in grammar.words_of(sentence.cues))
    return sentence.is_lead_in and is_counted and 1 < len(titles) < 7 and are_short


def _repeats(one: Sentence, other: Sentence) -> bool:
    first, second = ({word[:5] for word in re.findall(r"[a-z]{4,}", s.markdown.lower())} for s in (one, other))
    return len(first & second) > 0.6 * len(first)
