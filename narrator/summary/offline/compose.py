"""Puts the result, the problem and the ask into one briefing."""

import re
from collections.abc import Iterator, Sequence

from narrator.summary.offline import fluency, grammar, results
from narrator.summary.offline.asks import Ask, Urge
from narrator.summary.offline.budget import Slot, spend
from narrator.summary.offline.choices import ask_wordings, options_of, with_items
from narrator.summary.offline.clauses import Wording, wordings
from narrator.summary.offline.sentences import CODE, Sentence
from narrator.summary.offline.trouble import Kind, Trouble

# What each part is worth, against budget.WORD_COST for each of its words.
ASK_WEIGHTS = {Urge.NEED: 14.0, Urge.OFFER: 3.0, Urge.HINT: 1.0}
SECOND_ASK_WEIGHT = 3.5
TROUBLE_WEIGHTS = {Kind.SETBACK: 13.0, Kind.CAVEAT: 6.0, Kind.FINDING: 7.0}
SECOND_TROUBLE_WEIGHT = 3.0
RESULT_WEIGHTS = (9.0, 3.4, 1.7)
CHECKS_WEIGHT = 1.3
STATUS_WEIGHT = 1.0
MIN_RESULT_SCORES = (0.5, 1.4, 2.2)

_EFFECT = re.compile(r"this (?:also |now )?(?:\w+s|should|will) (?<!is )(?<!was )(?<!means )")


def compose(sentences: Sequence[Sentence], did_work: bool, troubles: Sequence[Trouble], asks: Sequence[Ask]) -> str:
    closing = list(_ask_slots(asks, sentences))
    taken = {ask.sentence for ask in asks} | {option for ask in asks[:1] for option in options_of(ask, sentences)}
    problems = list(_trouble_slots([t for t in troubles if t.sentence not in taken], sentences))
    taken |= {sentences[slot.key] for slot in problems}
    has_setback = any(trouble.kind is Kind.SETBACK for trouble in troubles)
    opening = list(_result_slots(sentences, taken, did_work, sentences[problems[0].key] if problems else None))
    if not has_setback:
        opening += _reassurance([s for s in sentences if s not in taken], is_all=not opening)
    # An explanation is easiest to follow in its own order.
    told = [*_in_order(opening), *_in_order(problems)] if did_work else _in_order(opening + problems)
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
    for ask in asks[1:2]:
        is_alternative = ask.sentence.cues.startswith("or ") and ask.sentence.index == first.sentence.index + 1
        is_its_own = len(ask.sentence.cues.split()) > 5 and not options_of(ask, sentences)
        if is_alternative or (ask.urge is Urge.NEED and is_its_own):
            weight = ASK_WEIGHTS[first.urge] * 0.6 if is_alternative else SECOND_ASK_WEIGHT
            yield Slot(ask_wordings(ask, sentences), weight, ask.sentence.index)


def _trouble_slots(troubles: Sequence[Trouble], sentences: Sequence[Sentence]) -> Iterator[Slot]:
    costs = {trouble: fluency.awkwardness(trouble.sentence) + fluency.leans_back(trouble.sentence) for trouble in troubles[:10]}
    chosen: list[Sentence] = []
    for trouble in sorted(costs, key=lambda t: 0.45 * costs[t] - t.gravity + 0.03 * t.sentence.index):
        sentence = trouble.sentence
        is_optional = bool(chosen) or trouble.kind is Kind.FINDING or trouble.gravity < 1.6
        if len(chosen) == 2 or (is_optional and costs[trouble] >= fluency.UNSAYABLE) or any(_repeats(sentence, other) for other in chosen):
            continue
        weight = SECOND_TROUBLE_WEIGHT if chosen or trouble.gravity < 1.6 else TROUBLE_WEIGHTS[trouble.kind]
        said = _wordings(sentence, trouble.anchor)
        title = sentence.parent
        if not trouble.anchor and not fluency.is_statement(sentence) and title and len(title.cues.split()) < 6:
            # "Windows support" is bad news only under its title, "Not done".
            said = [Wording(f"{title.plain.rstrip(':')}: {grammar.lower_first(text)}", quality) for text, quality in said]
        if trouble.kind is Kind.SETBACK and not chosen:
            said.append(Wording("There is a problem.", 0.2))
        needs_context = is_optional and fluency.leans_back(sentence) and not re.match(r"\W*(?:\w+,? )?(?:this|that)\b", sentence.cues)
        chosen.append(sentence)
        yield Slot(said, weight, sentence.index, sentence.index - 1 if needs_context else None)


def _result_slots(sentences: Sequence[Sentence], taken: set[Sentence], did_work: bool, problem: Sentence | None) -> Iterator[Slot]:
    ranking = results.ranked(sentences, did_work)
    # When the message leads with its bad news, that is its result.
    chosen = [ranking[0][1]] if ranking and ranking[0][1] is problem else []
    for score, sentence in ranking[:10]:
        if len(chosen) == len(RESULT_WEIGHTS) or (score < MIN_RESULT_SCORES[len(chosen)] and (chosen or taken)):
            return
        if sentence in taken or any(_repeats(sentence, other) or (sentence.parent is other and _folds(other)) for other in chosen):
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
        if said:
            yield Slot(said, RESULT_WEIGHTS[len(chosen)], sentence.index, after)
            chosen.append(sentence)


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
    text = fluency.PRAISE.sub("", sentence.spoken)
    said = wordings(text, anchor)
    if sentence.label and sentence.label_cues != "before" and anchor in sentence.cues and grammar.is_complete(sentence.cues) and not grammar.is_third_person(sentence.cues.split()[0]):
        said += [Wording(text, quality * 0.9) for text, quality in wordings(sentence.plain, anchor)]
    stem = said[0].text.rstrip(".") if said else ""
    if fluency.points_ahead(sentence):
        return fluency.opening_of(sentence) or said
    if stem and _folds(sentence):
        return [*with_items(stem, sentence.items, "and"), *(Wording(text, quality * 0.7) for text, quality in said)]
    return said


def _folds(sentence: Sentence) -> bool:
    """Whether it counts a list whose short titles can be said in one breath with it."""
    titles = [item.label_cues or item.cues for item in sentence.items]
    are_short = all(len(title.split()) <= 7 and not re.search(r"\d|" + CODE, title) for title in titles)
    is_counted = any(word in grammar.NUMBERS or word.isdigit() for word in grammar.words_of(sentence.cues))
    return sentence.is_lead_in and is_counted and 1 < len(titles) < 7 and are_short


def _repeats(one: Sentence, other: Sentence) -> bool:
    first, second = ({word[:5] for word in re.findall(r"[a-z]{4,}", s.markdown.lower())} for s in (one, other))
    return len(first & second) > 0.6 * len(first)
