"""Puts the result, the problem and the ask into one briefing."""

import re
from collections.abc import Iterator, Sequence

from narrator.summary.offline import fluency, grammar, results, saying, work
from narrator.summary.offline.asks import Ask, Urge
from narrator.summary.offline.budget import Slot, fits, spend
from narrator.summary.offline.choices import ask_wordings, options_of
from narrator.summary.offline.clauses import Wording, wordings
from narrator.summary.offline.cues import opening
from narrator.summary.offline.filler import is_filler
from narrator.summary.offline.results import Result
from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.trouble import GRAVE, NOTABLE, SERIOUS, Kind, Trouble
from narrator.text.readable import readable

# What each part is worth, against budget.WORD_COST for each of its words.
NEED = 14.0
SETBACK = 13.0
CAVEAT = 9.5
RESULT = 9.0
FINDING = 7.0
NOTE = 5.0
SECOND_ASK = 3.5
SECOND_RESULT = 3.4
OFFER = 3.0
MINOR = 2.6
THIRD_RESULT = 1.7
REASSURANCE = 1.3

MIN_FIRST_SCORE = -0.3
MIN_FURTHER_SCORES = (1.4, 2.2)
SAFE_QUALITY = 0.66
VAGUE_TOPICS = 3  # With fewer, "The implementation is complete" has not yet said what was done

_NAMES_FAULT = opening(r"(?:no|missing|broken|incorrect|wrong|stale|outdated|unhandled|unchecked) \S+ \S+")
_PLAN_TITLE = re.compile(r"(?:here is )?(?:my |the |a )?(?:\w+ )?(?:plan|what i (?:will|would) do)(?: of \w+)?:?")
_THE_REST = opening(r"everything else|the rest|otherwise")
_THIS_IS = opening(r"(?:\w+,? )?this (?:is|will)")
_EFFECT = opening(r"this (?:also |now )?(?!is|was|means)(?:\w+s|should|will)")


def compose(sentences: Sequence[Sentence], did_work: bool, troubles: Sequence[Trouble], asks: Sequence[Ask]) -> str:
    options = [option for ask in asks[:1] for option in options_of(ask, sentences)]
    taken = {*(ask.sentence for ask in asks), *options}
    problems = list(_problem_slots([trouble for trouble in troubles if trouble.sentence not in taken]))
    told = [sentences[slot.key] for slot in problems]
    taken |= {*told, *(o.parent for o in options if o.parent and saying.counts(o.parent, options))}
    news = list(_result_slots(sentences, did_work, taken, told))
    if did_work and not news:
        news += _listed_changes_slot(sentences, taken)
    if not did_work and (plan := _plan_slot(sentences)):
        news = [plan, *(slot._replace(weight=slot.weight / 2) for slot in news if slot.key < plan.key)]
    if not any(trouble.kind is Kind.SETBACK for trouble in troubles):
        rest = [sentence for sentence in sentences if sentence not in taken]
        news += _green_slot(rest, is_all=not news) if did_work else []
        news += _status_slot(rest, [sentences[slot.key] for slot in news if slot.key < len(sentences)])
    if not news and not problems:
        news += _contents_slot(sentences)
    # An explanation, or a report that leads with its bad news, is easiest to follow in its own order.
    speaks_of_rest = any(_THE_REST.match(sentences[slot.key].cues) for slot in news if slot.key < len(sentences))
    carries_on = any(_carries_on(sentences[slot.key], told) for slot in news if slot.key < len(sentences))
    is_result_first = did_work and all(slot.key for slot in problems) and not speaks_of_rest and not carries_on
    parts = (news, problems) if is_result_first else (news + problems,)
    slots = [slot for part in parts for slot in sorted(part, key=lambda slot: slot.key)]
    wanted = sorted(_ask_slots(asks, sentences), key=lambda slot: slot.key)
    if wanted and asks[0].is_needed and not options and fluency.points_back(asks[0].sentence):
        slots += _proposal_slot(asks[0].sentence, sentences, {slot.key for slot in slots + wanted})
    return spend(slots + wanted)


def _carries_on(result: Sentence, problems: Sequence[Sentence]) -> bool:
    """As "Someone has to renew it" does, after the problem that names the thing."""
    follows = any(result.index == problem.index + 1 and result.line == problem.line for problem in problems)
    return follows and bool(re.search(r"\b(?:it|them)\b", result.cues))


def _listed_changes_slot(sentences: Sequence[Sentence], taken: set[Sentence]) -> Iterator[Slot]:
    """When a report is only a list of edits, the list is its result."""
    title = next((sentence for sentence in sentences[:2] if sentence.items and "change" in sentence.cues), None)
    if title and taken.isdisjoint(title.items) and not fluency.is_supposed(title.items[0]):
        yield Slot(list(saying.with_items("The changes", title.items, "and")), RESULT, title.index)


def _proposal_slot(ask: Sentence, sentences: Sequence[Sentence], told: set[int]) -> Iterator[Slot]:
    paragraph = [s for s in sentences[: ask.index] if s.line == ask.line and not fluency.leans_back(s)]
    before = max(reversed(paragraph), key=lambda sentence: sentence.names_choices, default=None)
    if before and before.index not in told and fluency.awkwardness(before) < fluency.CLEAR and not is_filler(before):
        yield Slot(_safe(saying.wordings_of(before)), RESULT if before.names_choices else NOTE, before.index)


def _ask_slots(asks: Sequence[Ask], sentences: Sequence[Sentence]) -> Iterator[Slot]:
    if not asks or asks[0].urge is Urge.HINT:
        return
    first = asks[0].sentence
    said = ask_wordings(asks[0], sentences)
    if asks[0].is_needed:
        said.append(Wording("I have a question for you." if first.is_question else "I need your input.", 0.1))
    weight = NEED if asks[0].is_needed else OFFER
    yield Slot(said, weight, first.index, is_required=asks[0].is_needed)
    for ask in asks[1:3]:
        other = ask.sentence
        if other.cues.startswith("or ") and other.index == first.index + 1:
            yield Slot(ask_wordings(ask, sentences), weight * 0.6, other.index, after=first.index)
        elif ask.is_needed and (other.words > 5 or other.depth) and not options_of(ask, sentences):
            yield Slot(ask_wordings(ask, sentences), SECOND_ASK, other.index)


def _problem_slots(troubles: Sequence[Trouble]) -> Iterator[Slot]:
    """The gravest problem that can be said, and a second if it is serious too."""
    gravest = sorted(troubles, key=lambda trouble: -trouble.gravity)[:10]
    cost = {t: fluency.awkwardness(t.sentence) + fluency.leans_back(t.sentence) for t in gravest}
    first = None
    for trouble in sorted(gravest, key=lambda t: 0.45 * cost[t] - t.gravity + 0.03 * t.sentence.index):
        sentence = trouble.sentence
        must_be_told = not first and trouble.kind is not Kind.FINDING and trouble.gravity >= SERIOUS
        tolerance = fluency.CLEAR if first and trouble.gravity < GRAVE else fluency.UNSAYABLE
        if (cost[trouble] >= tolerance and not must_be_told) or (first and _repeats(sentence, first.sentence)):
            continue
        if first and trouble.gravity < SERIOUS and trouble.kind in (first.kind, Kind.DOUBT):
            return
        if said := _problem_wordings(trouble, is_first=not first):
            needs_context = not must_be_told and fluency.leans_back(sentence) and not _THIS_IS.match(sentence.cues)
            after = sentence.index - 1 if needs_context else None
            is_required = not first and trouble.kind is Kind.SETBACK
            yield Slot(_safe(said) if first else said, _weight(trouble, not first), sentence.index, after, is_required)
            if first:
                return
            first = trouble


def _weight(trouble: Trouble, is_first: bool) -> float:
    if trouble.kind is Kind.FINDING:
        return FINDING if is_first or trouble.gravity >= GRAVE else MINOR
    if not is_first or trouble.gravity < NOTABLE:
        return MINOR
    return SETBACK if trouble.kind is Kind.SETBACK else CAVEAT if trouble.gravity >= SERIOUS else NOTE


def _problem_wordings(trouble: Trouble, is_first: bool) -> list[Wording]:
    sentence = trouble.sentence
    if trouble.kind is Kind.FINDING and _NAMES_FAULT.match(sentence.label_cues):
        return wordings(readable(sentence.label))
    said = saying.wordings_of(sentence, trouble.anchor)
    if trouble.kind is Kind.FINDING:
        return said + saying.scaled(saying.wordings_of(sentence), 0.4)
    if not said and trouble.gravity >= SERIOUS:  # A lead-in is better than silence
        said = wordings(saying.labelled(sentence), trouble.anchor)
    if title := _title_needed(trouble):
        said = [Wording(f"{title}: {grammar.lower_first(text)}", quality) for text, quality in said]
    return [*said, Wording("There is a problem.", 0.1)] if trouble.kind is Kind.SETBACK and is_first else said


def _title_needed(trouble: Trouble) -> str:
    """An item like "Windows support" is bad news only under its title, "Not done"."""
    sentence, title = trouble.sentence, trouble.sentence.parent
    if sentence.is_ticked is False:
        return "Still to do"
    is_bare = sentence.words < 5 or not fluency.is_statement(sentence)
    if trouble.anchor:
        is_needed = is_bare and not sentence.label and sentence.cues.startswith(("not ", "could"))
    else:
        is_needed = is_bare or trouble.kind is Kind.SETBACK
    return title.plain.rstrip(":") if is_needed and title and title.words < 7 and sentence.kind != "row" else ""


def _plan_slot(sentences: Sequence[Sentence]) -> Slot | None:
    """A plan is its steps."""
    for title in sentences:
        if _PLAN_TITLE.fullmatch(title.cues) and len(steps := title.items or _numbered_titles(sentences)) > 1:
            return Slot(list(saying.with_items("The plan", steps, "and")), RESULT, title.index)
    return None


def _numbered_titles(sentences: Sequence[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if sentence.is_numbered and not sentence.depth]


def _result_slots(
    sentences: Sequence[Sentence], did_work: bool, taken: set[Sentence], problems: Sequence[Sentence]
) -> Iterator[Slot]:
    ranking = results.ranked(sentences, did_work)[:12]
    # When the message leads with its bad news, that is its result.
    chosen = [result.sentence for result in ranking[:1] if result.sentence in problems[:1]]
    for result in ranking:
        sentence = result.sentence
        if len(chosen) == 3:
            return
        is_vague = sum(len(results.topics(other)) for other in (*chosen, *problems)) < VAGUE_TOPICS
        is_worthy = result.score >= (MIN_FIRST_SCORE if is_vague else MIN_FURTHER_SCORES[len(chosen) > 1])
        if not is_worthy or sentence in taken or (chosen and not _adds_to(chosen, result, did_work)):
            continue
        said, after = saying.wordings_of(sentence), None
        before = sentences[sentence.index - 1]
        if fluency.leans_back(sentence) and not is_filler(before) and not work.is_bare_status(before):
            if before in (*chosen, *problems):
                after = before.index
            elif did_work and _EFFECT.match(sentence.cues):
                said = [Wording(re.sub("^This", "The change", text), quality) for text, quality in said]
            else:
                continue
        if not any(fits(text) for text, _ in said):
            continue
        if not chosen and did_work and saying.counts(sentence, parts := _numbered_titles(sentences)):
            stem = said[0].text.rstrip(".")
            yield Slot([*saying.with_items(stem, parts, "and"), *saying.scaled(said, 0.6)], RESULT, sentence.index)
            return
        if is_vague and did_work and (changes := _named_changes(sentence)):
            yield Slot(list(saying.with_items("The changes", changes, "and")), RESULT, sentence.index)
            return
        yield Slot(
            said if is_vague or not chosen else _safe(said),
            (RESULT, SECOND_RESULT, THIRD_RESULT)[len(chosen)],
            sentence.index,
            after,
        )
        chosen.append(sentence)


def _named_changes(item: Sentence) -> Sequence[Sentence]:
    """The list that it is in, if every item has a name: all their names say more than the detail of one."""
    items = item.parent.items if item.parent and any(s.line == item.line for s in item.parent.items) else []
    are_named = all(len(s.label_cues.split()) > 1 and not re.search(r"[§./]|files?$", s.label_cues) for s in items)
    return items if len(items) > 2 and are_named and saying.have_short_titles(items) else []


def _adds_to(chosen: Sequence[Sentence], result: Result, did_work: bool) -> bool:
    """A further result must follow on from what is said, or be news in its own right."""
    sentence = result.sentence
    is_said = any(_repeats(sentence, other) or (sentence.parent is other and _folds(other)) for other in chosen)
    if is_said or not result.is_clear or sentence.words < 4 or results.is_detail(sentence):
        return False
    said = {topic for other in chosen for topic in results.topics(other)}
    if not results.topics(sentence) - said and "`" not in sentence.markdown:
        return False
    if len(said) < VAGUE_TOPICS:
        return did_work or not sentence.depth
    if not fluency.is_plain(sentence):
        return False
    follows_on = any(sentence.index == other.index + 1 and sentence.line <= other.line + 1 for other in chosen)
    if len(chosen) > 1 and not (follows_on and sentence.is_prose):
        return False
    if did_work and (results.tells_new_behaviour(sentence) or _EFFECT.match(sentence.cues)):
        return True
    if sentence.depth or sentence.kind == "heading":
        return did_work and sentence.depth == 1 and work.reports_work(sentence) and not chosen[0].is_prose
    is_news = results.concludes(sentence) or sentence.is_stressed or (did_work and work.reports_work(sentence))
    return is_news or (follows_on and not sentence.is_lead_in)


def _safe(said: Sequence[Wording]) -> list[Wording]:
    """What is only an extra is not worth a deep or risky cut."""
    return [wording for wording in said if wording.quality >= SAFE_QUALITY]


def _folds(lead_in: Sentence) -> bool:
    return lead_in.is_lead_in and (fluency.points_ahead(lead_in) or saying.counts(lead_in, lead_in.items))


def _status_slot(sentences: Sequence[Sentence], news: Sequence[Sentence]) -> Iterator[Slot]:
    """An opening "Committed." or "No." is news. "Done." is not, beside a sentence that says what was done."""
    status = next(filter(work.is_bare_status, sentences[:2]), None)
    if not status or any(status.cues.strip(".!")[:6] in other.cues.split(" ")[0] for other in news):
        return
    if not re.search(r"done|set|finished|complete|implemented", status.cues):
        yield Slot(wordings(status.plain), SECOND_RESULT, status.index)
    elif not any(map(work.reports_work, news)):
        yield Slot(wordings(status.plain), REASSURANCE, status.index)


def _contents_slot(sentences: Sequence[Sentence]) -> Iterator[Slot]:
    """When no sentence can speak for a reply, its headings say what it is about."""
    headings = [s for s in sentences if s.kind == "heading" and not s.is_question and not fluency.is_supposed(s)]
    if saying.have_short_titles(headings) and not any(map(fluency.is_statement, headings)):
        yield Slot(list(saying.with_items("My reply covers", headings, "and", runs_on=True)), NOTE, 0)


def _green_slot(sentences: Sequence[Sentence], is_all: bool) -> Iterator[Slot]:
    """That the checks pass is said when there is room, and last."""
    green = [s for s in sentences if work.is_green(s) and s.kind != "row" and not s.is_lead_in]
    green = [s for s in green if is_all or s.words > 2]
    if best := min(green, key=fluency.awkwardness, default=None):
        needs_label = re.match(r"\W*(?:all )?(?:pass|clean|green)|\d+ pass", best.cues)
        said = wordings(saying.labelled(best) if needs_label else best.plain)
        said = [wording for wording in said if work.SAYS_GREEN.search(wording.text.lower())]
        yield Slot(said, RESULT if is_all else REASSURANCE, sentences[-1].index + 1)


def _repeats(one: Sentence, other: Sentence) -> bool:
    first, second = ({word[:5] for word in re.findall(r"[a-z]{4,}", s.markdown.lower())} for s in (one, other))
    return len(first & second) > 0.6 * len(first)
