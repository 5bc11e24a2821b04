"""Ranks sentences by how well they say what came of the turn."""

import re
from collections import Counter
from collections.abc import Sequence

from narrator.summary.offline import grammar
from narrator.summary.offline.fluency import PRAISE, UNSAYABLE, announced_topic, awkwardness, is_filler, is_supposed
from narrator.summary.offline.sentences import Sentence

ANNOUNCED_SCORE = 3.2  # Below any plain statement near the top

_TOPIC = re.compile(r"[A-Z]?[a-z]{5,}")
_BARE_STATUS = re.compile(
    r"\W*(?:all |both |it's |that's |everything(?:'s| is) )?(?:done|set|finished|completed?|fixed|updated|implemented|added"
    r"|resolved|applied|removed)\W*"
)
_CHECK = r"(?:tests?|suite|lint\w*|type-?check\w*|types|checks?|builds?|ci|gates?|vet|hooks?|typescript|compil\w+|everything)"
_GREEN = r"(?:pass(?:es|ed|ing)?|clean|green|succeed(?:s|ed)?|good|valid)"
_CHECKS = re.compile(
    rf"^\W*(?:all {_GREEN}|{_GREEN}\W*$|\d+ pass)|^(?:\S+ ){{0,4}}?{_CHECK}\b(?:\W+\S+){{0,6}}?\W+{_GREEN}\b"
)
_CHECKS_TITLE = re.compile(r"\b(?:verif\w+|validation|tests?|testing|checks?|test results)\W*$")
_CONCLUSION_TITLE = re.compile(
    r"\b(?:results?|outcome|verdict|tl;?dr|bottom line|conclusion|(?:short )?answer|in short|net|recommendation|root cause|resolution|net effect"
    r"|what this fixes|key (?:finding|change|insight)|summary|fix|solution|after|overall)\W*$"
)
_ASIDE_TITLE = re.compile(
    r"\b(?:examples?|usage|how (?:it works|to)|sources?|references?|files?(?: \w+)?|before|praise|done well|strengths"
    r"|option \w\b.*|next steps?|notes?|nits?|minor|low|pros|cons|downsides?|options?|alternatives?)\W*$"
)
_CONCLUDES = re.compile(
    r"^(?:so|in short|overall|net|bottom line|this means)\b|\b(?:root cause|turns out|the (?:\w+ )?(?:issue|problem|bug|cause|fix"
    r"|reason|answer|point|culprit|difference|change) (?:is|was)\b)|^the (?:fix|change|patch) \w+s\b|^(?:everything else|the rest) is done"
)
_RECOMMENDS = re.compile(
    r"\b(?:i(?:'d| would)? (?:recommend|suggest|lean|propose|go with|pick|vote)|my (?:recommendation|instinct|suggestion|pick|vote)"
    r"|is (?:\w+ )?(?:the )?(?:cleanest|simplest|best|safest|pragmatic))"
)
_DEED = re.compile(
    r"^\W*(?:(?:i have|i've|i|we have|we've)(?: \w+ly| also| just| now)? (?!have\b|need|was|had|did|found|looked|checked|read|reviewed"
    r"|noticed|assumed|thought|tried|investigated|traced|searched|compared|examined|analy|inspected|missed|misread|wanted)(\w+))"
)
_LOOKED = re.compile(
    r"^\W*(?:found(?! and)|took|called|used|looked|checked|read|reviewed|traced|searched|compared|examined|analy|inspected|confirmed|agreed|got|understood|tried|verified against|noted)"
)
_REVIEW = re.compile(
    r"^\W*(?:\w+ ){0,3}(?:review|findings?|verdict|comparison|analysis|audit)\b(?! (?:comments?|feedback))"
)
_CHANGES_TITLE = re.compile(
    r"(?:what (?:i |was |got )?(?:changed|did|fixed|landed|shipped)|changes made|files (?:changed|modified)):?$"
)
_NOW_DOES = re.compile(
    r"(?!(?:so|ok|but|and|right|for|i|we|you|it's|that's)\b)(?:\S+ ){1,6}now (?!that|i |we |you |is |clear)\w+"
)
_UNDOES = re.compile(r"\b(?:reverted|restored|undid|(?:put|rolled)\b.{0,40}\bback)\b")
_NOW = re.compile(r"\w.*\b(?:now|no longer)\b(?! exit)")
_FINISHED = re.compile(
    r"^\W*(?:(?:all|both) )?(?:done|fixed|finished|complete|shipped|implemented|all set)\b"
    r"|\b(?:is|are|been|all|both|everything's|it's)(?: now| fully| all| \w+ly)? (?:done|complete|completed|implemented|fixed|in place|applied|updated"
    r"|committed|pushed|merged|resolved|addressed|added|removed|created|published|released|deployed|finished|live|(?<!'s )working(?! as)|changed|in(?= on| and|[.:]))\b|, (?:and )?committed\b"
    r"|^\W*(?:\S+ ){1,4}(?:complete|succeeded|successful(?:ly)?|done|released|deployed|applied|updated|created|posted|shipped)\b"
    r"|\bwhat (?:i |was |we )?(?:changed|did|done|fixed|implemented|shipped)|\bchanges? made\b|\bsummary of (?:the |all )?(?:\w+ )?(?:changes|fix)"
)


def did_work(sentences: Sequence[Sentence]) -> bool:
    """Whether the message reports work, as against answering or proposing."""
    opening = [
        s for s in sentences[:8] if PRAISE.sub("", s.cues) and not s.is_question and not s.cues.startswith("now i")
    ][:4]
    if any(_REVIEW.search(f"{s.label_cues} {s.cues}") for s in sentences[:2]) and not _reports_work(sentences[0]):
        return False
    if any(
        _reports_work(s)
        for s in opening
        if not s.parent or s.parent.kind == "heading" or s.parent.cues.startswith("here")
    ):
        return True
    has_green_checks = any(is_checks(s) for s in sentences)
    deeds = sum(_reports_work(s) for s in sentences)
    if any(s.is_ticked or _CHANGES_TITLE.match(s.label_cues or s.cues) for s in sentences) or (
        has_green_checks and deeds
    ):
        return True
    return bool(opening) and (
        is_checks(opening[0]) or bool(_NOW_DOES.match(opening[0].cues)) or deeds * 2.5 > len(sentences)
    )


def only_undid(sentences: Sequence[Sentence]) -> bool:
    """Whether all the work reported is that of taking an attempt back."""
    return all(_UNDOES.search(sentence.cues) for sentence in sentences if _reports_work(sentence))


def is_checks(sentence: Sentence) -> bool:
    """Says only that tests and the like pass."""
    text = f"{sentence.label_cues} {sentence.cues}".strip()
    reports_more = re.match(
        r"(?:\w+ ){0,2}(?:commit|push|merge|rebase|release|deploy|fix)\w* (?:succe|is\b|was\b|complete)", text
    )
    return (
        len(text.split()) < 17
        and not reports_more
        and bool(_CHECKS.search(text))
        and not grammar.opens_with_deed(text)
        and not re.search(r"n't|\b(?:not|if|should|would|once|but)\b", text)
    )


def is_bare_status(sentence: Sentence) -> bool:
    return sentence.index < 2 and bool(_BARE_STATUS.fullmatch(sentence.cues))


def concludes(sentence: Sentence) -> bool:
    """Whether its wording or its title marks it as a conclusion."""
    return bool(
        _CONCLUSION_TITLE.search(_own_title(sentence))
        or _CONCLUDES.search(sentence.cues)
        or _RECOMMENDS.search(sentence.cues)
    )


def describes_change(sentence: Sentence) -> bool:
    return _reports_work(sentence) or bool(_NOW.search(sentence.cues))


def _own_title(sentence: Sentence) -> str:
    is_first = sentence.opens_line and not sentence.depth and sentence.line - sentence.heading_line == 1
    return sentence.label_cues or (sentence.heading if is_first else "")


def ranked(sentences: Sequence[Sentence], reports_work: bool) -> list[tuple[float, Sentence]]:
    """Those that can be said, with their scores, best first."""
    topics = [set(_TOPIC.findall(f"{sentence.label} {sentence.markdown}")) for sentence in sentences]
    mentions = Counter(word.lower()[:6] for topic in topics for word in topic)
    scored = []
    seen = 0.0
    for sentence, topic in zip(sentences, topics, strict=True):
        if announced_topic(sentence):
            scored.append((ANNOUNCED_SCORE, sentence))
        if sentence.is_question or is_filler(sentence) or is_checks(sentence) or is_bare_status(sentence):
            continue
        cost = awkwardness(sentence)
        is_headline = sentence.index == 0 and sentence.kind == "paragraph" and not sentence.is_lead_in
        if cost < UNSAYABLE or is_headline:
            centrality = min(sum(mentions[word.lower()[:6]] > 2 for word in topic), 5) * 0.14
            scored.append(
                (
                    _merit(sentence, reports_work)
                    - min(cost, 1.5 if is_headline else cost)
                    + centrality
                    + 3.5 / (1 + 0.6 * seen),
                    sentence,
                )
            )
            seen += 1 if cost < 1.2 else 0.5
        else:
            seen += 0.1
    return sorted(scored, key=lambda pair: -pair[0])


def _merit(sentence: Sentence, reports_work: bool) -> float:
    cues = sentence.cues
    return (
        1.5 * bool(_CONCLUSION_TITLE.search(_own_title(sentence)))
        + 1.1 * bool(_CONCLUDES.search(cues))
        + 1.6 * (not reports_work and bool(_RECOMMENDS.search(cues)))
        + 1.1 * (reports_work and bool(_NOW.search(cues)))
        + 1.5 * (sentence.index == 0 and (not sentence.is_lead_in or reports_work))
        + 0.5 * (reports_work and _reports_work(sentence))
        + 1.0
        * (
            reports_work
            and sentence.index < 4
            and bool(re.match(r"i(?:'ve| have)? ", cues))
            and _reports_work(sentence)
        )
        + 0.6 * (not reports_work and not sentence.depth and (sentence.is_stressed or "**" in sentence.markdown))
        - (0.35 if reports_work or sentence.is_stressed else 0.9) * sentence.depth
        - 0.6 * (sentence.depth > 1)
        - 2.0 * is_supposed(sentence)
        - 1.2
        * bool(
            _ASIDE_TITLE.search(sentence.label_cues or sentence.context)
            or _CHECKS_TITLE.search(sentence.label_cues or sentence.context)
        )
        - 0.8 * bool(re.match(r"\W*(?:if|when you|you can|to \w+)\b", cues))
        - 0.8
        * (
            reports_work
            and bool(
                re.search(r"\bimports?\b|\bunchanged\b|\bi (?:will|am)\b|\buntouched\b|^previously|^found\b", cues)
            )
        )
        - 1.5 * bool(re.match(r"(?:i(?:'ve| have)? )?found (?:it|the \w+)\W*$", cues))
        - 2.0 * (sentence.label_cues in ("before", "example"))
    )


def _reports_work(sentence: Sentence) -> bool:
    cues = PRAISE.sub("", sentence.cues)
    if sentence.is_question or (sentence.index and re.match(r"(?:set|put|cut|split|reset) (?:it|them|your)\b", cues)):
        return False
    if sentence.is_ticked:
        return True
    if _BARE_STATUS.fullmatch(sentence.label_cues) or sentence.label_cues == "committed":
        return True
    if (deed := _DEED.match(cues)) and (grammar.is_past(deed[1]) or deed[1] in ("written", "rewritten", "done")):
        return True
    if grammar.opens_with_deed(cues.lstrip("✅✓✔🎉🚀 ")) and not _LOOKED.match(cues):
        return True
    finished = _FINISHED.search(cues)
    return bool(finished) and not re.search(
        r"n't|\b(?:not|if|when|once|would|review|plan|analysis|already|never|no)\b",
        cues[: finished.end()] if finished else "",
    )
