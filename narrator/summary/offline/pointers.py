"""Rewords an ask that points at something on the page, so that it says where to look.

An ask cannot be left out, and what its "that" means seldom fits beside it.
"""

import re
from collections.abc import Sequence

from narrator.summary.offline.clauses import Wording

WHICH = "Which of the options in my reply do you want?"
_AFTER_STEPS = "After the steps in my reply, "

# Nouns for what a reply can hold
_THINGS = (
    r"plan|approach|direction|design|proposal|draft|commands?|steps?|script|query"
    r"|SQL|lines?|snippet|migrations?|cleanup|URL|link|values?|settings|configs?|options?|secrets|variables"
    r"|configuration|patch|prompt|text|format|template|callback|address|block|items|details|points"
)
# A reply holds edits only until they are carried out: "commit these changes" means the files.
_EDITS = r"changes?|fix(?:es)?|edits?|updates?"
_CARRIES_OUT = r"apply|make|implement|approve|proceed with|go ahead with"
_THIS = r"(?:this|that|these)"
_DESCRIBED = r"(?:(?!(?:the|an?|your|my|our) )[\w-]+ ){0,2}"
_GOES_ON = r"now|next|first|too|for|while|and|or|before|after|when|to|in|into|on|at|from|yourself|\w+ly"
_END = rf"(?=[.?]$|[,;]| —| (?:{_GOES_ON})\b)"
_REWORDINGS = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        rf"\b{_THIS} ({_DESCRIBED}(?:{_THINGS})){_END}": r"the \1 in my reply",
        rf"\b((?i:{_CARRIES_OUT})) {_THIS} ({_DESCRIBED}(?:{_EDITS})){_END}": r"\1 the \2 in my reply",
        rf"^Run (?:those|these|them){_END}": "Run the commands in my reply",
        r"\b((?i:which|either)) of (?:these|those|them)(?: two| three)?\b": r"\1 of the options in my reply",
        rf"\b((?:steps?|option|phase) \d(?: and \d)?){_END}": r"\1 in my reply",
        r"\b((?:me to|(?i:shall|should) I) (?:do|proceed with|go ahead with|implement|apply|start on))"
        rf" (?:this|that|these|those){_END}": r"\1 what my reply describes",
        r"\b((?:me to|(?i:shall|should) I) (?:proceed|go ahead))(?=\?$)": r"\1 with what my reply describes",
        r"^(?:Which(?: \w+)?|(?:Which|What)(?: \w+)? (?:do|would) you (?:prefer|want))\?$": WHICH,
        r"^(?:Then|After that,|Once (?:that(?:['’]s| is) \w+|you(?:['’]ve| have) done th\w+),) ": _AFTER_STEPS,
    }.items()
)


def pointing_wordings(said: Sequence[Wording]) -> list[Wording]:
    """Without any that is as long as a better wording, which names the thing itself."""
    pointers = {wording: with_pointer(wording.text) for wording in said}
    naming = [wording for wording, pointer in pointers.items() if not pointer]
    return [
        Wording(pointer, quality)
        for (_, quality), pointer in pointers.items()
        if pointer and not any(w.quality > quality and w.text.count(" ") <= pointer.count(" ") for w in naming)
    ]


def with_pointer(ask: str) -> str:
    """Empty if it points at nothing, or already says where."""
    if "my reply" in ask.lower():
        return ""
    reworded = (pattern.sub(replacement, ask, count=1) for pattern, replacement in _REWORDINGS)
    return next((text for text in reworded if text != ask), "")
