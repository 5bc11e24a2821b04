"""Shortens plain prose at the ends of sentences and clauses."""

from narrator.events import MAX_SUMMARY_CHARS, MAX_SUMMARY_WORDS
from narrator.summary.offline.budget import Slot, fits, spend
from narrator.summary.offline.clauses import wordings
from narrator.summary.offline.grammar import ends_open
from narrator.summary.offline.prose import MAX_SENTENCE_CHARS, split
from narrator.summary.offline.trouble import anchor_in

MAX_SENTENCES = 12  # Read from each end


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
        stands_alone = not index or anchor or sentence is question
        slots.append(Slot(wordings(sentence, anchor), weight, index, after=None if stands_alone else index - 1))
    return spend(slots, max_words, max_chars) or _broken_off(text, max_words, max_chars)


def _broken_off(text: str, max_words: int, max_chars: int) -> str:
    """When no clause fits, an ellipsis shows that there was more."""
    words = text[: max_chars + 1].split()[:max_words]
    while len(words) > 1 and (len(" ".join(words)) >= max_chars or ends_open(words[-1].strip('"“”()'))):
        words.pop()
    return " ".join(words)[: max_chars - 1].rstrip(",;:") + "…" if words and max_chars else ""
