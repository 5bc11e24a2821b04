"""Tells what a wording takes for granted."""

import re
from functools import lru_cache

from narrator.summary.offline.cues import RECENT_TEXTS, any_of
from narrator.summary.offline.grammar import AUXILIARIES, PREPOSITIONS, VERBS, is_past

REPEAT_SHARE = 0.65

_AFTER_PRONOUN = (
    r"\W*$|['’]s|, | (?:is|was|will|would|and|or|before|after|because|for|in|on|to|with|as|up|off|now|next|again|first"
    r"|once|one)\b"
)
_PRONOUN = any_of(
    r"its?(?! (?:looks|seems|turns|turned))|they|them|their|neither|either(?=\W*$| as )",
    rf"(?:that|this|those|these)(?={_AFTER_PRONOUN})|(?:(?<=have )|(?<=has ))(?:that|this|those|these)(?= \w+ed\W*$)",
    r"(?<=\w )there(?=\W*$|,| can\b)",
)
_NAMES_THING = re.compile(
    r"(?i:\b(?:the|an?|your|my|our|every|each|all|both|no) )\w|(?<=\s)[A-Z][\w-]|\d|\w[._/]\w"
    r"|^\w+ (?:is|are|was|has)\b"
)
_GOES_ON = any_of(
    r"the (?:same|other|rest|former|latter|first two)|\w+thing else|this order|instead(?=\?)|ones|#\d(?= )",
    r"^(?:this|that) \w+s|^then|^or|^fixed by",
)
_POINTS_AT = re.compile(r"\b(?=(the|that|this|those|these|both|either) ([\w-]+)(?: ([\w-]+))?)")
_PROMISES = re.compile(
    r"(?:What I\b|Things (?:you|to)\b|(?:One|Two|Three|Four|A few|A couple of|Several) (?:[\w-]+ ){0,2}"
    r"(?:things?|steps?|causes|reasons|ways|options|possibilities|paths|questions?|points|notes?|caveats?|heads-up)"
    r"(?:,| (?:you|I|to|worth|depending|in there|before|if|for|on)\b))"
    r"(?:(?! (?:is|are|was|were|can now|remain|fail\w*)\b)[^:—])*\.$"
)
_ROUTINE = re.compile(r"(?i)\b(?:commit|push|merge|deploy) (?:it|this|them|these)\b")  # The work, whatever it was
_IN_MY_REPLY = re.compile(r"\bthe (?:\S+ ){1,3}in my reply")
_WORD = re.compile(r"\b(?!(?:the|th[eo]se|this|that|and|are|was|were|has|have|for|with|now|still)\b)[a-z]{3,}")


@lru_cache(RECENT_TEXTS)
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


def repeats(new: frozenset[str], said: frozenset[str]) -> bool:
    return len(new) > 1 and len(new & said) >= REPEAT_SHARE * len(new)


def things_named(text: str) -> tuple[list[frozenset[str]], list[frozenset[str]]]:
    """The stems of each thing that it calls "the ...", and of each that it calls "that ..." or the like."""
    text = _IN_MY_REPLY.sub("", text)
    found: tuple[list[frozenset[str]], list[frozenset[str]]] = [], []
    for determiner, first, second in _POINTS_AT.findall(_ROUTINE.sub("", text).lower()):
        if determiner == "that" and (first in AUXILIARIES or first.removesuffix("s") in VERBS or is_past(first)):
            continue
        is_one_word = second in AUXILIARIES or second in PREPOSITIONS or second.removesuffix("s") in VERBS
        if (thing := stems(first if is_one_word else f"{first} {second}")) and not thing <= _ALWAYS_KNOWN:
            found[determiner != "the"].append(thing)
    return found


def has_loose_pronoun(text: str) -> bool:
    """Whether it says "it" or "them" before it has named anything that could be meant."""
    text = _ROUTINE.sub("", text)
    loose = _PRONOUN.search(text.lower())
    return bool(loose and not _NAMES_THING.search(text[: loose.start()]))


def goes_on(text: str) -> bool:
    """From something before it, as "The rest can wait" does."""
    return bool(_GOES_ON.search(text.lower()))


def only_promises(text: str) -> bool:
    """As "Two things to know before you start" and "What I can't verify" do, with nothing after them."""
    return bool(_PROMISES.match(text))


def is_bare_question(text: str) -> bool:
    """As "Which way?" is."""
    return text.endswith("?") and stems(text) <= _SAYS_LITTLE
