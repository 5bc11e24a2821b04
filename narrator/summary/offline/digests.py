"""Says a whole list or a row of titles in one sentence, where no single item could speak for it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from narrator.summary.offline import fluency, saying
from narrator.summary.offline.clauses import Wording
from narrator.summary.offline.sentences import Sentence

Digest = tuple[Sentence, Iterable[Wording]]  # With the sentence in whose place it is said

_PLAN_TITLE = re.compile(
    r"(?:here is )?(?:my |the |a )?(?:\w+ )?(?:plan|proposal|what i (?:will|would) do)"
    r"(?: of \w+| (?:for|to) [^,:;—]{1,50})?:?"
)


def digests(sentences: Sequence[Sentence], results: Sequence[Sentence], did_work: bool) -> Iterator[Digest]:
    """`results` are the sentences that may speak for the message, the opening one first."""
    numbered = [sentence for sentence in sentences if sentence.number and not sentence.depth]
    if did_work:
        yield from _counted_parts(results[:1], numbered)
        yield from _changes(sentences, results)
    else:
        yield from _plan(sentences, numbered)
    if not results:
        yield from _contents(sentences)


def _counted_parts(leads: Sequence[Sentence], numbered: Sequence[Sentence]) -> Iterator[Digest]:
    """As in "Both features are done", above two numbered sections."""
    for lead in leads:
        if saying.counts(lead, numbered) and (said := saying.wordings_of(lead)):
            yield lead, saying.with_items(said[0].text.rstrip("."), numbered, "and")


def _changes(sentences: Sequence[Sentence], results: Sequence[Sentence]) -> Iterator[Digest]:
    """If every item has a name, all their names say more than the detail of one."""
    titles = [result.parent for result in results if result.parent and _are_named(result.parent.items)]
    if not results:  # The report is only a list of edits
        titles = [sentence for sentence in sentences[:2] if sentence.items and "change" in sentence.cues]
    for title in titles[:1]:
        if not fluency.is_supposed(title.items[0]):
            yield title.items[0], saying.with_items("The changes", title.items, "and")


def _are_named(items: Sequence[Sentence]) -> bool:
    labels = [item.label_cues for item in items]
    are_named = all(
        len(label.split()) > 1 and not re.search(r"[§./]|files?$|^(?:wh\w+|how|still|not|next)\b", label)
        for label in labels
    )
    return len(items) > 2 and are_named and saying.have_short_titles(items)


def _plan(sentences: Sequence[Sentence], numbered: Sequence[Sentence]) -> Iterator[Digest]:
    """A plan is its steps."""
    title = next((sentence for sentence in sentences if _PLAN_TITLE.fullmatch(sentence.cues)), None)
    if title and len(steps := title.items or numbered) > 1:
        purpose = re.search(r"(?i)(?:plan|proposal)( (?:for|to) [^:]*)", title.plain)
        yield title, saying.with_items(f"The plan{purpose[1] if purpose else ''}", steps, "and")


def _contents(sentences: Sequence[Sentence]) -> Iterator[Digest]:
    """When no sentence can speak for a reply, its headings say what it is about."""
    headings = [s for s in sentences if s.kind == "heading" and not s.is_question and not fluency.is_supposed(s)]
    if saying.have_short_titles(headings) and not any(map(fluency.is_statement, headings)):
        yield headings[0], saying.with_items("My reply covers", headings, "and", runs_on=True)
