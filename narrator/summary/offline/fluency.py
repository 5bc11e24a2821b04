"""Judges whether a sentence can be understood by ear, and is still true, when it is taken out of its page."""

import re

from narrator.summary.offline import grammar
from narrator.summary.offline.cues import ASIDE, CODE, DASHED_ASIDE, any_of, opening, weigh
from narrator.summary.offline.filler import is_filler, without_courtesy
from narrator.summary.offline.language import FOREIGN_LETTER
from narrator.summary.offline.sentences import Sentence, once

UNSAYABLE = 2.5  # The awkwardness from which a sentence is better left out
CLEAR = 1.2  # The awkwardness under which it needs no excuse
MAX_NAMES = 2  # Of code, in a sentence that is only an extra

_LEANS_BACK = opening(
    r"(?:(?:so|but|and|however|also|now),? )?(?:"
    r"its?|they|their|this(?! (?:pr|branch|change|commit|repo|project))|these|those|that|each|neither|either|which"
    r"|both(?= are| were| have| now| \w+ed)|then|otherwise|instead|same|or|after that|at that point"
    r"|(?:in|with|for) (?:these|those|that|this|both)|the (?:latter|former|same|other|second|first|rest)"
    r"|(?:in|on|with|for|once|when|after) (?:\S+ ){1,6}?(?:it|they)(?= will| now| \S+s\b)"
    r"|(?:i )?(?:also )?\w+ed (?:it|them|this|that)(?= \w\w\b|\W*$))"
)
_POINTS_BACK = re.compile(r"^(?:\S+ ){0,7}(?:it|that|this|them|those|these|so)(?: \w+)?[.?]$|^(?:\w+ ){1,2}\w+[.?]$")
_SUPPOSING_LEAD_IN = any_of(
    r"if|when|would|could|should(?! (?:know|do)\b)|either|options?|alternatives?|skipped|not|before|old|previously",
    r"expect|examples?|tell (?:me|us) (?:what|where|which|whether)",
    r"pros|cons|arguments?|plan|proposed|scope|next|remaining|todo|scenarios?|might|maybe|ways|approaches",
    r"(?:possible|potential) (?:causes|reasons)|possibilities",
)
_SUPPOSING_HEADING = opening(
    r"(?:option|approach|alternative|path) \(?\w|fix [a-e]|[a-e]$", r".*\bplan\W*$", r"pros|cons"
)
_TITLES_OPTION = re.compile(r"(?:option|approach|fix|path) [a-e1-5](?::| [—–-])")
_POINTS_AHEAD = re.compile(
    r"\b(?:like|this|that|these|following|follows|below|output|be|found|approximately|roughly|about|exactly)\W*:$"
    r"|\b(?:this|these|the following|a few|several) (?:\w+ )?\w+(?<!ed)(?<!ly):$"
)
_SHOWS_SAMPLE = any_of(r"see|type|looks?|render|print|run|reads|becomes?|get|compare|shows?|displays?")
_SELF_SUFFICIENT_LABEL = opening(r"verdict|recommendation|fixed|root cause")
_NAMED_BY_HASH = re.compile(r"(?<!as )(?<!ommit )(?<!ommitted )(?<!\()(?<!in )`[0-9a-f.]{7,40}`")
_ARROW = r"(?:→|->|=>)"
_ARROW_AS_VERB = re.compile(rf"{_ARROW} (?:[a-z]+s|[a-z]+ed|no|now|can|does|will|should|the|it|i|we|you)\b")
_ARROW_AS_PATH = re.compile(rf"(?:(?!from |\d|renam|bump|chang|switch|updat|upgrad).)*?(?:{_ARROW}|←)")
_CLAUSE_START = re.compile(
    r"[;:] | ?— ?|, then |, so |^\W*(?:once|after|when|before|to|in|from|on|for now|without|then) [^,]*, "
)
_WILL_THEN = re.compile(r"((?<!you) will [^;:—]*), then [^;:—]*")  # "I will build it, then run it" orders nothing
_DESCRIBES = opening(r"(?:show|indicate|represent|mark|mean|contain|display)(?! me)")
_IS_BOLD = re.compile(r"\W{0,3}\*\*[^*]+\*\*\W*")
_NAMES_TOPIC = opening(r"what|why|how|where|the (?:one|part|thing|bit)|quick|your (?:move|turn)|done so far|last")
_FURTHER_CLAUSE = re.compile(r", (?:and )?\w+ed | — |; ")
_SIDE_CLAUSE = re.compile(r" (?:when|that|which|so|if)\b")
_POINTS_AT_PAGE = re.compile(r"(?<!pr )(?<!bug )(?<!issue )#\d\b|\([a-e1-5]\)|\b(?:above|below|steps? \d|lines? \d)")


@once
def leans_back(sentence: Sentence) -> bool:
    """Whether it speaks of something that only the sentence before it names."""
    return sentence.index > 0 and not sentence.label and bool(_LEANS_BACK.match(sentence.cues))


def points_back(ask: Sentence) -> bool:
    """As "Want me to do that?" and "Worth it?" do, at what the sentence before them proposes."""
    return bool(_POINTS_BACK.search(ask.cues)) and ask.index > 0


@once
def is_order(sentence: Sentence) -> bool:
    """Whether a clause of it tells the reader to do something: "Once it is up, run the check"."""
    if sentence.label_cues.endswith("s") and _DESCRIBES.match(sentence.cues):
        return False  # "Red bars: show the errors"
    clauses = _CLAUSE_START.split(_WILL_THEN.sub(r"\1", without_courtesy(sentence.cues)))
    return any(map(grammar.is_command, clauses[:1] if sentence.depth else clauses))


@once
def is_supposed(sentence: Sentence) -> bool:
    """An item under "We could:" or "Skipped:" would be false if it were said alone."""
    if sentence.is_ticked is False or _SUPPOSING_HEADING.match(sentence.label_cues or sentence.section):
        return True
    if sentence.opens_line and _TITLES_OPTION.match(sentence.cues):
        return True
    parent = sentence.parent
    if parent and re.search(r"(?<!\bso) that:$", parent.cues) and not sentence.label:
        return True
    return bool(parent and _SUPPOSING_LEAD_IN.search(parent.cues) and not parent.cues.startswith("here is"))


@once
def points_ahead(sentence: Sentence) -> bool:
    """Whether what follows its colon is needed to finish it."""
    if not sentence.is_lead_in:
        return False
    cues = DASHED_ASIDE.sub(" ", ASIDE.sub("", sentence.cues))
    parts = re.split(r" [—–-] |; |, but ", cues)
    return bool(
        (sentence.before_code and _SHOWS_SAMPLE.search(parts[-1]))
        or _POINTS_AHEAD.search(cues)
        or grammar.ends_open(cues)
        or grammar.wants_object(cues)
        or (len(parts) > 1 and not grammar.is_clause(parts[-1]))
    )


@once
def is_statement(sentence: Sentence) -> bool:
    """As against a title or a fragment."""
    cues = ASIDE.sub("", without_courtesy(sentence.cues))
    words = grammar.words_of(cues)
    if len(words) > 1 and _SELF_SUFFICIENT_LABEL.match(sentence.label_cues):
        return True
    is_title_case = not sentence.is_prose and grammar.is_title_case(ASIDE.sub("", sentence.markdown))
    if (is_title_case and (sentence.kind == "heading" or sentence.is_stressed)) or _is_question_title(sentence):
        return len(words) > 2 and words[-1] in ("complete", "done", "fixed")
    if not sentence.is_prose and len(words) < 3:
        return False
    if len(words) > 3 and ((words[0] == "no" and sentence.opens_line) or "missing" in words[:3]):
        return True
    if grammar.opens_with_participle(cues) and sentence.index:
        return bool(sentence.label)
    if grammar.lacks_subject(cues) and not sentence.is_question:
        return sentence.label_cues == CODE and not grammar.WAITING.search(cues)
    if _is_verbless_series(cues):
        return False
    # Whoever writes this many words and a full stop has a verb in mind, even one that is not on the list.
    is_written_out = len(words) > 7 and {"because", "since"}.isdisjoint(words[1:5])
    is_written_out = is_written_out and cues.endswith(".") and not re.search(f" = |{_ARROW}", cues)
    if is_written_out and (sentence.is_prose or words[0] in grammar.DETERMINERS):
        return True
    # In a list, a verb far from the start is usually part of a description.
    return grammar.is_complete(cues) and (not sentence.depth or grammar.is_clause(re.split(r" [—–-] |[:;]", cues)[0]))


@once
def awkwardness(sentence: Sentence) -> float:
    cues = ASIDE.sub("", sentence.cues)
    return 3.5 * _share_of_code(sentence) + weigh(
        (UNSAYABLE, not is_statement(sentence)),
        (UNSAYABLE, FOREIGN_LETTER.search(sentence.label + ASIDE.sub("", sentence.markdown))),
        (UNSAYABLE, sentence.index and _NAMED_BY_HASH.search(sentence.markdown)),  # Hashes are not read out
        (UNSAYABLE, _ARROW_AS_VERB.search(cues)),  # It would be read as "to"
        (UNSAYABLE, re.search(r"`[^\w`\x00-\x7f]+`", sentence.markdown)),  # Nor are symbols
        (UNSAYABLE, sentence.index and len(re.findall(r"\d+", cues)) > max(4, sentence.words / 2)),
        (1.5, sentence.kind == "quote" or (sentence.kind == "heading" and not grammar.opens_with_deed(cues))),
        (1.5, _is_among_fragments(sentence)),
        (1.5, sentence.markdown.count('"') % 2),
        (1.5, _POINTS_AT_PAGE.search(cues)),
        (1.2, sentence.words < 4 and sentence.index and not is_filler(sentence)),
        (UNSAYABLE, sentence.kind == "row" and sentence.label_cues != CODE),  # A row needs its column's titles
        (0.5, re.search(_ARROW, cues)),
        (1.0, _ARROW_AS_PATH.match(re.split(r" — |; ", cues)[0])),
        (0.5, re.search(r" [+=<>/] ", cues)),
        (0.5, sentence.is_lead_in and sentence.index > 2),
    )


@once
def is_plain(sentence: Sentence) -> bool:
    """Fit to be an extra: it opens with a whole clause, names little code, and introduces nothing."""
    cues = ASIDE.sub("", without_courtesy(sentence.cues))
    if grammar.lacks_subject(cues):
        opens_whole = sentence.label_cues == CODE
    else:
        opens_whole = grammar.is_complete(re.split(r" [—–-] |[;:] ", cues)[0])
    is_framing = sentence.kind in ("heading", "row") or sentence.is_lead_in or is_title(sentence)
    is_easy = sentence.words > 3 and cues.count(CODE) <= MAX_NAMES and awkwardness(sentence) < CLEAR
    return opens_whole and is_easy and not is_framing


@once
def is_title(sentence: Sentence) -> bool:
    """It names what follows and tells nothing, as "Still open:" and "**The part that took longest.**" do."""
    cues = ASIDE.sub("", sentence.cues)
    is_set_off = sentence.kind == "heading" or sentence.is_lead_in or _IS_BOLD.fullmatch(sentence.markdown)
    tells = grammar.is_clause(cues) and not _NAMES_TOPIC.match(cues)
    return bool(is_set_off) and len(cues.split()) < 8 and not tells


def _is_among_fragments(item: Sentence) -> bool:
    """The items of a list share a shape, so "Unified diff output" is a name if its neighbours are."""
    others = [s for s in item.parent.items[:5] if s is not item] if item.parent and item.opens_line else []
    is_ambiguous = len(others) > 1 and not item.label and item.words < 7
    return is_ambiguous and sum(grammar.is_clause(other.cues) for other in others) * 2 < len(others)


def _is_verbless_series(cues: str) -> bool:
    """As in "Quiet, cached when possible, one line per file", whose only verbs are in its asides."""
    parts = [_SIDE_CLAUSE.split(part)[0] for part in cues.split(", ")]
    is_series = len(parts) > 3 and len(parts[0].split()) < 3 and not parts[-1].startswith(("and ", "or "))
    return is_series and not grammar.is_clause(parts[0]) and not grammar.has_subject_and_verb(parts[1])


def _is_question_title(sentence: Sentence) -> bool:
    return sentence.kind == "heading" and grammar.is_question(sentence.cues)


def _share_of_code(sentence: Sentence) -> float:
    """In a deed's first clause only, since it can end there."""
    text = ASIDE.sub("", sentence.markdown)
    if grammar.opens_with_deed(sentence.cues):
        text = _FURTHER_CLAUSE.split(text)[0]
    spans = re.findall(r"`([^`]*)`", text)
    signs = sum(len(re.findall(r"[{\[=<>|$&!?*%\"]|\((?!\))", span)) for span in spans)
    return min((0.7 * sum(len(span.split()) for span in spans) + 1.3 * signs) / (len(text.split()) + 2), 1)
