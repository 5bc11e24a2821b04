"""Rewords an ask that points at something on the page, so that it says where to look.

An ask cannot be left out, and what its "that" means seldom fits beside it.
"""

import re

_THINGS = (
    r"plan|changes?|fix(?:es)?|edits?|update|approach|direction|design|proposal|draft|commands?|steps?|script|query"
    r"|SQL|lines?|snippet|migrations?|cleanup|URL|link|values?|settings|configs?|options?|issues?|items|files|tests|secrets|variables|configuration|images|agents|patch|prompt|text"
)
_END = r"(?=[.?]$|[,;]| —| (?:now|next|first|too|for|while|and|or|before|after|when|to|in|on|at|from)\b)"
_REWORDINGS = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"\b(?:this|that|these|those) ((?:(?!the |an? )[\w-]+ ){{0,2}}(?:{_THINGS})){_END}", r"the \1 in my reply"),
        (
            rf"\b((?i:which|any|either|one)) of (?:these|those|them)(?:{_END}|(?= (?:is|do|would) ))",
            r"\1 of the options in my reply",
        ),
        (rf"\b((?:steps?|option|phase) \d(?: and \d)?){_END}", r"\1 in my reply"),
        (
            rf"\b((?i:do|proceed with|go ahead with|implement|apply|make|post|run|build|start on|approve))"
            rf" (?:it|this|that|these|those|them|all of that){_END}",
            r"\1 what my reply describes",
        ),
        (r"\b((?i:proceed|go ahead))(?=\?$)", r"\1 with what my reply describes"),
        (
            r"^(?:Which(?: \w+)?|(?:Which|What)(?: \w+)? (?:do|would) you (?:prefer|want))\?$",
            "Which of the options in my reply do you want?",
        ),
        (r"^(?:Then|After that,|Once that(?:['’]s| is) \w+,) ", "After the steps in my reply, "),
    )
)


def with_pointer(ask: str) -> str:
    """Empty if it points at nothing, or already says where."""
    if "my reply" in ask.lower():
        return ""
    reworded = (pattern.sub(replacement, ask, count=1) for pattern, replacement in _REWORDINGS)
    return next((text for text in reworded if text != ask), "")
