"""Judges whether a sentence can be understood by ear, taken out of its page."""

import re

from narrator.summary.offline import grammar
from narrator.summary.offline.clauses import Wording, wordings
from narrator.summary.offline.language import FOREIGN_LETTER
from narrator.summary.offline.sentences import CODE, Sentence

UNSAYABLE = 2.5  # The awkwardness from which a sentence is better left out

_PRAISE = (
    r"(?:(?:ah|oh|ha|hmm|ok|okay|yeah|yep|right|alright|sure|well)\W+)*"
    r"(?:perfect(?: \w+)?|great|excellent|awesome|nice|cool|wonderful|interesting|exactly|absolutely|understood|agreed"
    r"|(?:that's a |very )?(?:good|great|fair|nice|excellent) (?:question|point|catch|idea|call|news|decisions?|instinct|thinking)"
    r"|you(?:['’]re| are| were) (?:\w+ )?(?:right|correct)(?: to \w+(?: that)?(?: out)?| on both counts)?|you raise a \w+ point"
    r"|(?:that )?makes sense|thanks?(?: you)?(?: for [^.,—]*)?|sorry(?: about that)?|i apologi[sz]e[^.,—]*|found it|i see"
    r"|got it|ah|oh|ha|hmm|ok|okay|alright|sure|right|yeah)"
)
PRAISE = re.compile(rf"^\W*{_PRAISE}(?:\W*$|\s*[,.!:—–-]+\s+)", re.I)
_FILLER = re.compile(
    r".*\bhere's (?:the|a|what|how|why)\b[^:]*\.$|\W*(?:(?:so|now|ok|but|and),? )?(?:here(?:'s| is| are)\b(?![^:]*: \w)|let me\b|let's\b|below (?:is|are)|sources?:|i hope|hope th"
    r"|now i (?:have|see|understand|can see)|i (?:now )?(?:have|see|understand) (?:the|a|enough|everything|what)\b[^:—]*.$"
    r"|the (?:\w+ )?(?:issue|problem|picture) is (?:now )?clear|that's (?:it|all)|looking (?:at|back)[^,]*:$"
    r"|(?:\w+ ){0,4}(?:notes?|things?|thoughts|points|details)\b[^.]{0,25}:$"
    r"|(?:for )?example|e\.g\.|something like|(?:what|how|why) [^?]*:$|summary\b|feel free|let me know)"
)
_LEANS_BACK = re.compile(
    r"\W*(?:(?:so|but|and|however|also|now),? )?(?:it|its|they|their|this(?! (?:pr|branch|change|commit|repo|project))|these"
    r"|those|that|both(?= are| were| have| \w+ed)|each|neither|then|otherwise|instead|same|which|or|after that|at that point"
    r"|either|the (?:latter|former|same|other|second|first|rest)|(?:i )?(?:also )?\w+ed (?:it|them|this|that)(?= \w\w\b|\W*$))\b"
)
_POINTS_AHEAD = re.compile(
    r"\b(?:like|this|these|following|follows|below|here|output|be|found|approximately|roughly|about)\W*:$"
    r"|\b(?:this|these|the following|both|a few|several) (?:\w+ )?\w+:$"
)


def is_filler(sentence: Sentence) -> bool:
    rest = PRAISE.sub("", sentence.cues)
    return not rest or bool(_FILLER.match(rest))


def leans_back(sentence: Sentence) -> bool:
    """Whether it speaks of something that only the sentence before it names."""
    return sentence.index > 0 and not sentence.label and bool(_LEANS_BACK.match(sentence.cues))


def points_ahead(sentence: Sentence) -> bool:
    """Whether what follows its colon is needed to finish it."""
    if not sentence.is_lead_in:
        return False
    *_, before, last = ["", "", *grammar.words_of(sentence.cues)]
    is_verb = last in grammar.VERBS or grammar.is_third_person(last)
    is_noun = before in grammar.DETERMINERS or before in grammar.NUMBERS or before.isdigit() or before == "new"
    is_passive = re.search(r"\b(?:is|are|was|were|been)(?: \w+)? \w+(?: and \w+)?:$", sentence.cues)
    wants_object = (is_verb and not is_noun and last not in ("pass", "passes", "complete")) or (grammar.is_past(last) and before in ("i", "we", "i've", "also", ""))
    return bool(_POINTS_AHEAD.search(sentence.cues) or grammar.ends_open(sentence.cues) or (wants_object and not is_passive))


def opening_of(lead_in: Sentence) -> list[Wording]:
    """What can be said of a sentence that points ahead: "Updated the guide" of "Updated the guide with:"."""
    text = PRAISE.sub("", lead_in.spoken)
    if grammar.opens_with_deed(text) and (match := re.fullmatch(r"(\S+ .*\S) (?:with|to|in|by|under|for|so|as follows):", text)):
        return wordings(match[1])
    last = text.rstrip(":").split()[-1:]
    return [wording for wording in wordings(text) if wording.text[:-1].split()[-1:] != last and len(wording.text.split()) > 3 and wording.quality > 0.6]


def awkwardness(sentence: Sentence) -> float:
    cues = sentence.cues
    words = grammar.words_of(cues)
    spans = re.findall(r"`([^`]*)`", sentence.markdown)
    code_load = sum(len(span.split()) * 0.7 + len(re.findall(r"[{\[=<>|$&!?*\"]|\((?!\))", span)) for span in spans)
    return (
        UNSAYABLE * (not is_statement(sentence))
        + UNSAYABLE * (points_ahead(sentence) and not opening_of(sentence))
        + UNSAYABLE * bool(FOREIGN_LETTER.search(sentence.markdown))
        + 3.5 * min(code_load / (len(words) + 2), 1)
        + 1.5 * (sentence.kind in ("heading", "quote"))
        + 1.0 * (sentence.kind == "row")
        + 1.2 * (len(words) < 4 and sentence.index > 0)
        + 0.6 * (sentence.is_lead_in and sentence.index > 1)
        + 1.1 * len(re.findall(r"→|->|=>", cues))
        + 0.4 * len(re.findall(r" [+=<>/] ", cues))
        + 1.5 * bool(re.search(r"(?<!pr )#\d\b|\b(?:above|below)\b", cues))
    )


def is_statement(sentence: Sentence) -> bool:
    cues = re.sub(r" ?\([^()]*\)", "", PRAISE.sub("", sentence.cues))
    first = (grammar.words_of(cues) or [""])[0]
    if sentence.label_cues in ("verdict", "recommendation", "fixed", "root cause") and len(cues.split()) > 1:
        return True
    if sentence.kind == "heading" and (first in ("what", "why", "how") or _is_title_case(sentence.markdown)):
        return grammar.opens_with_deed(cues) and len(cues.split()) > 2
    if grammar.is_third_person(first) and not grammar.has_subject_and_verb(" ".join(cues.split()[:3])):
        return sentence.label_cues == CODE or bool(sentence.label and sentence.kind != "row")  # The label is its subject
    # Whoever writes this many words and a full stop has a verb in mind, even one that is not on the list.
    is_prose = cues.endswith(".") and len(cues.split()) > 7 and not sentence.label and first in ("the", "this", "each", "your", "our", "my", CODE)
    return is_prose or grammar.is_complete(cues)


def _is_title_case(text: str) -> bool:
    long_words = re.findall(r"[A-Za-z]{4,}", text)[1:]
    return bool(long_words) and all(word[0].isupper() for word in long_words)
