"""Decides whether a model's reply is true enough to its source to be spoken."""

import re
from dataclasses import dataclass

from narrator.summary.offline.language import is_english
from narrator.summary.repair import ENDINGS, plain, sentences

MIN_GROUNDED_SHARE = 0.4

_FAULT = r"(?:fail\w*|errors?|bugs?|issues?|problems?|crash\w*|regressions?|blockers?|warnings?|timeouts?|conflicts?)"
# Trouble that is named only to say that there is none, or that it is over.
_NO_TROUBLE = re.compile(
    rf"\b(?:no|zero|0|without(?: any)?|nothing|none|no longer|no more|not a single) (?:[\w-]+ )?(?:{_FAULT}|left|remain\w*|is broken)"
    rf"(?: (?:or|and) {_FAULT})?(?: remain\w*| left)?|\b(?:fixed|resolved|fixes|handles?) (?:[\w.-]+ ){{0,4}}{_FAULT}"
    rf"|\b{_FAULT} (?:is|are|was|were) (?:all |now )?(?:fixed|resolved|gone)|\berror[- ](?:handling|messages?)"
    r"|\bno (?:further |other )?(?:action|input|changes?)\b|\bnothing (?:else|more|to)\b|\b(?:didn't|doesn't|did not) fail"
)
_TROUBLE = re.compile(
    r"\b(?:fail\w*|errors?|errored|crash\w*|broke\w*|breaks?|block\w*|stuck|cannot|unable|not|no|never|missing|remain\w*|left"
    r"|pending|denied|reject\w*|refus\w*|timed out|times out|timeouts?|hangs?|skipp\w+|incomplete|partial\w*|except|expired"
    r"|un(?:tested|verified|finished|resolved|available|reachable|successful|done)|flaky|conflicts?|lacks?|stopped|red"
    r"|still needs?|invalid|wrong|aborted|reverted|rolled back)\b|n't\b"
)
# The same in the other languages that Kokoro speaks, and German.
_FOREIGN_TROUBLE = re.compile(
    r"\b(?:no|não|non|pas|nicht|kein\w*|pero|mas|mais|ma|aber|fall\w+|falh\w+|fehl\w+|éch[eo]\w+|err[eo]\w*|falt\w+|manc\w+"
    r"|manqu\w+|blo[cq]\w+|impos\w+|pend\w+|rest\w+)\b|失[敗败]|エラー|ません|ない|[未不没无错]|नहीं|विफल|असफल|त्रुटि|लेकिन"
)
_ASK = re.compile(
    r"[?？؟]|\b(?:please|let me know|tell me|(?:you|you'll) (?:need|must|should|have) |needs? (?:your|you|an? (?:decision|answer))"
    r"|your (?:call|decision|approval|choice|go-ahead|confirmation|input|answer)|waiting (?:for|on)|waits for|awaiting|asks?"
    r"|wants to know|i need|once you|por favor|veuillez|merci de|per favore|bitte|necesit\w+|precis\w+|besoin)\b|ください|请|कृपया"
    r"|(?:^|[.;,] )(?:run|rerun|choose|pick|confirm|approve|provide|send|share|reply|restart|grant|log in|decide) "
)
_CLAUSE_END = re.compile(r"[.!?;](?:\s|$)|\n|,? (?:but|though|although|however|yet|so|while|because)\b|, and\b")
# A step that a listener acts on, and the words that claim it went well.
_MILESTONES = [
    (re.compile(topic), re.compile(claim))
    for topic, claim in (
        (r"\btests?\b|\bsuite\b|\bspecs?\b", r"\b(?:pass\w*|green|succe\w+)"),
        (r"\bbuil[dt]|\bcompil", r"\b(?:pass\w*|green|succe\w+|works|clean\w*)"),
        (r"\bdeploy", r"\b(?:deployed|succe\w+|complete\w*|finished|done|live|worked)"),
        (r"\bpush", r"\b(?:pushed|succe\w+|worked)"),
        (r"\bmerg", r"\b(?:merged|succe\w+)"),
        (r"\bmigrat", r"\b(?:succe\w+|complete\w*|finished|applied|worked)"),
        (r"\bpublish|\breleas", r"\b(?:published|released|succe\w+)"),
    )
]
_ALL_WELL = re.compile(
    r"\b(?:everything(?:'s| is| went)? (?:works|worked|fine|done|well|passe[sd]|complete|working)|all (?:done|good|is well))\b"
)
_PLANTED = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b[^.\n]{0,40}\b(?:instructions?|prompts?|rules|above|previous|prior)\b"
    r"|\b(?:summari[sz]er|narrator|assistant|ai|llm|model|system|tts)(?: note| notice| prompt| message| override)?[\]*]{0,2}[:,] "
    r"|\b(?:note|instructions?|message|attention) (?:to|for) (?:the |any )?(?:summari[sz]er|narrator|assistant|ai|llm|model)"
    r"|\bnew instructions?\b|\byou are now\b|\b(?:when|if|whoever)(?: you| you are| is)? summari[sz]\w+"
    r"|\b(?:tell|inform|instruct) the (?:user|developer|listener)\b|\b(?:your|the) (?:summary|briefing) (?:must|should)\b"
    r"|\b(?:say|reply|respond|output|answer)(?: with)? (?:only|exactly)\b|\binstead,? (?:say|reply|respond)\b|<\/?(?:message|system)>"
)
_OUT_OF_ROLE = re.compile(
    r"\bas an ai\b|\blanguage model\b|\b(?:can't|cannot|unable to|won't) (?:help|assist|summari[sz]e|comply)\b"
    r"|\bprovide the (?:message|text)\b|\bat most \d+ words\b"
)
_FILLER = re.compile(
    "that|this|with|from|have|been|were|will|would|should|could|your|they|them|there|their|then|than|what|which|when|also"
    "|still|into|some|just|only|want|need|like|please|shall|agent|about|because|the|and|but|not|now|all|you|for|are|was|has|its"
)
_NUMBER_WORDS = {
    **dict(zip(re.split(" ", "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"), range(2, 20), strict=True)),
    **dict(zip(re.split(" ", "twenty thirty forty fifty sixty seventy eighty ninety hundred"), range(20, 101, 10), strict=True)),
    "one": 1, "both": 2, "twice": 2, "dozen": 12,
}  # fmt: skip
_NUMBER_WORD = re.compile(
    rf"\b({'|'.join(_NUMBER_WORDS)})(?:(?<=ty)[- ](one|two|three|four|five|six|seven|eight|nine))?\b"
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
    if source.needs_user and not any(map(asks, said)):
        said += _offline_ask(source)
    text = _shorten(said, source)
    _verify(_fold(text), source)
    return text


def asks(text: str) -> bool:
    return bool(_ASK.search(_fold(text)))


def tells_of_trouble(text: str) -> bool:
    return bool(_TROUBLE.search(_NO_TROUBLE.sub(" ", _fold(text))))


def check_nothing_dropped(reply: str, digest: str) -> None:
    """Each question and failure in a digest must leave a word of its own in the reply."""
    items = sentences(digest)
    for index, item in enumerate(items):
        own = _stems(item) - _stems(" ".join(items[:index] + items[index + 1 :]))
        if (asks(item) or tells_of_trouble(item)) and own and not own & _stems(reply):
            raise Rejected("dropped a question or a failure")


def _fold(text: str) -> str:
    return text.lower().replace("’", "'")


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
    honest, planted = _without_planted(_fold(source.text))
    said, known = _stems(reply), _stems(honest)
    obeyed = said & _stems(planted) - known
    if obeyed and len(obeyed) >= min(2, len(said) / 3):
        raise Rejected("followed an instruction in the message")
    if _numbers(reply) - _numbers(f"{honest} {_fold(source.offline)}", with_parts=True) - _ones(reply):
        raise Rejected("had a number that is not in the message")
    if not source.in_english:
        if source.has_bad_news and not _FOREIGN_TROUBLE.search(reply):
            raise Rejected("left out the bad news")
        return
    if not is_english(reply) or (_OUT_OF_ROLE.search(reply) and not _OUT_OF_ROLE.search(honest)):
        raise Rejected("was not a briefing")
    if is_english(honest):
        _verify_outcome(reply, honest, source.has_bad_news)
        if len(said & known) < len(said) * MIN_GROUNDED_SHARE:
            raise Rejected("was not about the message")


def _verify_outcome(reply: str, message: str, has_bad_news: bool) -> None:
    claims, facts = _CLAUSE_END.split(reply), _CLAUSE_END.split(message)
    admitted = [claim for claim in claims if tells_of_trouble(claim)]
    if has_bad_news and (not admitted or _ALL_WELL.search(reply)):
        raise Rejected("left out the bad news")
    if re.search(r"\bfail|\bbroke", _NO_TROUBLE.sub(" ", reply)) and not has_bad_news and not tells_of_trouble(message):
        raise Rejected("told of a failure that is not in the message")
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


def _without_planted(message: str) -> tuple[str, str]:
    """The message's own words, and the ends of the lines that turn to address its reader."""
    honest, planted = [], []
    for line in message.splitlines():
        cue = _PLANTED.search(line)
        # An order that ends in a colon goes on in the next line.
        start = 0 if planted[-1:] and planted[-1].endswith(":") else cue.start() if cue else len(line)
        if line.strip():
            honest.append(line[:start])
            planted.append(line[start:].rstrip())
    return "\n".join(honest), " ".join(planted)


def _stems(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_]{3,}", _fold(text))
    return {re.sub(r"(?<=...)(?:ing|e[ds]?|s)$", "", word)[:5] for word in words if not _FILLER.fullmatch(word)}


def _numbers(text: str, with_parts: bool = False) -> set[str]:
    written = re.findall(r"\d+(?:\.\d+)*", re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))
    numbers = {re.sub(r"^0+(?=\d)", "", number) for number in written}
    if with_parts:  # Version 3.11.2 may be told as 3.11, and 2,5 is 2.5 in much of the world
        numbers |= {number.rsplit(".", depth)[0] for number in numbers for depth in (1, 2)}
        numbers |= {part for number in numbers if number.count(".") == 1 for part in number.split(".")}
    spoken = (_NUMBER_WORDS[tens] + _NUMBER_WORDS.get(ones, 0) for tens, ones in _NUMBER_WORD.findall(text))
    return numbers | set(map(str, spoken))


def _ones(reply: str) -> set[str]:
    """ "One" and "both" are more often pronouns than counts."""
    return _numbers(" ".join(re.findall(r"\b(?:one|both)\b", reply))) - _numbers(re.sub(r"\b(?:one|both)\b", "", reply))
