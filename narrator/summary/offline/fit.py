"""Shortens plain prose at the ends of sentences and clauses."""

from typing import NamedTuple

from narrator.events import MAX_SUMMARY_CHARS, MAX_SUMMARY_WORDS
from narrator.summary.offline.budget import Plan, Step, fits, spend
from narrator.summary.offline.clauses import wordings
from narrator.summary.offline.context import repeats, stems
from narrator.summary.offline.grammar import ends_open
from narrator.summary.offline.prose import MAX_SENTENCE_CHARS, split
from narrator.summary.offline.trouble import anchor_in

MAX_SENTENCES = 12  # Read from each end
WORD_COST = 0.06


class _Choice(NamedTuple):
    text: str
    worth: float
    place: int
    after: int | None  # The sentence without which it makes no sense


def fit(text: str, max_words: int = MAX_SUMMARY_WORDS, max_chars: int = MAX_SUMMARY_CHARS) -> str:
    """Text that fits is left alone. Otherwise the last question, bad news and the opening are kept first."""
    text = " ".join(text.split())
    if fits(text, max_words, max_chars):
        return text
    reach = MAX_SENTENCES * MAX_SENTENCE_CHARS
    sentences = split(text) if len(text) <= 2 * reach else split(text[:reach])[:-1] + split(text[-reach:])[1:]
    del sentences[MAX_SENTENCES:-MAX_SENTENCES]
    question = next((sentence for sentence in reversed(sentences) if sentence.endswith("?")), None)
    slots = []
    for index, sentence in enumerate(sentences):
        anchor = anchor_in(sentence)
        weight = 12 if sentence is question else 8 if anchor else 6 / (1 + index)
        after = None if not index or anchor or sentence is question else index - 1
        slots.append([_Choice(text, weight * quality, index, after) for text, quality in wordings(sentence, anchor)])
    plans = spend(slots, Plan(state=(None, frozenset())), _step, max_words, max_chars)
    return max(plans, key=lambda plan: plan.worth).text or _broken_off(text, max_words, max_chars)


def _step(plan: Plan, choice: _Choice) -> Step | None:
    last, said = plan.state
    new = stems(choice.text)
    if choice.after not in (None, last) or repeats(new, said):
        return None
    return Step(choice.worth - WORD_COST * len(choice.text.split()), (choice.place, said | new))


def _broken_off(text: str, max_words: int, max_chars: int) -> str:
    """When no clause fits, an ellipsis shows that there was more."""
    words = text[: max_chars + 1].split()[:max_words]
    while len(words) > 1 and (len(" ".join(words)) >= max_chars or ends_open(words[-1].strip('"“”()'))):
        words.pop()
    return " ".join(words)[: max_chars - 1].rstrip(",;:") + "…" if words and max_chars else ""
