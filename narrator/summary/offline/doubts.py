"""The words that cast doubt on a piece of work, when nothing around them explains them.

There are more ways to fail than `bad_news` can list, so here the burden is reversed: any denial or ill word counts,
unless it stands in one of the few shapes in which a report of success uses such words.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from narrator.summary.offline.bad_news import REST_OF_CLAUSE, harmful
from narrator.summary.offline.cues import RECENT_TEXTS, any_of

_BE = r"(?:is|are|was|were|been|being|gets?|got|remains?|stays?)"
_IN_GIT = r"(?:committed|pushed|staged|commit|push|merged|tracked)"

# Each is blanked, as `HARMLESS` is.
_EXPLAINED = any_of(
    # A purpose, a description of a thing, or what it is told apart from
    r"so (?:\S+ ){1,5}(?:(?:does|do|will|can) not|never)(?! (?:\w+ ){0,2}(?:yet|here))[^,;—]*",
    r"(?<!\bnote )(?<!\bbut )(?<!^)(?:that|whose|where|why|about|to (?:say|show|explain))(?! (?:i|we)\b)"
    rf"(?<!, that)(?<!\bso that)(?<!: that)(?<!\band that)(?!\w)(?: \S+){{0,2}}"
    rf"(?:(?!, so\b| (?:is|are) ){REST_OF_CLAUSE[:-1]})*",
    r"^(?:because|since) [^,]*(?=,)",
    r"(?:(?<=, )|(?<=— )|(?<=\band )|^)not (?:just|only|an?|the|one|in|on|by|part|something|§|\w+(?=\W*$))(?<!ed)",
    # Reassurance, or a check that was not tried
    r"(?:no|not any|nothing|none)(?: [\w/§-]+){0,4}? (?:changes?|changed|needed|required|necessary|else|affected"
    r"|impact|modified|to (?:do|worry|change|fix))[^,;—]*",
    r"no (?:other|more|further|additional|new|extra|need|longer|one)[^,;—]*",
    r"(?:not|never) (?:\w+ )?(?:need\w*|necessary|required?|touch|change|modify|affect\w*|alter|matter|lost|block|lock"
    r"|break|crash|leak|hurt|a problem|an issue)(?![^,;—]* because)[^,;—]*",
    r"still (?:\w+ )?(?:pass\w*|works?|working|green|clean|appl(?:y|ies)|holds?|valid|supported|available)|can still",
    r"(?:left|leaves?) (?:\S+ ){1,6}(?:alone|as is|as (?:it|they) \w+|in place|intact)|(?:the|to|on|top|bottom) left",
    r"(?:did|have|has|was|were) not(?: yet| been)* (?:re-?)?(?:run|test|tested|verify|verified)|(?<=: )not run",
    r"(?:^|(?<=: ))do not [^,;]*|falsely \w+ \w+|no remaining|\w+s zero",
    # The state of the working tree, which is only a loose end
    rf"(?:not|nothing|never|no \w+) (?:\w+ ){{0,2}}{_IN_GIT}(?: or \w+)?(?: it| them| anything)?(?: yet)?",
    rf"(?:(?:left|remain\w*|still) (?:\S+ ){{0,5}})?(?:un{_IN_GIT}|local-only)",
)
# These speak for the whole sentence.
_IS_INTENDED = any_of(
    r"as (?:you )?(?:asked|requested|expected|intended|before|designed)|intentional\w*|deliberate\w*|on purpose",
    r"by design|(?:is|are) (?:fine|ok|okay|expected|normal)|out[ -]of[ -]scope|used to|optional\w*",
)
_ADVERSE = any_of(
    # Something happened to the work, or is the matter with it
    r"fail(?:s|ed|ing|ures?)?|errored|errors? out|crash\w*|hangs|hung|hanging|froze\w*|stall\w+|stuck|dies|died",
    r"deadlock\w*|segfault\w*|panic(?:s|ked)|leak(?:s|ing)|broke|broken|breaks(?! down| out| up| ties)|chokes?|choked",
    r"tim(?:es?|ed|ing) out|killed|aborted|interrupted|halted|paused|refuses to|declined|cancell?ed",
    r"(?<!\bis )(?<!\bare )(?<!\bbe )(?<!now )(?:refused|rejected|denied|blocked)|(?:is|are) blocked (?:by|on)",
    r"rolled back|backed out|gave up|r[au]ns? out|regress(?:ed|es)|complain\w+|conflicts (?:in|with|on)",
    r"stopped working|(?:stops|stopped|exits|exited|bails|bailed) (?:\w+ )?(?:with|at|on|after|before)",
    r"(?:hits?|got|gets|getting|seeing|throws|threw|raises|raised|returns|returned|gives|gave|reports|shows|back with"
    r"|ran into|ended (?:in|with)|exposed|uncovered|introduced) (?:[\w§-]+ ){0,4}?"
    r"(?:[45]\d\ds?|\w*errors?|exceptions?|failures?|bugs?|timeouts?)",
    r"\w+s [1-9]\d* (?:\w+ )?(?:problems|violations|vulnerabilit\w+)",
    r"^(?:\w+ )?(?:error|exception|fault|conflict|timeout)(?=:|\W*$| in | on | at )",
    rf"(?:{_BE}|looks?|seems?|(?:comes?|came) (?:out|back|up)|renders?|still|now) (?:\S+ )?"
    r"(?:missing|wrong|incorrect|blank|garbled|corrupt\w*(?! \w+s)|slower|worse|red|flaky|expired|incompatible|absent)",
    rf"{_BE} (?:\w+ )?un(?:[a-z]+able|known|clear|happy|resolved|finished|supported|explained|healthy)",
    r"(?:shows?|returns?|produces?) (?:no \w+|nothing|the wrong)|no (?:effect|luck|fix|improvement|difference)",
    r"short of|halfway|too (?:slow|large|big|old)|(?:got|gets|getting) (?:worse|slower)|bounced|impossible",
    r"(?:is|are|went|now) over (?:the |its )?(?:\w+ )?(?:budget|limit|quota)",
    r"(?:dropped|fell|is|are) (?:below|under) the (?:\S+ )?(?:gate|threshold|target|minimum)|is back(?=\W*$)",
    # Something is yet to happen
    rf"{_BE} (?:\w+ )?(?:left|skipped|deferred|postponed|pending|outstanding|stubbed)|for now",
    r"(?:has|have|had) (?:still )?(?:not|never)(?: yet)? (?:been )?\w+|not (?:\S+ ){0,6}yet|yet to|not ready",
    r"(?:is|are|was|were|does|do|did) not(?=[.!]?$|[:;,]| —)|still (?:no|(?:do|does|can) not \w+)",
    r"(?<=, so )(?:no(?:ne)? \w+|nothing (?:was|has)|(?:\S+ ){1,4}(?:is|are|was|were|did) not \w+)",
    # Something is lacking
    r"(?:not|no|never) \w+(?=(?: \S+){0,5} (?:here|(?:this|the) (?:machine|sandbox|environment|container))\b)",
    r"(?:could|can) not \w+|(?:does|do) not (?:have|appear|seem|exist)",
    r"(?:is|are) not (?:installed|available|running|configured|reachable)",
)
_DOUBTFUL = any_of(
    r"not \w+|(?:has|have|is|are) no(?:thing| \w+)|never \w+|neither|still \w+|remain\w*|lacks?",
    r"needs? (?:an?|to|more|\w+ing)|only (?:been|partly|gets|works)|rejected|denied|refused|blocked",
    r"(?<!found )none|skipped(?! \w+s\b)|suppressed|i tried|workaround|misses|got lost|corrupted the",
    r"(?:was|were) (?:dropped|lost) (?:in|during|on)|that leaves",
    r"(?:is|are) (?:empty|stale|slow|\w+ \w+ behind)",
    r"(?:but|however|(?<!even )though|although|except|(?<=, )while(?= the))(?!,? (?:\w+ )?~)",
)


@lru_cache(RECENT_TEXTS)
def adverse(cues: str) -> Sequence[re.Match[str]]:
    """Something went wrong or is left undone."""
    return list(_ADVERSE.finditer(_unexplained(cues)))


@lru_cache(RECENT_TEXTS)
def doubtful(cues: str) -> Sequence[re.Match[str]]:
    """Something is denied or qualified, for better or worse."""
    return list(_DOUBTFUL.finditer(_unexplained(cues)))


@lru_cache(RECENT_TEXTS)
def _unexplained(cues: str) -> str:
    return "" if _IS_INTENDED.search(cues) else _EXPLAINED.sub("~", harmful(cues))
