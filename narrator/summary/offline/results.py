"""Ranks sentences by how well they say what came of the turn."""

import re
from collections.abc import Sequence

from narrator.summary.offline import grammar
from narrator.summary.offline.language import FOREIGN_LETTER
from narrator.summary.offline.sentences import CODE, Sentence

_PRAISE = (
    r"(?:(?:ah|oh|ha|hmm|ok|okay|yeah|yep|yes|right|alright|sure|well)\W+)*"
    r"(?:perfect(?: \w+)?|great|excellent|awesome|nice|cool|wonderful|interesting|exactly|absolutely|understood|agreed|got it"
    r"|(?:that's a |very )?(?:good|great|fair|nice|excellent) (?:question|point|catch|idea|call|news|decisions?|instinct|thinking)"
    r"|you(?:'re| are| were) (?:\w+ )?(?:right|correct)(?: to \w+(?: that)?(?: out)?| on both counts)?|you raise a \w+ point"
    r"|(?:that )?makes sense|thanks?(?: you)?(?: for [^.,—]*)?|sorry(?: about that)?|i apologi[sz]e[^.,—]*|found it|i see"
    r"|ah|oh|ha|hmm|ok|okay|alright|sure|right|yeah)"
)
PRAISE = re.compile(rf"^\W*{_PRAISE}(?:\W*$|\s*[,.!:—–-]+\s+)", re.I)
_FILLER = re.compile(
    r"^\W*(?:(?:so|now|ok|but|and),? )?(?:here(?:'s| is| are)\b|let me\b|let's\b|below (?:is|are)|sources?:|i hope|hope th"
    r"|now i (?:have|see|understand|can see)|i (?:now )?(?:have|see|understand) (?:the|a|enough|everything|what)"
    r"|the (?:\w+ )?(?:issue|problem|picture) is (?:now )?clear|that's (?:it|all)|looking (?:at|back)[^,]*:$"
    r"|(?:a |one |two |three |a few |some )?(?:\w+ ){0,2}(?:notes?|things?|thoughts|points|details)\b[^.]{0,25}:$"
    r"|(?:for )?example|e\.g\.|something like|(?:what|how|why) [^?]*:$|summary\b|feel free|let me know)"
)
_BARE_STATUS = re.compile(
    r"\W*(?:all |both |it's |that's |everything(?:'s| is) )?(?:done|set|finished|completed?|fixed|updated|implemented|added"
    r"|resolved|applied|removed)\W*"
)
_CHECK = r"(?:tests?|suite|lint\w*|type-?check\w*|types|checks?|builds?|ci|gates?|vet|hooks?|typescript|compil\w+|everything)"
_GREEN = r"(?:pass(?:es|ed|ing)?|clean|green|succeed(?:s|ed)?|good|valid)"
_CHECKS = re.compile(rf"^\W*(?:all {_GREEN}|{_GREEN}\W*$|\d+ pass)|^(?:\S+ ){{0,4}}?{_CHECK}\b(?:\W+\S+){{0,6}}?\W+{_GREEN}\b")
_CHECKS_TITLE = re.compile(r"\b(?:verif\w+|validation|tests?|testing|checks?|test results)\W*$")
_CONCLUSION_TITLE = re.compile(
    r"\b(?:results?|outcome|verdict|tl;?dr|bottom line|conclusion|(?:short )?answer|in short|net|recommendation|root cause"
    r"|what this fixes|key (?:finding|change|insight)|summary|fix|solution|after|overall)\W*$"
)
_ASIDE_TITLE = re.compile(
    r"\b(?:examples?|usage|how (?:it works|to)|sources?|references?|files?(?: \w+)?|before|praise|done well|strengths"
    r"|next steps?|notes?|nits?|minor|low|pros|cons|downsides?|options?|alternatives?)\W*$"
)
_CONCLUDES = re.compile(
    r"^(?:so|in short|overall|net|bottom line|this means)\b|\b(?:root cause|turns out|the (?:\w+ )?(?:issue|problem|bug|cause|fix"
    r"|reason|answer|culprit|difference|change) (?:is|was)\b)|^the (?:fix|change|patch) \w+s\b"
)
RECOMMENDS = re.compile(
    r"\b(?:i(?:'d| would)? (?:recommend|suggest|lean|propose|go with|pick|vote)|my (?:recommendation|instinct|suggestion|pick|vote)"
    r"|is (?:\w+ )?(?:the )?(?:cleanest|simplest|best|safest|pragmatic))"
)
LEANS_BACK = re.compile(
    r"^\W*(?:(?:so|but|and|however|also),? )?(?:it|it's|its|they|they're|their|this|these|those|that|that's|both|each|neither"
    r"|then|otherwise|instead|same|the (?:latter|former|same|other|second|first)|which|or|after that|at that point|either)\b"
)
_POINTS_AHEAD = re.compile(r"\b(?:like|this|these|following|follows|below|here|shows?|says?|reads|output|use|run|try)\W*:$")
_DEED = re.compile(
    r"^\W*(?:(?:i|i've|i have|we|we've)(?: \w+ly| also| just| now)? (?!need|was|had|did|found|looked|checked|read|reviewed"
    r"|noticed|assumed|thought|tried|investigated|traced|searched|compared|examined|analy|inspected|missed|misread|wanted)(\w+))"
)
_LOOKED = re.compile(r"^\W*(?:found|looked|checked|read|reviewed|traced|searched|compared|examined|analy|inspected|confirmed|agreed|got|understood|tried|verified against|noted)")
_FINISHED = re.compile(
    r"^\W*(?:(?:all|both) )?(?:done|fixed|finished|complete|shipped|implemented|all set)\b"
    r"|\b(?:is|are|been|all|both|everything's|it's)(?: now| fully| all| \w+ly)? (?:done|complete|completed|implemented|fixed|in place|applied|updated"
    r"|committed|pushed|merged|resolved|addressed|added|removed|created|published|released|deployed|finished|live|working|changed)\b"
    r"|^\W*(?:\S+ ){1,4}(?:complete|succeeded|successful(?:ly)?|done|released|deployed|applied|updated|created|posted|shipped)\b"
    r"|\bwhat (?:i |was |we )?(?:changed|did|done|fixed|implemented|shipped)|\bchanges? made\b|\bsummary of (?:the |all )?(?:\w+ )?(?:changes|fix)"
)


def did_work(sentences: Sequence[Sentence]) -> bool:
    """Whether the message reports work, as against answering or proposing."""
    opening = [s for s in sentences[:8] if not PRAISE.fullmatch(s.cues) and not s.is_question][:4]
    if any(_reports_work(s) for s in opening if s.depth == 0 or s.index < 2):
        return True
    has_green_checks = any(is_checks(s) for s in sentences)
    deeds = sum(_reports_work(s) for s in sentences)
    return bool(opening) and (is_checks(opening[0]) or (has_green_checks and deeds > 0) or deeds * 3 > len(sentences) or (has_green_checks and " now " in opening[0].cues))


def is_checks(sentence: Sentence) -> bool:
    """Says only that tests and the like pass."""
    text = f"{sentence.label_cues} {sentence.cues}".strip()
    return len(text.split()) < 17 and bool(_CHECKS.search(text)) and not grammar.opens_with_deed(text) and not re.search(r"n't|\b(?:not|if|should|would|once|but)\b", text)


def is_bare_status(sentence: Sentence) -> bool:
    return sentence.index < 2 and bool(_BARE_STATUS.fullmatch(sentence.cues))


def is_filler(sentence: Sentence) -> bool:
    rest = PRAISE.sub("", sentence.cues)
    return not rest or bool(_FILLER.match(rest))


def points_ahead(sentence: Sentence) -> bool:
    return sentence.is_lead_in and (bool(_POINTS_AHEAD.search(sentence.cues)) or grammar.ends_open(sentence.cues))


def ranked(sentences: Sequence[Sentence], reports_work: bool) -> list[tuple[float, Sentence]]:
    scored = []
    seen = 0.0
    for sentence in sentences:
        if sentence.is_question or is_filler(sentence) or is_checks(sentence) or is_bare_status(sentence):
            continue
        merit = _merit(sentence, reports_work) - awkwardness(sentence)
        scored.append((merit + 3.5 / (1 + 0.6 * seen), sentence))
        seen += 1 if merit > -1.5 else 0.15
    return sorted(scored, key=lambda pair: -pair[0])


def awkwardness(sentence: Sentence) -> float:
    """How badly a sentence would sound, taken out of its page."""
    cues = sentence.cues
    words = cues.split()
    is_clause = grammar.is_clause(cues) or (sentence.label_cues == CODE and grammar.is_third_person(words[0] if words else ""))
    code_words = sum(len(span.split()) + len(re.findall(r"[(){}\[\]=<>|$]", span)) / 2 for span in re.findall(r"`([^`]*)`", sentence.markdown))
    return (
        2.2 * (not is_clause)
        + 3 * points_ahead(sentence)
        + 3 * min(code_words / (len(words) + 2), 1)
        + 1.5 * (sentence.kind in ("heading", "quote"))
        + 1.0 * (sentence.kind == "row")
        + 1.2 * (len(words) < 4 and sentence.index > 0)
        + 2.5 * bool(FOREIGN_LETTER.search(sentence.markdown))
        + 1.5 * bool(re.search(r"#\d\b|\b(?:above|below)\b", cues))
    )


def _merit(sentence: Sentence, reports_work: bool) -> float:
    cues = sentence.cues
    title = sentence.label_cues or (sentence.heading if sentence.opens_line and not sentence.depth else "")
    return (
        1.5 * bool(_CONCLUSION_TITLE.search(title))
        + 1.1 * bool(_CONCLUDES.search(cues))
        + 1.6 * (not reports_work and bool(RECOMMENDS.search(cues)))
        + 1.1 * (reports_work and bool(re.search(r"\bnow\b|\bno longer\b", cues)))
        + 0.5 * (reports_work and _reports_work(sentence))
        + 0.6 * (not reports_work and not sentence.depth and "**" in sentence.markdown)
        - 0.35 * sentence.depth
        - 1.2 * bool(_ASIDE_TITLE.search(sentence.label_cues or sentence.context) or _CHECKS_TITLE.search(sentence.label_cues or sentence.context))
        - 0.8 * bool(re.match(r"\W*(?:if|when you|you can|to \w+)\b", cues))
        - 0.8 * (reports_work and bool(re.search(r"\bimports?\b|\bunchanged\b|\buntouched\b", cues)))
    )


def _reports_work(sentence: Sentence) -> bool:
    cues = PRAISE.sub("", sentence.cues)
    if _BARE_STATUS.fullmatch(sentence.label_cues) or sentence.label_cues == "committed":
        return True
    if (deed := _DEED.match(cues)) and (grammar.is_past(deed[1]) or deed[1] in ("written", "rewritten", "done")):
        return True
    if grammar.opens_with_deed(cues.lstrip("✅✓✔🎉🚀 ")) and not _LOOKED.match(cues):
        return True
    finished = _FINISHED.search(cues)
    return bool(finished) and not re.search(r"n't|\b(?:not|if|when|once|would|review|plan|analysis|already|never|no)\b", cues[: finished.end()] if finished else "")
