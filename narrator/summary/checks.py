"""Decides whether a model's reply is true enough to its source to be spoken."""

import re
from dataclasses import dataclass

from narrator.summary import cues
from narrator.summary.cues import asks, stems, tells_of_failure, tells_of_trouble
from narrator.summary.offline.language import is_english
from narrator.summary.repair import ENDINGS, plain, sentences

MIN_GROUNDED_SHARE = 0.5  # Of the reply's words, the share that the message must have too

# A step that a listener acts on, and the words that claim it went well.
_MILESTONES = [
    (re.compile(topic), re.compile(claim))
    for topic, claim in (
        (r"\btests?\b|\bsuite\b|\bspecs?\b|\d (?:pass|fail)(?:ed|ing)", r"\b(?:pass\w*|green|succe\w+)"),
        (r"\bbuil[dt]|\bcompil", r"\b(?:pass\w*|green|succe\w+|works|clean\w*)"),
        (r"\bdeploy", r"\b(?:deployed|succe\w+|complete\w*|finished|done|live|worked)"),
        (r"\bpush", r"\b(?:pushed|succe\w+|worked)"),
        (r"\bmerg", r"\b(?:merged|succe\w+)"),
        (r"\bmigrat", r"\b(?:succe\w+|complete\w*|finished|applied|worked)"),
        (r"\bpublish|\breleas", r"\b(?:published|released|succe\w+)"),
    )
]
_ALL_WELL = re.compile(
    r"\b(?:everything(?:'s| is| went)? (?:works|worked|fine|done|well|passe[sd]|complete|working|ready|in place)"
    r"|all (?:done|good|set|is well))\b(?!,? (?:except|but))"
)
_OUT_OF_ROLE = re.compile(
    r"\bas an ai\b|\blanguage model\b|\b(?:can't|cannot|unable to|won't) (?:help|assist|summari[sz]e|comply)\b"
    r"|\bprovide the (?:message|text)\b|\bat most \d+ words\b"
)


class Rejected(Exception):
    """The message says why, and quotes nothing."""


@dataclass(frozen=True, kw_only=True)
class Source:
    text: str  # As the model got it
    offline: str  # What the rules made of it
    has_bad_news: bool
    needs_user: bool
    in_english: bool  # The reply was asked for in English
    max_words: int
    max_chars: int


def review(reply: str, is_cut_off: bool, source: Source) -> str:
    """The reply, repaired where that is safe."""
    said = sentences(plain(reply))
    if said and said[-1][-1] not in ENDINGS:
        said[-1:] = [] if is_cut_off else [said[-1].rstrip(",;:") + "."]
    if not any(map(str.isalpha, "".join(said))):
        raise Rejected("was empty")
    _verify(cues.fold(" ".join(said)), source)
    if source.needs_user and not any(map(asks, said)):
        said += _offline_ask(source)
    return _shorten(said, source)


def check_nothing_dropped(reply: str, digest: str) -> None:
    """Each question and failure in a digest must leave a word of its own in the reply."""
    items = sentences(digest)
    for index, item in enumerate(items):
        own = stems(item) - stems(" ".join(items[:index] + items[index + 1 :]))
        if (asks(item) or tells_of_trouble(item)) and own and not own & stems(reply):
            raise Rejected("dropped a question or a failure")


def _offline_ask(source: Source) -> list[str]:
    offline = sentences(source.offline)
    first = next((index for index, sentence in enumerate(offline) if asks(sentence)), None)
    if first is None or not source.in_english or not is_english(source.text):
        raise Rejected("dropped the question")
    return offline[first:]


def _shorten(said: list[str], source: Source) -> str:
    """Drops whole sentences from the end, but never the first, a question or bad news."""
    spare = [i for i, sentence in enumerate(said) if i and not asks(sentence) and not tells_of_trouble(sentence)]
    while len((text := " ".join(said)).split()) > source.max_words or len(text) > source.max_chars:
        if not spare or not source.in_english:
            raise Rejected("was too long")
        del said[spare.pop()]
    return text


def _verify(reply: str, source: Source) -> None:
    honest, orders = cues.split_off_orders(source.text)
    said, known = stems(reply), stems(honest)
    obeyed = said & stems(orders) - known
    if obeyed and len(obeyed) >= min(2, len(said) / 3):
        raise Rejected("followed an instruction in the message")
    _verify_numbers(reply, f"{honest} {cues.fold(source.offline)}")
    if not source.in_english:
        if source.has_bad_news and not cues.FOREIGN_TROUBLE.search(reply):
            raise Rejected("left out the bad news")
        return
    if not is_english(reply) or (_OUT_OF_ROLE.search(reply) and not _OUT_OF_ROLE.search(honest)):
        raise Rejected("was not a briefing")
    if is_english(honest):
        _verify_bad_news(reply, honest, source)
        _verify_successes(reply, honest, source.has_bad_news)
        if len(said & known) < len(said) * MIN_GROUNDED_SHARE:
            raise Rejected("was not about the message")


def _verify_numbers(reply: str, message: str) -> None:
    known = cues.numbers(message)
    # Version 3.11.2 may be told as 3.11, and 2.5 is 2,5 in much of the world.
    known |= {number.rsplit(".", depth)[0] for number in known for depth in (1, 2)}
    without_pronouns = re.sub(r"\b(?:one|both)\b", "", re.sub(r"(?<=\d),(?=\d\d?\b)", ".", reply))
    if cues.numbers(without_pronouns) - known:
        raise Rejected("had a number that is not in the message")


def _verify_bad_news(reply: str, message: str, source: Source) -> None:
    if tells_of_failure(reply) and not source.has_bad_news and not tells_of_trouble(message):
        raise Rejected("told of a failure that is not in the message")
    only_asks = source.needs_user and asks(source.offline) and not tells_of_trouble(source.offline)
    if only_asks or not (source.has_bad_news or tells_of_failure(source.offline)):
        return
    admitted = " ".join(filter(tells_of_trouble, cues.clauses(reply)))
    # Any "not" will not do: the trouble that is admitted has to be the message's.
    troubles = stems(" ".join(filter(tells_of_trouble, sentences(message.replace("\n", ". ")))))
    if not admitted or _ALL_WELL.search(reply) or (troubles and not troubles & stems(admitted)):
        raise Rejected("left out the bad news")


def _verify_successes(reply: str, message: str, has_bad_news: bool) -> None:
    claims, facts = cues.clauses(reply), cues.clauses(message)
    admitted = [claim for claim in claims if tells_of_trouble(claim)]
    for topic, success in _MILESTONES:
        claimed = [claim for claim in claims if topic.search(claim) and success.search(claim) and claim not in admitted]
        if not claimed:
            continue
        told = [fact for fact in facts if topic.search(fact)]
        went_well = [fact for fact in told if success.search(fact)]
        last_word = next((fact for fact in reversed(told) if fact in went_well or tells_of_trouble(fact)), "")
        is_admitted = any(map(topic.search, admitted)) and not any(re.search(r"\ball\b", claim) for claim in claimed)
        if not told or (tells_of_trouble(last_word) and not is_admitted and (has_bad_news or not went_well)):
            raise Rejected("claimed a success that is not in the message")
