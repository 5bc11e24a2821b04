"""Describes each sentence by the features that have a line in `weights/parts.tsv`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from narrator.summary.offline import bad_news, doubts, fluency, grammar, results, work
from narrator.summary.offline.approaches import approach, circumstances
from narrator.summary.offline.asks import opens_choice
from narrator.summary.offline.bad_news import harmful, signs
from narrator.summary.offline.cues import RECENT_TEXTS
from narrator.summary.offline.filler import is_filler, without_courtesy
from narrator.summary.offline.flow import flow
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.tables import Features, holding, up_to

MAX_WORDS = 60
MAX_MESSAGE_WORDS = 200
SHORT_SENTENCES = 5

_WORD = re.compile(r"[a-z]+|\d+|[§?:;—✅❌⚠]")
_APOLOGY = re.compile(r"sorry|apolog|my (?:bad|mistake)")


def features(reading: Reading) -> list[Features]:
    sentences = reading.sentences
    of_message = set(_of_message(reading))
    around = set(circumstances(reading))
    all_words = list(dict.fromkeys(word for s in sentences for word in _words(s.cues)))[:MAX_MESSAGE_WORDS]
    found = []
    for sentence, facts in zip(sentences, _facts(reading), strict=True):
        each = _shared(_phrases(sentence), 14) | dict.fromkeys((*facts, *of_message, *_context(sentence, reading)), 1.0)
        for side, index in (("before", sentence.index - 1), ("after", sentence.index + 1)):
            if 0 <= index < len(sentences):
                each |= _shared({f"said just {side}: {word}" for word in _words(sentences[index].cues)}, 2)
        if kind := approach(sentence):
            broadly = "order" if "order" in kind else kind.removesuffix(" of choices")
            each |= dict.fromkeys((f"{kind}, with {circumstance}" for circumstance in around), 1.5)
            each |= _shared({f"says in {broadly}: {word}" for word in _words(sentence.cues)}, 8)
            each |= _shared({f"says around {broadly}: {word}" for word in all_words}, 2.25)
        found.append(each)
    return found


def _shared(names: set[str], usual_count: float) -> Features:
    """The more there are, the less each counts, so that length alone decides nothing."""
    return dict.fromkeys(names, min(1.0, (usual_count / max(len(names), 1)) ** 0.5))


@lru_cache(RECENT_TEXTS)
def _words(cues: str) -> Sequence[str]:
    return ["9" if word.isdigit() and word != "0" else word for word in _WORD.findall(cues)[:MAX_WORDS]]


def _phrases(sentence: Sentence) -> set[str]:
    said = _words(without_courtesy(sentence.cues))
    return {
        *(f"says: {word}" for word in said),
        *(f"says: {first} {second}" for first, second in pairwise(["^", *said, "$"])),
        *(f"says harmlessly: {word}" for word in set(said) - set(_words(harmful(sentence.cues)))),
    }


def _context(sentence: Sentence, reading: Reading) -> Iterator[str]:
    yield from (f"label says: {word}" for word in _words(sentence.label_cues))
    yield from (f"title says: {word}" for word in _words(sentence.title or sentence.section)[:12])
    if sentence.index:
        yield from (f"the one before says: {word}" for word in _words(reading.sentences[sentence.index - 1].cues)[:2])


def _facts(reading: Reading) -> Iterator[set[str]]:
    """For each sentence, all that is not a word of it."""
    sentences = reading.sentences
    mentions = Counter(topic for sentence in sentences for topic in results.topics(sentence))
    last_deed = max((s.index for s in sentences if work.reports_work(s)), default=-1)
    ranks = {sentence: rank for rank, sentence in enumerate(reading.results)}
    setting = "in a report" if reading.did_work else "in a reply"
    for sentence, in_story in zip(sentences, flow(reading), strict=True):
        topics = results.topics(sentence)
        opinions = {*_opinions(sentence, reading), *_ill_words(sentence, reading)}
        facts = {
            *_place(sentence, reading),
            *_shape(sentence),
            *opinions,
            *in_story,
            *holding(is_history=sentence in reading.history),
            f"topics {up_to(len(topics), 0, 1, 2, 4)}",
            f"shared topics {up_to(sum(mentions[topic] > 1 for topic in topics), 0, 1, 2, 4)}",
            f"result rank {up_to(ranks.get(sentence, 99), 0, 1, 2, 4)}",
            "before a deed" if sentence.index < last_deed else "after the last deed",
        }
        in_short = {f"{opinion}, in a short message" for opinion in opinions if len(sentences) <= SHORT_SENTENCES}
        yield facts | in_short | {f"{fact}, {setting}" for fact in facts}


def _place(sentence: Sentence, reading: Reading) -> Iterator[str]:
    sentences = reading.sentences
    yield "any sentence"
    yield f"from the start {up_to(sentence.index, 0, 1, 2, 4, 8)}"
    yield f"from the end {up_to(len(sentences) - 1 - sentence.index, 0, 1, 2, 4, 8)}"
    yield f"sentences {up_to(len(sentences), 1, 2, 4, 8, 16, 32)}"
    yield f"{sentence.kind} at depth {up_to(sentence.depth, 0, 1)}"
    yield from holding(
        first_line=sentence.line == sentences[0].line,
        last_line=sentence.line == sentences[-1].line,
        opens_line=sentence.opens_line,
    )


def _shape(sentence: Sentence) -> Iterator[str]:
    is_order = fluency.is_order(sentence)
    yield f"words {up_to(sentence.words, 2, 4, 8, 14, 24)}"
    yield from holding(
        question=sentence.is_question or opens_choice(sentence),
        command=grammar.is_command(sentence.cues),
        order=is_order,
        order_before_code=is_order and sentence.before_code,
        order_to_you=is_order and "you" in sentence.cues,
        statement=fluency.is_statement(sentence),
        lead_in=sentence.is_lead_in,
        before_code=sentence.before_code,
        before_list=sentence.items,
        stressed=sentence.is_stressed,
        has_bold="**" in sentence.markdown,
        has_label=sentence.label,
        names_choices=sentence.names_choices,
        leans_back=fluency.leans_back(sentence),
        supposed=fluency.is_supposed(sentence),
        filler=is_filler(sentence),
    )


def _opinions(sentence: Sentence, reading: Reading) -> Iterator[str]:
    yield from holding(
        deed=work.reports_work(sentence),
        green=work.is_green(sentence),
        concludes=results.concludes(sentence),
        new_behaviour=results.tells_new_behaviour(sentence),
        question_when_held_up=reading.is_held_up and sentence.is_question,
        command_when_held_up=reading.is_held_up and fluency.is_order(sentence),
    )
    if trouble := reading.troubles.get(sentence):
        yield from (trouble.kind.name.lower(), f"{trouble.kind.name.lower()} {trouble.gravity}")
    if finding := reading.findings.get(sentence):
        yield f"finding {up_to(finding.gravity, 2, 3, 4)}"
    if ask := reading.asks.get(sentence):
        place = "first" if sentence is next(iter(reading.asks)) else "further"
        yield from (ask.urge.name.lower(), f"{place} {ask.urge.name.lower()}", *holding(outright=ask.is_outright))
    if sentence in reading.results:
        yield f"result score {up_to(reading.results[sentence], 0, 1, 2, 3, 4, 5, 6)}"


def _ill_words(sentence: Sentence, reading: Reading) -> list[str]:
    """Whether or not the rules took them for news."""
    found, titles = signs(harmful(sentence.full_cues)), f"{sentence.title} {sentence.label_cues}"
    is_adverse = any(doubts.adverse(sentence.full_cues))
    return holding(
        adverse=is_adverse,
        adverse_but_no_news=is_adverse and sentence not in reading.troubles,
        doubtful=any(doubts.doubtful(sentence.full_cues)),
        own_failure=found.own_failure,
        failed_step=found.failed_step,
        unfinished=found.unfinished,
        caveat_words=found.caveat,
        loose_end=found.loose_end,
        excused=bad_news.EXCUSED.search(sentence.full_cues),
        recovered=bad_news.RECOVERY.search(sentence.cues),
        caveat_title=bad_news.CAVEAT_TITLE.search(titles),
        setback_title=bad_news.SETBACK_TITLE.search(titles),
        history_title=bad_news.HISTORY_TITLE.search(titles),
    )


def _of_message(reading: Reading) -> Iterator[str]:
    yield from (f"message has {ask.urge.name.lower()}" for ask in reading.asks.values())
    yield from (f"message has {trouble.kind.name.lower()}" for trouble in reading.troubles.values())
    yield from holding(
        message_ends_in_order=any(map(fluency.is_order, reading.sentences[-4:])),
        message_apologizes=any(_APOLOGY.search(sentence.cues) for sentence in reading.sentences[:2]),
    )
