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
    r"|(?:that['’]s an? |very )?(?:good|great|fair|nice|excellent|sharp|interesting) (?:question|point|catch|idea|call|news|decisions?|instinct|thinking|observation|eye|find)(?: to [^.,—]*)?"
    r"|that['’]s the (?:exact |key |right )?(?:tension|question)|progress|uh oh|no problem|of course|certainly|(?:that|this)(?: is|['’]s) (?:\w+ )?(?:useful|helpful)|that helps(?: clarify)?"
    r"|(?:i )?(?:took a look|had a look)|i(?:['’]ve| have)? traced it(?: \w+)?"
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
    r"|(?:reviewed|verified|checked) against [^,—:]*$|(?:i )?took a look at \S+(?: at \S+)?$|(?:for )?example|e\.g\.|something like|(?:what|how|why) [^?]*:$|summary\b|(?:\w+ ){0,3}(?:summary|findings)\b(?! (?:is|are|was|were|now|has|have))[^—:]*$|feel free|let me know)"
)
_LEANS_BACK = re.compile(
    r"\W*(?:(?:so|but|and|however|also|now),? )?(?:it|its|they|their|this(?! (?:pr|branch|change|commit|repo|project))|these"
    r"|those|that|both(?= are| were| have| \w+ed)|each|neither|then|otherwise|instead|same|which|or|after that|at that point"
    r"|either|the (?:latter|former|same|other|second|first|rest)|(?:i )?(?:also )?\w+ed (?:it|them|this|that)(?= \w\w\b|\W*$))\b"
)
_ANNOUNCES = re.compile(
    r"(?:[^:]{1,40}, )?[Hh]ere(?:['’]s| is| are) (an? (?:\w+ )?(?:summary|overview|breakdown) of )?((?:the|an?) [^:—]+?)[:.]"
)
_VAGUE_TOPIC = re.compile(
    r"\b(?:summary|changes?|what|picture|answer|fix|status|state|plan|breakdown|rundown|wrap-up|thing|situation|deal)\b"
)
_SUPPOSES = re.compile(
    r"\b(?:if|when|would|could|should|either|options?|alternatives?|skipped|not|before|old|previously|expect|example|pros|cons"
    r"|plan|proposed|scope|next|remaining|todo)\b|'d\b|n't\b"
)
_NAMED_BY_HASH = re.compile(
    r"(?<!as )(?<!ommit )(?<!ommitted )(?<!\()(?<!in )`[0-9a-f]{7,40}`"
)  # Hashes are not read out
_ARROW_AS_VERB = re.compile(
    r"(?:→|->|=>) (?:[a-z]+s|[a-z]+ed|no|now|can't|the|it|we|you|\w+n't)\b"
)  # It would be read "to"
_POINTS_AHEAD = re.compile(
    r"\b(?:like|this|these|following|follows|below|here|output|be|found|approximately|roughly|about)\W*:$"
    r"|\b(?:this|these|the following|both|a few|several) (?:\w+ )?\w+(?<!ed)(?<!ly):$"
)


def is_filler(sentence: Sentence) -> bool:
    rest = PRAISE.sub("", sentence.cues)
    return not rest or bool(_FILLER.match(rest))


def announced_topic(sentence: Sentence) -> str:
    """ "Here's the new layout:" says nothing of the layout, but does say what the reply is about."""
    match = _ANNOUNCES.fullmatch(sentence.plain) if sentence.index < 4 and "here" in sentence.cues[:40] else None
    if not match or len(match[2].split()) < 3 or _VAGUE_TOPIC.search(match[2]):
        return ""
    return f"My reply {'describes' if match[1] else 'has'} {match[2]}."


def leans_back(sentence: Sentence) -> bool:
    """Whether it speaks of something that only the sentence before it names."""
    return sentence.index > 0 and not sentence.label and bool(_LEANS_BACK.match(sentence.cues))


def is_supposed(sentence: Sentence) -> bool:
    """An item under "We could:" or "Skipped:" would be false if it were said alone."""
    if sentence.is_ticked is False or re.match(
        r"\W*(?:option|approach|alternative) \(?\w\b|.*\bplan\W*$", sentence.heading
    ):
        return True
    return bool(sentence.parent and _SUPPOSES.search(sentence.parent.cues) and not is_filler(sentence.parent))


def points_ahead(sentence: Sentence) -> bool:
    """Whether what follows its colon is needed to finish it."""
    if not sentence.is_lead_in:
        return False
    cues = sentence.cues
    shows_sample = sentence.before_code and re.search(
        r"\b(?:see|type|looks?|render|print|run|reads?|becomes?|get|compare)\b", cues
    )
    return bool(shows_sample or _POINTS_AHEAD.search(cues) or grammar.ends_open(cues) or grammar.wants_object(cues))


def opening_of(lead_in: Sentence) -> list[Wording]:
    """What can be said of a sentence that points ahead: "Updated the guide" of "Updated the guide with:"."""
    text = PRAISE.sub("", lead_in.spoken)
    first = lead_in.items[0] if lead_in.items else None
    is_unfinished = grammar.ends_open(text) or grammar.wants_object(text)
    if (
        first
        and is_unfinished
        and not first.label
        and not first.is_lead_in
        and len(first.cues.split()) > 2
        and not re.search(r"\b(?:either|if|when)\b", lead_in.cues)
        and (first.markdown[0].islower() or first.markdown[0] == "`")
    ):
        return wordings(f"{text.rstrip(':')} {first.plain}")
    if (
        grammar.is_clause(text)
        and not grammar.NEGATION.search(text)
        and (
            match := re.fullmatch(
                r"(\S+ .*\w\S*?),? (?:with|to|in|by|under|for|so|as follows|covering|including|containing):", text
            )
        )
    ):
        return (
            []
            if grammar.wants_object(match[1]) or grammar.ends_open(match[1]) or len(match[1].split()) < 3
            else wordings(match[1])
        )
    last = text.rstrip(":").split()[-1:]
    return [
        wording
        for wording in wordings(text)
        if wording.text[:-1].split()[-1:] != last and len(wording.text.split()) > 3 and wording.quality > 0.6
    ]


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
        + 1.5 * (sentence.kind == "quote" or (sentence.kind == "heading" and not grammar.opens_with_deed(cues)))
        + UNSAYABLE * (sentence.index > 0 and bool(_NAMED_BY_HASH.search(sentence.markdown)))
        + 1.0 * (sentence.kind == "row")
        + 1.5 * (sentence.markdown.count('"') % 2)
        + 1.2 * (len(words) < 4 and sentence.index > 0)
        + 0.6 * (sentence.is_lead_in and sentence.index > 1)
        + UNSAYABLE * bool(_ARROW_AS_VERB.search(cues))
        + 0.7 * min(len(re.findall(r"→|->|=>", cues)), 2)
        + 0.4 * len(re.findall(r" [+=<>/] ", cues))
        + 1.5 * bool(re.search(r"(?<!pr )(?<!bug )#\d\b|\([a-e1-5]\)|\b(?:above|below)\b", cues))
    )


def is_statement(sentence: Sentence) -> bool:
    cues = re.sub(r" ?\([^()]*\)", "", PRAISE.sub("", sentence.cues))
    first = (grammar.words_of(cues) or [""])[0]
    if sentence.label_cues.startswith(("verdict", "recommendation", "fixed", "root cause")) and len(cues.split()) > 1:
        return True
    if sentence.kind == "heading" and (first in ("what", "why", "how", "where") or _is_title_case(sentence.markdown)):
        return len(cues.split()) > 2 and (
            grammar.opens_with_deed(cues) or bool(re.search(r" (?:complete|done|fixed)\W*$", cues))
        )
    if (first == "no" or "missing" in cues.split()[:3]) and len(cues.split()) > 3:
        return True
    if grammar.lacks_subject(cues):
        has_label_as_subject = sentence.label_cues == CODE or bool(sentence.label and sentence.kind != "row")
        return has_label_as_subject and not grammar.WAITING.search(cues)
    if sentence.items and cues.endswith(" now:") and CODE in cues:
        return True
    # Whoever writes this many words and a full stop has a verb in mind, even one that is not on the list.
    is_prose = (
        cues.endswith(".") and len(cues.split()) > 7 and first in ("the", "this", "each", "your", "our", "my", CODE)
    )
    return is_prose or grammar.is_complete(cues)


def _is_title_case(text: str) -> bool:
    long_words = re.findall(r"[A-Za-z]{4,}", text)[1:]
    return bool(long_words) and all(word[0].isupper() for word in long_words)
