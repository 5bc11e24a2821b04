"""The shorter ways to say a sentence, each still a whole clause."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from narrator.events import MAX_SUMMARY_CHARS
from narrator.summary.offline import grammar
from narrator.summary.offline.context import has_loose_pronoun
from narrator.summary.offline.cues import ASIDE, DASHED_ASIDE, spelled_out
from narrator.summary.offline.grammar import NEGATION, VERBS, as_sentence, is_clause, is_question, words_of


class Wording(NamedTuple):
    text: str
    quality: float  # 1 for the whole sentence; less for what is lost, and for a risky cut


MAX_CUTS = 8  # Of places to start; a sentence with more is a list, and trying each is slow
SHARE_POWER = 0.4  # Under 1, since a sentence's first clause holds most of its news
PURPOSE_SAFETY = 0.55
PHRASE_SAFETY = 0.35
MIN_WORDS_BEFORE_REASON = 5
LONG_SETTING_WORDS = 10
AMPLE_WORDS = 16  # What a sentence says beyond these adds little

_OPENER = re.compile(
    r"(?:(?:so|also|and|but|however|ok(?:ay)?|well|honestly|actually|basically|additionally|finally|overall|in short"
    r"|in summary|that said|separately|anyway|concretely|meanwhile|either way|by the way|to be clear|specifically"
    r"|just so you know|(?:looking|based on) [^,]{1,45})(?:[,:]|\.\.\.|…| —) "
    r"|(?:ok so|ok(?= th)|actually|also|so|and|but|plus|(?:please )?note that) (?!that|far))+",
    re.I,
)
_IN_BRACKETS = re.compile(r"^\(([^()]*[.?])\)$")
_NEEDLESS = re.compile(r"\b(?:successfully|actually|basically|simply|really|genuinely|honestly) (?=\w)", re.I)
_PLACE = re.compile(
    r"(?<!\bis)(?<!\bare)(?<!\bnow)(?<!\bonly)(?<!ed)(?<!s)(?<!point) (?:in|at|inside) [\w.-]+"
    r"\.(?!(?:com|org|net|io|dev|app|ai)\b)[a-z]{1,5}"
    r"(?::[\d-]+|,? lines? [\d-]+)?(?= (?:to|so|that|with|by)\b|[.:;]?$| —)"
)
# A link, or a sample of JSON, after the sentence proper
_POINTER = re.compile(r"(?<=[a-z)]): [\w.-]+\.[a-z]{1,5}(?::[\d-]+)?$|(?<=[a-z]): (?:PR #\d+|\[?\{[^ ]*\}\]?)$")
_STOP = re.compile(r" ?[—–] |(?<=[\w)])—(?=\w)| -{1,2} |(?<!\b[A-Z])[;:] ")
# Where a sentence may end early, and how safely.
_CUTS = tuple(
    (re.compile(pattern), safety)
    for pattern, safety in (
        (_STOP.pattern, 1.0),
        (r", (?=(?:which|so|because|since|where|as|(?:along )?with|plus|e\.g|i\.e|such as|like|while|not)\b)", 0.97),
        (r", (?=\w{2,}ing (?!and |or ))", 0.97),
        (r" (?=(?:after (?:this|the|my) \w+|in this (?:environment|sandbox|session)|from here|for now)$)", 0.95),
        (r" (?=(?:so that|instead of|rather than|in order to|along with) )", 0.92),
        (r" (?=by \w+ing )", 0.8),
        (r" (?=since (?:\S+ ){1,5}(?:is|are|was|were|has|have|\w+n['’]t|can|will|would)\b)", 0.92),
        (r" (?=so (?:the|it|they|we|you|I|a|an|all|both|each|no|this|there)\b)", 0.92),
        (r",? (?=(?:but|though|although|whereas|however)\b)", 0.9),
        (r", (?=that )| (?=while \w+ing )", 0.8),
        (r" (?=(?:because|due to|as (?:it|they|there)) )", 0.7),
        (r", (?=(?:most likely|mostly|well|just|even|whether|including|all|each|both|no|without|from|in) )", 0.85),
    )
)
_JOINT = re.compile(r",? (?:and|then) |, ")
_PURPOSE = re.compile(r" (?=to (\w+) )")
_PHRASE = re.compile(
    r" (?=(?:in|at|for|with|across|inside|under|during|using|via|through|that|which|alongside|when|before|after) )"
)
# What follows one of these verbs is the news: "Updated the test to use a mock", "Left the fix in a branch".
_NEEDS_COMPLEMENT = re.compile(
    r"\b(?:updated|changed|modified|adjusted|switched|sets?|move[ds]|reverted|left|leaves|puts?|kept|keeps|place[ds]"
    r"|replace[ds]|wrapped|wraps|compare[ds]|treats)\b",
    re.I,
)
# Without it, "It points at a bucket that no longer exists" sounds like good news.
_TURNS_ITS_NOUN = re.compile(
    r" (?:that|which) (?:no longer|never|nobody|\w+n['’]t|\w+ not|ha(?:s|ve|d) (?:since|been))\b"
)
_OBJECTION = re.compile(r"\b(?:but|though|although|however|except|(?:found|saw|got) (?:no|none|nothing))\b")
# A sentence that ends so has not come to its point: "The log says why", "Every input has a visible".
_HOLDS_BACK = re.compile(
    r"(?i)\b(?:why|explains it|happens|occurs|instructed|replying|say (?:the word|yes|ok|go)|(?:ask|tell) me"
    r"|(?:are|is|were) all|along|together|probably|always|simply|mainly|mostly|very \w+|able)$|, all$"
)
_COUNTS_ITS_PARTS = re.compile(r"(?i)(?:\S+ ){0,3}(?:two|three|four) [^:]*:\s(?!.*(?: and |;))")
_ADJECTIVE_BEFORE_ANOTHER = re.compile(r"\b(?:an?|no) \w+, \w+(?:ed|ly) \w")
_EXAMPLE_IN_SUBJECT = re.compile(  # "Linked files, such as logs, stay put"
    rf", (?:such as|like|including) [^,]+, (?:{'|'.join(sorted(grammar.AUXILIARIES | grammar.ONLY_VERBS))}) "
)
_WAITS_FOR_CLAUSE = re.compile(
    r"(?i)(?:^(?:next, )?|, (?:and|or|but|then) )"
    r"(?:if|when(?:ever)?|where(?:ver)?|every time|once|after|before|on|in|from|with|for)\b(?:[^,]|, and )*$"
)
_OPENS_WITH_SETTING = re.compile(
    rf"(?i)\b(?:{'|'.join(sorted(grammar.SUBORDINATORS | grammar.PREPOSITIONS))})\b[^,]*, "
)
_LAST_CLAUSE = re.compile(r".*(?:[:;—]|, (?:and|but|so|which|because))\s")
_RESTART = re.compile(
    rf"{_STOP.pattern}|,?(?<![Ee]ven) (?:but|though|although|however,?) |, (?:and|so) "
    r"|, (?=(?:(?:do|would) you|(?:should|shall) (?:I|we)|want me) .*\w$)"
)
_LEANS_BACK = re.compile(r"(?:it|they|that|this|these|those|which|or|both|not)\b")
_CODE_NAME = re.compile(r"(?:[a-z][A-Z_]|\w\(|\w\.[a-z]{2}|[={}\[\]<>]|--\w)[^ ]*")
_DANGLING = re.compile(
    r",? (?:by running|because|since|so that|due to|such as|including|or|and|then)$|[,—] ?at (?:minimum|least)$"
)
_ANNOUNCES_REST = re.compile(r"(?: —|,|;) (?:so |and )?here(?:['’]s| is| are) (?:the|a|my|what|how|why) [^:]*$")
_HYPOTHESIS = re.compile(r"\b(?:if|unless|when|whenever|whether|would|before|previously|suppose|assum\w+)\b", re.I)
_WANTS_MORE = grammar.word_set("""
    way ways how what one ones same enough able need needs want wants going order issue problem fix reason cause catch
    thing things point more less such too ready possible due up out off back prefer like rather exist exists there
    serve serves ends starts stops expires
""")


def wordings(sentence: str, anchor: str = "") -> list[Wording]:
    """Best first. Each keeps `anchor`, and only for its sake may one start in mid-sentence."""
    sentence = _IN_BRACKETS.sub(r"\1", sentence)
    whole = _NEEDLESS.sub("", sentence[opener.end() :] if (opener := _OPENER.match(sentence)) else sentence).strip()
    if not whole:
        return []
    mark = (
        "?" if whole.endswith("?") or re.match("do you want|would you like|want me to|should i ", whole, re.I) else "."
    )
    whole = whole[:-1] if whole[-1] in ".?!:" and not whole.endswith("..") else whole
    whole = _DANGLING.sub("", whole) if sentence.endswith(":") else re.sub(r"[,;]? (?:or|and)$", "", whole)
    whole = _ANNOUNCES_REST.sub("", whole)
    anchor = anchor if anchor in spelled_out(whole) else ""
    lean = _PLACE.sub("", DASHED_ASIDE.sub(" ", ASIDE.sub(lambda aside: _kept(aside[0], anchor, whole), whole)))
    lean = _POINTER.sub("", lean) if len(lean.split()) > 8 else lean
    ample = min(len(lean.split()), AMPLE_WORDS) or 1
    found = {as_sentence(lean, mark): 1.0}
    for start in islice(_starts(lean, mark == "?"), MAX_CUTS if anchor or mark == "?" else 1):
        rest = lean[start:]
        clarity = 1.0 if not start else 0.5 if has_loose_pronoun(rest) else 0.75
        for part, safety in [(rest, 1.0), *_heads(rest, mark == "?")]:
            if anchor in spelled_out(part) and (mark == "." or is_question(part)):
                share = min(len(part.split()) / ample, 1)
                found.setdefault(as_sentence(part, mark), 0.98 * clarity * safety * share**SHARE_POWER)
    if mark == "?":
        found |= {brief: quality * 0.96 for text, quality in found.items() if (brief := briefer(text)) != text}
    said = [Wording(text, quality * _ease(text)) for text, quality in found.items()]
    return sorted([w for w in said if _is_balanced(w.text)] or said, key=lambda w: -w.quality)


def phrase_heads(phrase: str) -> list[str]:
    """An option or a title, then its shorter beginnings."""
    phrase = _STOP.split(ASIDE.sub("", phrase))[0].strip(" .?!:,").removesuffix(", or")
    cuts = {match.start() for pattern in (cut for cut, _ in _CUTS) for match in pattern.finditer(phrase)}
    cuts |= {m.start() for m in _JOINT.finditer(phrase) if phrase[m.end() :].split(" ")[0] in VERBS}
    cuts |= {m.start() for m in _PHRASE.finditer(phrase) if not _ends_in_verb(words_of(phrase[: m.start()]))}
    heads = (phrase[:cut] for cut in sorted(cuts, reverse=True))
    heads = (head for head in heads if not _is_in_series(head, phrase[len(head) :]))
    return [phrase, *(h for h in heads if " " in h and not grammar.ends_open(h) and not re.fullmatch(r"\w+ it", h))]


def briefer(question: str) -> str:
    return re.sub(r"^(?:Would you like|Do you want) me to\b", "Want me to", question)


def _is_balanced(text: str) -> bool:
    return all(text.count(opening) == text.count(closing) for opening, closing in ("()", "[]", "{}", "“”"))


def _ease(text: str) -> float:
    """An ear can hold two names from the code. Each one more makes a shorter wording the better one."""
    names = len(_CODE_NAME.findall(text))
    return max(0.88 ** max(names - 2, 0), 0.67)


def _kept(aside: str, anchor: str, sentence: str) -> str:
    holds_the_news = anchor and anchor in spelled_out(aside) and anchor not in spelled_out(sentence.replace(aside, ""))
    return aside if holds_the_news else ""


def _starts(text: str, is_asked: bool) -> Iterator[int]:
    yield 0
    for match in _RESTART.finditer(text):
        before, rest = text[: match.start()], text[match.end() :]
        opening = " ".join(_STOP.split(ASIDE.sub("", rest))[0].split()[:9])
        opens_with_condition = re.match(r"(?:but )?(?:if|when|with|since|because)\b[^,]*, ", rest)
        is_order = match[0] == ": " and grammar.is_command(opening)
        stands_alone = grammar.has_subject_and_verb(opening) or is_question(rest) or opens_with_condition or is_order
        leans_back = _LEANS_BACK.match(rest) or (
            not is_asked and spelled_out(rest).split(" ")[0] in grammar.AUXILIARIES
        )
        is_fact = is_asked or not _HYPOTHESIS.search(before)
        if match[0] == ", " and len(before.split()) < LONG_SETTING_WORDS:
            continue  # A question keeps a setting that is short enough to say
        shares_subject = grammar.opens_with_deed(rest) and not re.match(r"I\b|\w+ed\b", before)
        ends_series = match[0] == ", and " and not is_clause(before.rpartition(", ")[2]) and ", " in before
        if (
            stands_alone
            and not (leans_back or shares_subject or ends_series)
            and not grammar.lacks_subject(rest.removeprefix("is "))
            and is_fact
            and before.count("(") == before.count(")")
        ):
            yield match.end() + (len(opener[0]) if (opener := _OPENER.match(rest)) else 0)


def _heads(text: str, is_asked: bool) -> Iterator[tuple[str, float]]:
    for cut, safety in islice(_cuts(text[:MAX_SUMMARY_CHARS]), 4 * MAX_CUTS):
        head, tail = text[:cut].rstrip(" ,"), text[cut:]
        if not _stands(head) or _is_cut_from_object(head, tail, is_asked):
            continue
        if _OBJECTION.search(tail) or re.match(r",? not ", tail):
            safety *= 0.6  # What is left would promise more than the writer did
        if is_asked and (choice := re.search(r",? (?:— )?or (?!not\b).*", tail)):
            # The choice is the point of the question, so each side of it is trimmed instead.
            if (
                re.match(r", or|.. or", choice[0])
                and choice.start()
                and not tail.startswith(":")
                and head.count(",") == tail[: choice.start()].count(",") == 0
            ):
                yield head + choice[0], safety * 0.95
            safety *= 0.4
        if not (tail.startswith(",") and _JOINT.match(tail) and _is_in_series(head, tail)):
            yield head, safety
        elif (joined := _rejoined(head)) != head:
            yield joined, safety


def _is_in_series(head: str, tail: str) -> bool:
    """As "It stops, waits" is, before ", and closes the pool"."""
    clause = _OPENS_WITH_SETTING.sub("", _LAST_CLAUSE.sub("", head), count=1)
    return ", " in clause and " and " not in clause.rpartition(", ")[2] and bool(re.search(r" (?:and|or|then) ", tail))


def _is_cut_from_object(head: str, tail: str, is_asked: bool) -> bool:
    """As "Still need" is from ": the password", and "Do you want me" from " to start"."""
    if re.match(r" (?:because|by|due to|as) ", tail) and len(words_of(head)) < MIN_WORDS_BEFORE_REASON:
        return not NEGATION.search(head) and not re.search(r"fail", head)
    if _ADJECTIVE_BEFORE_ANOTHER.search(" ".join(head.split()[-2:]) + tail[:30]):
        return True
    if _EXAMPLE_IN_SUBJECT.match(tail) or (tail.startswith(", plus ") and " only " in head):
        return True
    if _TURNS_ITS_NOUN.match(tail):
        return True
    if tail.startswith(" by ") and head.endswith((" start", " begin")):
        return True
    if _COUNTS_ITS_PARTS.match(head) and re.match(r",? and |; ", tail):
        return True
    if re.match(r",? but ", tail) and NEGATION.search(head.rpartition(": ")[0]):
        return True  # "It is not ready: lint passes" has yet to give its reason
    wants_more = (is_asked or tail.startswith(":")) and grammar.wants_object(head)
    return wants_more or (head.endswith((" me", " you")) and tail.startswith(" to "))


def _cuts(text: str) -> Iterator[tuple[int, float]]:
    for pattern, safety in _CUTS:
        yield from ((match.start(), safety) for match in pattern.finditer(text))
    for match in _JOINT.finditer(text):
        rest = text[match.end() :]
        opening = " ".join(re.split(r"[,;:—]", rest)[0].split()[:6])
        first = (words_of(opening) or [""])[0].partition("'")[0]
        is_new_clause = match[0] in (", and ", ", then ") or first in grammar.SUBJECTS - {"that"}
        is_shared_object = grammar.is_past(last := (words_of(text[: match.start()]) or [""])[-1]) or last in VERBS
        is_shared_object = is_shared_object or (grammar.is_third_person(last) and last[:-1] not in grammar.ALSO_NOUNS)
        if (
            match[0] == " and "
            and re.search(r"\b(?:the|an?) \S+$", text[: match.start()])
            and first not in grammar.SUBJECTS
        ):
            is_shared_object = is_shared_object or not re.match(r"\S+ (?:the|an?|it|them|its|all)\b", rest)
        is_in_series = match[0] == ", and " and ", " in text[: match.start()][-30:] and first not in grammar.SUBJECTS
        if first == "but" or (is_in_series and not _continues_report(opening) and first != "the"):
            continue
        if is_shared_object and "," not in match[0] and first not in grammar.SUBJECTS:
            continue  # "I designed and built the parser"
        goes_on = _continues_report(opening) or (is_new_clause and grammar.has_subject_and_verb(opening))
        if goes_on and not _is_in_subject(text[: match.start()]):
            yield match.start(), 0.6 if "then" in match[0] or first == "then" else 0.93
    for pattern, safety in ((_PURPOSE, PURPOSE_SAFETY), (_PHRASE, PHRASE_SAFETY)):
        for match in pattern.finditer(text):
            last_clause = _STOP.split(text[: match.start()])[-1]
            words = words_of(last_clause)
            if len(words) < 5 or (match.groups() and match[1] not in VERBS) or NEGATION.search(last_clause):
                continue
            is_in_series = ", " in last_clause and "and" not in words and " and " in text[match.end() :]
            is_range = match.groups() and "from" in words
            is_unfinished = is_in_series or is_range or _NEEDS_COMPLEMENT.search(last_clause)
            if not is_unfinished and not _ends_in_verb(words) and _ends_in_clause(last_clause):
                yield match.start(), safety


def _is_in_subject(head: str) -> bool:
    """As "Fixed it so the name, the size" is, before "and the date line up"."""
    _, *rest = re.split(r"\b(?:because|since|so that|so|when|if|while|whether)\b|, and the ", head)
    return bool(rest) and not is_clause(rest[-1])


def _ends_in_verb(words: Sequence[str]) -> bool:
    """Or in another word that the phrase after it completes."""
    before, last = ["", "", *words][-2:]
    follows_subject = before in ("to", "me", "now", "it", "they", "just") or before in grammar.AUXILIARIES
    follows_subject = follows_subject or (before == "and" and last in VERBS)
    return follows_subject or grammar.is_past(last) or last.endswith(("ing", "ly")) or last in _WANTS_MORE


def _ends_in_clause(text: str) -> bool:
    """False for "it fails because the cache", whose last clause has no verb yet."""
    last = re.split(r"\b(?:because|since|so|but|that|which|when|if|while|whether|where|how|why|what)\b|, and ", text)[
        -1
    ]
    return is_clause(last) or is_question(last) or grammar.is_command(last)


def _stands(head: str) -> bool:
    if grammar.WAITING.search(head.replace("\xa0", " ")):  # As "Note: when it starts" does
        return False
    if _HOLDS_BACK.search(head) or _WAITS_FOR_CLAUSE.search(head):
        return False
    words = words_of(head)
    if (
        len(words) < 2 + bool(re.search(r"\b[a-z]{1,2}$", head))
        or grammar.ends_open(head)
        or re.search(r"\b(?:between|either|both the)\b(?!.* (?:and|or) )", head)
    ):
        return False
    last_part = _STOP.split(head)[-1]
    if last_part != head and not grammar.is_complete(last_part) and not _is_label(head.removesuffix(last_part)):
        return False  # Half of a list, or of an aside
    if words[0] in grammar.PREPOSITIONS:
        head = head.partition(", ")[2]
    return grammar.is_complete(head) or grammar.is_command(head.rpartition(":\xa0")[2]) or is_question(head)


def _is_label(text: str) -> bool:
    return text.endswith(": ") and len(text.split()) < 5 and not is_clause(text)


def _rejoined(head: str) -> str:
    """Cutting "did this, did that, and did more" leaves a list that needs its "and" back."""
    before, comma, last = head.rpartition(", ")
    is_verb = _continues_report(last) or grammar.is_third_person(last.split(" ")[0])
    is_parallel = (is_verb and is_clause(before)) or (
        grammar.is_command(last) and any(map(grammar.is_command, before.split(", ")))
    )
    is_series = comma and is_parallel and not _STOP.search(last)
    return f"{before}{',' * (',' in before)} and {last}" if is_series else head


def _continues_report(text: str) -> bool:
    first, second, *_ = [*words_of(text), "", ""]
    has_object = second not in grammar.PREPOSITIONS and second not in ("", "and", "or")
    return has_object and (
        grammar.opens_with_deed(text) or (grammar.is_third_person(first) and second in grammar.DETERMINERS)
    )
