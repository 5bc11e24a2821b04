"""Words that are only manners, or that only announce what follows."""

import re
from functools import lru_cache

from narrator.summary.offline.cues import RECENT_TEXTS, opening
from narrator.summary.offline.sentences import Sentence, once

_IS = r"(?: is|['’]s)"
_COURTESIES = (
    r"perfect(?: \w+)?|great|excellent|awesome|nice|good|cool|wonderful|interesting|exactly|absolutely|totally",
    r"understood|agreed|got it|found it|i see|of course|certainly|no problem|sure(?: thing)?",
    r"(?:good |great |nice )?progress|good to know|as (?:noted|mentioned) (?:previously|earlier|before|above)",
    r"i (?:won['’]t|will not) (?:dress|sugar-?coat) it(?: up)?|my (?:bad|mistake|apologies)|apologies",
    r"i(?:['’]ve| have)? (?:read|traced|checked|looked into) (?:it|this|that)(?: \w+ly)?",
    r"noted|hi|hey|hello|ah|oh|uh oh|ha|hmm|ok|okay|alright|right|yeah|well",
    rf"(?:(?:and )?(?:that|this|it){_IS} (?:an?|the) |very |\w+ly )?"
    r"(?:good|great|fair|nice|excellent|sharp|interesting|right|correct|exact|valid) "
    r"(?:question|point|catch|idea|call|news|decisions?|instinct|thinking|observation|eye|find)(?: (?:to|on) [^.,—]*)?",
    rf"(?:that|this){_IS} the (?:exact|key|real) \w+|your \w+ is (?:\w+ )?(?:right|correct|spot[ -]on)",
    rf"(?:that|this){_IS} (?:\w+ )?(?:useful|helpful)|(?:yes, )?that (?:helps|clarifies)(?: \w+)?",
    r"(?:that )?makes sense|you(?:['’]re| are) welcome",
    r"you(?:['’]re| are| were) (?:\w+ )?(?:right|correct)(?: (?:to|on) \w+(?: \w+){0,2})?|you raise a \w+ point",
    r"thanks?(?: you)?(?: for [^.,—]*)?|(?:i(?:['’]m| am) (?:\w+ ){0,3})?sorry(?: about that| for the \w+)?",
    r"i apologi[sz]e[^.,—]*|(?:i )?(?:took|had) a look",
)
_COURTESY = re.compile(
    rf"^\W{{0,4}}(?:(?:{'|'.join(_COURTESIES)})(?:\W{{0,6}}$|(?: ?[,.!:—–-]{{1,3}}\s+|—)(?:but |and )?))+", re.I
)
_FILLER = opening(
    r"(?:(?:so|now|ok|but|and),? )?(?:here (?:is|are)\b(?![^:]*: \w)|let us|below (?:is|are))",
    r"(?:[^,]{1,80}, |so |now )?let me|(?:the )?(?:\w+ )?changes (?:made|are):$",
    r".{1,80}\bhere is (?:the|a|my|what|how|why)\b[^:]*[.:]$",
    r"(?:now i|i now) (?:have|see|understand|can see)",
    r"i (?:have|see|understand) (?:the|a|enough|everything)\b(?!.* but )[^:—]*$",
    r"the (?:\w+ )?(?:issue|problem|picture) is (?:now )?clear|that is (?:it|all)|looking (?:at|back)[^,]*:$",
    r"(?:\w+ ){0,4}(?:notes?|things?|thoughts|points|details)\b[^.]{0,25}:$|(?:what|how|why) [^?]*:$",
    r"(?:\w+ ){0,3}(?:summary|recap|findings|explanation|rundown)\b"
    r"(?=:?$|\W*$| (?:of|for|from|so|below|by|and)\b| \()[^—:]*:?$",
    r"(?:reviewed|verified|checked) against [^,—:]*$|(?:i )?took a look at \S+(?: at \S+)?$",
    r"(?:\w+ing)(?: \w+)?(?:\.\.\.|…)$|what (?:i )?(?:changed|did)\W*$|status(?: update)?(?:,.*|\W*)$",
    r"(?:i (?:have )?)?found (?:the|an?) \w+\W*$",
    r"(?:the )?(?:fix|change|solution) (?:is|was) (?:simple|easy|straightforward|small|minimal)\W*$",
    r"(?:for )?example|e\.g|something like|sources?:|i hope|hope th\w+|feel free|let me know|glad|happy to",
)
_ANNOUNCES = re.compile(
    rf"(?:[^:]{{1,40}}, )?[Hh]ere(?:{_IS}| are) (an? (?:\w+ )?(?:summary|overview|breakdown) of )?"
    r"((?:all the|the|an?|\d+|how (?:I['’]d|I would|to)) [^:—]+?)[:.]"
)
_VAGUE_TOPIC = re.compile(
    r"\b(?:summary|changes?|what|picture|answer|fix|status|state|plan|breakdown|rundown|wrap-up|thing|situation)\b"
)


@lru_cache(RECENT_TEXTS)
def without_courtesy(text: str) -> str:
    return _COURTESY.sub("", text)


@once
def is_filler(sentence: Sentence) -> bool:
    rest = without_courtesy(sentence.cues)
    return not re.search(r"[\w§]", rest + sentence.label) or bool(_FILLER.match(rest))


def announced_topic(sentence: Sentence) -> str:
    """A line like "Here's the new layout:" says nothing of the layout, but does say what the reply is about."""
    match = _ANNOUNCES.fullmatch(sentence.plain) if sentence.index < 4 and "here" in sentence.cues[:40] else None
    if not match or len(match[2].split()) < 3 or _VAGUE_TOPIC.search(match[2].split(" for ")[0]):
        return ""
    return f"My reply {'describes' if match[1] or match[2].startswith('how') else 'has'} {match[2]}."
