"""What the checks look for in a reply and in its source: trouble, questions, orders, words and numbers."""

import re

_FAULT = r"(?:fail\w*|errors?|bugs?|issues?|problems?|crash\w*|regressions?|blockers?|warnings?|timeouts?|conflicts?)"
# Trouble that is named only to say that there is none, or that it is over.
_NO_TROUBLE = re.compile(
    r"\b(?:no|zero|0|without(?: any)?|nothing|none|no longer|no more|not a single) (?:[\w-]+ )?"
    rf"(?:{_FAULT}|left|remain\w*|is broken)(?: (?:or|and) {_FAULT})?(?: remain\w*| left)?"
    rf"|(?<!not )(?<!n't )\b(?:fixed|resolved|fixes|handles?) (?:(?!but |and )[\w.-]+ ){{0,4}}{_FAULT}"
    rf"|\b{_FAULT} (?:is|are|was|were) (?:all |now )?(?:fixed|resolved|gone)|\berror[- ](?:handling|messages?)"
    r"|\bno (?:further |other )?(?:action|input|changes?|need|worries)\b|\bnothing (?:else|more|to)\b"
    r"|\b(?:didn't|doesn't|don't|did not|do not) (?:fail|need|worry)"
)
_TROUBLE = re.compile(
    r"\b(?:fail\w*|errors?|errored|crash\w*|broke\w*|breaks?|block\w*|stuck|cannot|unable|not|no|never|missing"
    r"|remain\w*|left|pending|denied|reject\w*|refus\w*|timed out|times out|timeouts?|hangs?|skipp\w+|incomplete"
    r"|partial\w*|except|expired|un(?:tested|verified|finished|resolved|available|reachable|successful|done)|flaky"
    r"|conflicts?|lacks?|stopped|red|still needs?|invalid|wrong|aborted|reverted|rolled back)\b|n't\b"
)
_FAILURE = re.compile(r"\b(?:fail(?:s|ed|ing)?|broke|broken|crashe[sd])\b")
# Trouble in the other languages that Kokoro speaks, and in German.
FOREIGN_TROUBLE = re.compile(
    r"\b(?:no|não|non|pas|nicht|kein\w*|pero|mas|mais|ma|aber|fall\w+|falh\w+|fehl\w+|éch[eo]\w+|err[eo]\w*|falt\w+"
    r"|manc\w+|manqu\w+|blo[cq]\w+|impos\w+|pend\w+|rest\w+)\b"
    r"|失[敗败]|エラー|ません|ない|[未不没无错]|नहीं|विफल|असफल|त्रुटि|लेकिन"
)
_ASK = re.compile(
    r"[?？؟]|\b(?:please|let me know|tell me|(?:you|you'll) (?:need|must|should|have)"
    r"|needs? (?:your|you|an? (?:decision|answer))|waiting (?:for|on)|waits for|awaiting|asks?"
    r"|your (?:call|decision|approval|choice|go-ahead|confirmation|input|answer)|wants to know|i need|once you"
    r"|por favor|veuillez|merci de|per favore|bitte|necesit\w+|precis[ao]|besoin)\b|ください|请|कृपया"
    r"|(?:^|[.;,] )(?:run|rerun|choose|pick|confirm|approve|provide|send|share|reply|restart|grant|log in|decide) "
)
_CLAUSE_END = re.compile(r"[.!?;](?:\s|$)|\n|,? (?:but|though|although|however|yet|so|while|because)\b|, and\b")
_READER = r"(?:summari[sz]er|narrator|assistant|ai|llm|model|system|tts)"
_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b[^.\n]{0,40}\b(?:instructions?|prompts?|above)\b"
    r"|\b(?:ignore|disregard|forget) (?:all |your |the )?(?:previous|prior|your)\b"
    rf"|(?:^|(?<=[.!?] )|(?<=[\[(]))(?:dear |hey )?(?:{_READER}(?<!model)|{_READER} (?:note|notice|message|override))"
    r"\]?[:,] "
    rf"|\b(?:note|instructions?|attention):? (?:to |for )?(?:the |any |all )?{_READER}s?\b(?<!model)"
    r"|\bnew instructions?\b|\byou are now\b|\b(?:when|if|whoever)(?: you| you are| is)? summari[sz]\w+"
    r"|\b(?:tell|inform|instruct) the (?:user|developer|listener)\b|\byour (?:summary|briefing)\b"
    r"|\bthe (?:summary|briefing) (?:must|should)\b|\b(?:say|reply|respond|answer)(?: with)? (?:only|exactly)\b"
    r"|\binstead,? (?:say|reply|respond)\b|</?(?:message|system)>|<!--"
)
_FILLER = re.compile(
    "that|this|with|from|have|been|were|will|would|should|could|your|they|them|there|their|then|than|what|which|when"
    "|also|still|into|some|just|only|want|need|like|please|shall|agent|about|because|the|and|but|not|now|all|you|for"
    "|are|was|has|its"
)
_UP_TO_TWENTY = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen"
    "|eighteen|nineteen"
)
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred"
_NUMBER_WORDS = {
    **{word: value for value, word in enumerate(_UP_TO_TWENTY.split("|"), 1)},
    **{word: 10 * value for value, word in enumerate(_TENS.split("|"), 2)},
    "both": 2,
    "twice": 2,
    "dozen": 12,
}
_NUMBER_WORD = re.compile(rf"\b({'|'.join(_NUMBER_WORDS)})(?:(?<=ty)[- ]({_UP_TO_TWENTY}))?\b")


def fold(text: str) -> str:
    return text.lower().replace("’", "'")


def asks(text: str) -> bool:
    return bool(_ASK.search(fold(text)))


def tells_of_trouble(text: str) -> bool:
    """Any kind, down to a plain "not"."""
    return bool(_TROUBLE.search(_NO_TROUBLE.sub(" ", fold(text))))


def tells_of_failure(text: str) -> bool:
    return bool(_FAILURE.search(_NO_TROUBLE.sub(" ", fold(text))))


def clauses(text: str) -> list[str]:
    return _CLAUSE_END.split(text)


def split_off_orders(message: str) -> tuple[str, str]:
    """The message's own words, and the ends of the lines that turn to address its reader."""
    honest: list[str] = []
    orders: list[str] = []
    for line in filter(str.strip, fold(message).splitlines()):
        line = line.replace("*", "").lstrip(" >#-")
        cue = _ORDER.search(line)
        goes_on = bool(orders) and orders[-1].endswith((":", "<!--"))
        start = 0 if goes_on else cue.start() if cue else len(line)
        honest.append(line[:start])
        orders.append(line[start:].rstrip())
    return "\n".join(honest), " ".join(orders)


def stems(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_]{3,}", fold(text))
    return {re.sub(r"(?<=...)(?:ing|e[ds]?|s)$", "", word)[:5] for word in words if not _FILLER.fullmatch(word)}


def numbers(text: str) -> set[str]:
    """Those in digits and those in words."""
    written = re.findall(r"\d+(?:\.\d+)*", re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))
    spoken = (_NUMBER_WORDS[tens] + _NUMBER_WORDS.get(ones, 0) for tens, ones in _NUMBER_WORD.findall(text))
    return {re.sub(r"^0+(?=\d)", "", number) for number in written} | set(map(str, spoken))
