"""Tells what a wording takes for granted, and so whether a listener can follow it."""

import re
from typing import NamedTuple

from narrator.summary.offline.cues import any_of
from narrator.summary.offline.grammar import AUXILIARIES, PREPOSITIONS, VERBS

_AFTER_PRONOUN = (
    r"\W*$|['’]s|, | (?:is|was|will|would|and|or|before|after|because|for|in|on|to|with|as|up|off|now|next|again|first"
    r"|once|one)\b"
)
_PRONOUN = any_of(
    r"its?(?! (?:looks|seems|turns|turned))|they|them|their|neither",
    rf"(?:that|this|those|these)(?={_AFTER_PRONOUN})|(?<=\w )there(?=\W*$|,| can\b)",
)
_NAMES_THING = re.compile(
    r"(?i:\b(?:the|an?|your|my|our|every|each|all|both|no) )\w|(?<=\s)[A-Z][\w-]|\d|\w[._/]\w"
    r"|^\w+ (?:is|are|was|has)\b"
)
_GOES_ON = any_of(
    r"the (?:same|other|rest|former|latter|first two)|\w+thing else|this order|instead(?=\?)|ones|#\d(?= )",
    r"^(?:this|that) \w+s|^then|^fixed by",
)
_POINTS_AT = re.compile(
    r"(?:^|\b(?:\w+ed|to|of|on|in|for|with|start|make|given|covers|pull|run|because) )(?:that|this)|\b(?:those|these)"
)
_DEFINITE_SUBJECT = re.compile(r"(?:^|(?<=^if )|(?<=you want ))the")
_NOUNS = re.compile(r" ([\w-]+)(?: ([\w-]+))?")
_EXPLAINS_ITSELF = re.compile(r"my reply|: .* or ")
_ROUTINE = re.compile(r"(?i)\b(?:commit|push|merge|deploy) (?:it|this|them|these)\b")  # The work, whatever it was
_WORD = re.compile(r"\b(?!(?:the|th[eo]se|this|that|and|are|was|were|has|have|for|with|now|still)\b)[a-z]{3,}")


def stems(text: str) -> frozenset[str]:
    return frozenset(word[:5].removesuffix("s") for word in _WORD.findall(text.lower()))


_ALWAYS_KNOWN = stems("""
    app branch build change code commit conversation environment fix issue machine page problem project repo run
    sandbox session setup shell site task test time turn way work
""")
_SAYS_LITTLE = stems("""
    ahead approach approve change confirm continue direction does good like look make may okay one option pick please
    prefer proceed ready right shall should sound start thoughts three two want way what which
    would you your
""")


class Needs(NamedTuple):
    sentence_before: bool
    things: list[frozenset[str]]  # Of each, one stem must have been said

    def are_met(self, said: frozenset[str], is_jump: bool) -> bool:
        return not is_jump or not (self.sentence_before or any(map(said.isdisjoint, self.things)))


def needs_of(text: str, earlier: frozenset[str]) -> Needs:
    """`earlier` holds the stems of the sentences before it. What they do not name, the user's prompt did."""
    lower = _ROUTINE.sub("", text).lower()
    if _EXPLAINS_ITSELF.search(lower):
        return Needs(False, [])
    pointed = [_named_after(match) for match in _POINTS_AT.finditer(lower)]
    definite = [thing for thing in map(_named_after, _DEFINITE_SUBJECT.finditer(lower)) if thing & earlier]
    things = [thing for thing in pointed + definite if thing and not thing & _ALWAYS_KNOWN]
    is_bare_question = text.endswith("?") and stems(text) <= _SAYS_LITTLE  # As "Which way?"
    return Needs(has_loose_pronoun(text) or bool(_GOES_ON.search(lower)) or is_bare_question, things)


def has_loose_pronoun(text: str) -> bool:
    """Whether it says "it" or "them" before it has named anything that could be meant."""
    text = _ROUTINE.sub("", text)
    loose = _PRONOUN.search(text.lower())
    return bool(loose and not _NAMES_THING.search(text[: loose.start()]))


def _named_after(determiner: re.Match[str]) -> frozenset[str]:
    nouns = _NOUNS.match(determiner.string, determiner.end())
    first, second = nouns.groups("") if nouns else ("", "")
    is_one_word = second in AUXILIARIES or second in PREPOSITIONS or second.removesuffix("s") in VERBS
    return stems(first if is_one_word else second or first)
