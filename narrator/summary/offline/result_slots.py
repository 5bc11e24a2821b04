"""What a briefing may say of the turn's result."""

import re
from collections.abc import Iterator, Sequence

from narrator.summary.offline import fluency, results, saying, work, worth
from narrator.summary.offline.budget import Slot, fits
from narrator.summary.offline.chances import Chances
from narrator.summary.offline.clauses import Wording, wordings
from narrator.summary.offline.cues import opening
from narrator.summary.offline.filler import without_courtesy
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.results import Result
from narrator.summary.offline.sentences import Sentence

MAX_RESULTS = 3
LIKELY = 0.3
FURTHER_SHARE = 0.45  # Of its worth, for a result that follows one which has already named the work
MIN_CHANCE = 0.015
VAGUE_TOPICS = 3  # With fewer, "The implementation is complete" has not yet said what was done

_PLAN_TITLE = re.compile(r"(?:here is )?(?:my |the |a )?(?:\w+ )?(?:plan|what i (?:will|would) do)(?: of \w+)?:?")
_EFFECT = opening(r"this (?:also |now )?(?!is|was|means)(?:\w+s|should|will)")


def result_slots(
    reading: Reading, chances: Chances, is_report: bool, taken: set[Sentence], problems: Sequence[Sentence]
) -> Iterator[Slot]:
    sentences = reading.sentences
    news = list(_sentence_slots(reading, chances, is_report, taken, problems))
    if is_report and not news:
        news += _listed_changes_slot(sentences, taken)
    if not is_report and (plan := _plan_slot(sentences)):
        news = [plan, *(slot._replace(weight=slot.weight / 2) for slot in news if slot.key < plan.key)]
    yield from news
    yield from _status_slot(sentences, taken, [sentences[slot.key] for slot in news])


def green_slot(sentences: Sequence[Sentence], taken: Sequence[Sentence], is_all: bool) -> Iterator[Slot]:
    """That the checks pass is said when there is room, and last."""
    green = [s for s in sentences if s not in taken and work.is_green(s) and s.kind != "row" and not s.is_lead_in]
    green = [s for s in green if is_all or (s.words > 2 and not any(map(work.is_green, taken)))]
    if best := min(green, key=fluency.awkwardness, default=None):
        needs_label = re.match(r"\W*(?:all )?(?:pass|clean|green)|\d+ pass", best.cues)
        said = wordings(saying.labelled(best) if needs_label else without_courtesy(best.plain))
        said = [wording for wording in said if work.SAYS_GREEN.search(wording.text.lower())]
        yield Slot(said, worth.RESULT if is_all else worth.REASSURANCE, sentences[-1].index + 1)


def contents_slot(sentences: Sequence[Sentence]) -> Iterator[Slot]:
    """When no sentence can speak for a reply, its headings say what it is about."""
    headings = [s for s in sentences if s.kind == "heading" and not s.is_question and not fluency.is_supposed(s)]
    if saying.have_short_titles(headings) and not any(map(fluency.is_statement, headings)):
        yield Slot(list(saying.with_items("My reply covers", headings, "and", runs_on=True)), worth.NOTE, 0)


def _sentence_slots(
    reading: Reading, chances: Chances, is_report: bool, taken: set[Sentence], problems: Sequence[Sentence]
) -> Iterator[Slot]:
    sentences = reading.sentences
    chance = {s: chances.result[s] * (1 if result.is_clear else 0.6) for s, result in reading.results.items()}
    ranking = sorted(chance, key=lambda s: -chance[s])[:12]
    # When the message leads with its bad news, that is its result.
    chosen = [sentence for sentence in ranking[:1] if sentence in problems]
    for sentence in ranking:
        if len(chosen) == MAX_RESULTS:
            return
        is_vague = sum(len(results.topics(other)) for other in (*chosen, *problems)) < VAGUE_TOPICS
        if sentence in taken or (chosen and not _adds_to(chosen, reading.results[sentence], chance[sentence])):
            continue
        if chance[sentence] < MIN_CHANCE and not is_vague:
            return
        said = saying.wordings_of(sentence)
        if is_report and _EFFECT.match(sentence.cues) and sentences[sentence.index - 1] not in chosen:
            said = [Wording(re.sub("^This", "The change", text), quality) for text, quality in said]
        if not any(fits(text) for text, _ in said):
            continue
        if not chosen and is_report and saying.counts(sentence, parts := _numbered_titles(sentences)):
            named = saying.with_items(said[0].text.rstrip("."), parts, "and")
            yield Slot([*named, *saying.scaled(said, 0.6)], worth.RESULT, sentence.index)
            return
        if is_vague and is_report and (changes := _named_changes(sentence)):
            yield Slot(list(saying.with_items("The changes", changes, "and")), worth.RESULT, sentence.index)
            return
        is_main = is_vague or not chosen or chance[sentence] > LIKELY
        share = 1 if is_vague or not chosen else FURTHER_SHARE
        weight = max(share * worth.of(sentence, chances), worth.NOTE * is_vague)
        yield Slot(said if is_main else saying.safe(said), weight, sentence.index)
        chosen.append(sentence)


def _adds_to(chosen: Sequence[Sentence], result: Result, chance: float) -> bool:
    """A further result must be clear by ear, and say something new."""
    sentence = result.sentence
    if sentence.kind == "quote" or any(sentence.parent is other and _folds(other) for other in chosen):
        return False
    is_lead = result.is_clear and sentence.index < min(3, *(other.index for other in chosen))
    is_likely = chance > LIKELY and not fluency.is_title(sentence)
    is_clear = is_lead or is_likely or (fluency.is_plain(sentence) and not _is_aside(sentence, chosen))
    said = {topic for other in chosen for topic in results.topics(other)}
    return is_clear and bool(results.topics(sentence) - said or "`" in sentence.markdown)


def _is_aside(sentence: Sentence, chosen: Sequence[Sentence]) -> bool:
    """It is a detail, or goes on from a sentence that is not said."""
    goes_on = not sentence.opens_line and all(other.line != sentence.line for other in chosen)
    is_news = work.reports_work(sentence) or results.tells_new_behaviour(sentence) or sentence.is_stressed
    return results.is_detail(sentence) or sentence.depth > 1 or (bool(sentence.depth) and (goes_on or not is_news))


def _folds(lead_in: Sentence) -> bool:
    return lead_in.is_lead_in and (fluency.points_ahead(lead_in) or saying.counts(lead_in, lead_in.items))


def _named_changes(item: Sentence) -> Sequence[Sentence]:
    """The list that it is in, if every item has a name: all their names say more than the detail of one."""
    items = item.parent.items if item.parent and any(s.line == item.line for s in item.parent.items) else []
    are_named = all(len(s.label_cues.split()) > 1 and not re.search(r"[§./]|files?$", s.label_cues) for s in items)
    return items if len(items) > 2 and are_named and saying.have_short_titles(items) else []


def _listed_changes_slot(sentences: Sequence[Sentence], taken: set[Sentence]) -> Iterator[Slot]:
    """When a report is only a list of edits, the list is its result."""
    title = next((sentence for sentence in sentences[:2] if sentence.items and "change" in sentence.cues), None)
    if title and taken.isdisjoint(title.items) and not fluency.is_supposed(title.items[0]):
        yield Slot(list(saying.with_items("The changes", title.items, "and")), worth.RESULT, title.index)


def _plan_slot(sentences: Sequence[Sentence]) -> Slot | None:
    """A plan is its steps."""
    for title in sentences:
        if _PLAN_TITLE.fullmatch(title.cues) and len(steps := title.items or _numbered_titles(sentences)) > 1:
            return Slot(list(saying.with_items("The plan", steps, "and")), worth.RESULT, title.index)
    return None


def _numbered_titles(sentences: Sequence[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if sentence.is_numbered and not sentence.depth]


def _status_slot(sentences: Sequence[Sentence], taken: set[Sentence], news: Sequence[Sentence]) -> Iterator[Slot]:
    """An opening "Committed." or "No." is news. "Done." is not, beside a sentence that says what was done."""
    status = next((s for s in sentences[:2] if s not in taken and work.is_bare_status(s)), None)
    if not status or any(s.index < status.index or s.cues.startswith(status.cues.strip(".!")[:6]) for s in news):
        return
    if not re.search(r"done|set|finished|complete|implemented", status.cues):
        yield Slot(wordings(status.plain), worth.STATUS, status.index)
    elif not any(map(work.reports_work, news)):
        yield Slot(wordings(status.plain), worth.REASSURANCE, status.index)
