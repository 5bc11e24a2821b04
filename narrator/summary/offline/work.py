"""Tells a report of work done from an answer or a proposal."""

import re
from collections.abc import Sequence

from narrator.summary.offline import grammar
from narrator.summary.offline.cues import CODE, any_of, opening
from narrator.summary.offline.filler import without_courtesy
from narrator.summary.offline.sentences import Sentence, once

_BARE_STATUS = re.compile(
    r"\W*(?:all |both |it is |that is |everything is )?"
    r"(?:done|set|finished|completed?|fixed|updated|implemented|added|resolved|applied|removed|committed|pushed)"
    r"(?: successfully)?\W*"
)
_BARE_ANSWER = re.compile(r"(?:yes|yep|no|nope|never|not \w+)[.!]")
_CHECK = (
    r"(?:tests?|suite|lint\w*|type-?check\w*|types|checks?|builds?|ci|gates?|vet|hooks?|typescript|compil\w+"
    r"|everything)"
)
_GREEN = r"(?:pass(?:es|ed|ing)?|clean|green|succeed(?:s|ed)?|good|valid|no longer fails?)"
SAYS_GREEN = any_of(_GREEN, r"no \w+")
_GREEN_CHECKS = opening(
    rf"all {_GREEN}|{_GREEN}\W*$|(?:0 failed, )?\d+ pass\w*|no (?:errors|failures)\W*$",
    rf"(?:\S+ ){{0,4}}?{_CHECK}\b(?:\W+\S+){{0,6}}?\W+{_GREEN}",
)
_MORE_THAN_CHECKS = any_of(
    r"not|if|should|would|once|but|which \w+s the|[1-9]\d* fail\w+",
    r"^(?:\w+ ){0,2}(?:commit|push|merge|rebase|release|deploy|fix)\w* (?:succe\w+|is|was|complete\w*)",
)
_OWN_DEED = opening(r"(?:i|we)(?: have)?(?: \w+ly| also| just| now)? (?!have\b)([\w-]+)")
_LOOKED = re.compile(r"looked|checked|read|reviewed|traced|searched|compared|examined|analy[sz]ed|inspected|spent")
_ONLY_LOOKED = opening(
    _LOOKED.pattern,
    r"found(?! and)|took|called|used",
    r"confirmed|agreed|got|understood|tried|attempted|verified against|noted|noticed|assumed|thought",
    r"investigated|missed|misread|wanted|did|ran|hit|saw|said|meant|knew|gave|failed|stopped|encountered|needed",
    r"exhausted|asked|learned|expected|believed|mentioned|suggested|recommended|proposed|considered|skipped|punted",
)
_GOES_ON_TO_WORK = any_of(r"and (?:fixed|added|updated|removed|migrated|converted|replaced|applied|created)")
_DONE = (
    r"(?:done|completed?|implemented|fixed|in place|applied|updated|committed|pushed|merged|resolved|addressed|added"
    r"|removed|created|published|released|deployed|finished|written|generated|built|improved|changed|set up|wired up"
    r"|enabled|configured|saved|migrated|moved|renamed|deleted|rewritten)"
)
_FINISHED = any_of(
    r"^\W*(?:(?:all|both|mostly) )?(?:done|fixed|finished|complete|shipped|implemented|all set)",
    rf"(?:is|are|been|all|both)(?: now| all| \w+ly| \w+ and)? (?:{_DONE}|live|working(?! as)|in(?= on| and| —|[.:]))",
    r"^\W*(?:\S+ ){1,4}(?<!\ba )(?<!the )(?:complete(?! (?!and|with|for|in|on)[a-z])|succeeded|successful(?:ly)?"
    r"|went through|worked|finished|migrated|done"
    r"|released|deployed|applied|updated|created|posted|shipped|opened|merged|committed"
    r"|works? (?:now|locally|again)|now works?)",
    r"^\W*(?:\S+ ){1,4}(?:properly|correctly) now|^the (?:\S+ ){1,3}is (?:gone|ready on)|pr is (?:up|open)",
    r"^(?:[\w-]+ ){1,4}ready (?:at|in) §",
    r"(?<=, )(?:and )?committed",
    r"what (?:i |was |we )?(?:have )?(?:changed|did|done|fixed|implemented|shipped|built|added)|changes? made",
    r"summary of (?:the |all )?(?:\w+ )?(?:changes|fix)",
)
_NOT_FINISHED = any_of(r"not|if|when|once|would|review|plan|analysis|already|never|no|proposed")
_REVIEW = opening(r"(?:\w+ ){0,3}(?:review|findings?|verdict|comparison|analysis|audit)(?! (?:comments?|feedback))")
_DRAFTED_PLAN = any_of(r"(?:drafted|written|wrote|created|prepared) (?:an?|the) (?:\w+ )?(?:plan|proposal)")
_CHANGES_TITLE = opening(
    r"(?:what (?:i |was |got )?(?:changed|did|fixed|landed|shipped)|changes made|files (?:changed|modified)):?$"
)
_NOW_DOES = opening(
    r"(?!(?:so|ok|but|and|right|for|i|we|you|that)\b)(?:\S+ ){1,6}now (?!that|i |we |you |is |clear)\w+"
)
_WRAPS_UP = any_of(r"committed|pushed|staged|(?:opened|updated) (?:an?|the) (?:pr|pull request|readme|docs|changelog)")
_UNDOES = any_of(r"reverted|restored|undid|undone|(?:put|rolled)\b.{0,40}\bback")


def did_work(sentences: Sequence[Sentence]) -> bool:
    first = [s for s in sentences[:8] if without_courtesy(s.cues) and not s.is_question][:4]
    if not first or _DRAFTED_PLAN.search(first[0].cues):
        return False
    if any(_REVIEW.match(s.full_cues) for s in sentences[:3]) and not reports_work(sentences[0]):
        return False
    stand_alone = (s for s in first if not s.parent or s.parent.kind == "heading" or s.parent.cues.startswith("here"))
    if any(map(reports_work, stand_alone)) or is_green(first[0]) or _NOW_DOES.match(first[0].cues):
        return True
    if any(s.is_ticked or _CHANGES_TITLE.match(s.label_cues or s.cues) for s in sentences):
        return True
    deeds = sum(map(reports_work, sentences))
    return deeds * 2.5 > len(sentences) or (deeds > 0 and any(map(is_green, sentences)))


@once
def reports_work(sentence: Sentence) -> bool:
    cues = without_courtesy(sentence.cues).lstrip("✅✓✔🎉🚀 ")
    if sentence.is_question or (sentence.index and re.match(r"(?:set|put|cut|split|reset) (?:it|them|your)\b", cues)):
        return False
    if sentence.is_ticked or _BARE_STATUS.fullmatch(sentence.label_cues):
        return True
    if deed := _OWN_DEED.match(cues):
        verb, is_deed = deed[1], grammar.is_past(deed[1]) or deed[1] in ("written", "rewritten", "done")
    else:
        verb, is_deed = cues, grammar.opens_with_deed(cues) and sentence.label_cues[:7] != "propose"
    if is_deed and (not _ONLY_LOOKED.match(verb) or _GOES_ON_TO_WORK.search(cues)):
        return True
    finished = _FINISHED.search(cues) or (cues.strip(" .") == CODE and _FINISHED.search(sentence.label_cues))
    return bool(finished and not _NOT_FINISHED.search(finished.string[: finished.end()]))


def only_looked(sentence: Sentence) -> bool:
    """As in "I reviewed the diff.", which has yet to say what was seen."""
    deed = _OWN_DEED.match(sentence.cues)
    return bool(deed and _LOOKED.match(deed[1]) and not re.search(r" and |[,:;—]", sentence.cues))


def kept_nothing(sentences: Sequence[Sentence]) -> bool:
    """Whether all the work reported is that of taking an attempt back."""
    deeds = list(filter(reports_work, sentences))
    return bool(deeds) and all(_UNDOES.search(deed.cues) for deed in deeds)


def wraps_up(sentence: Sentence) -> bool:
    """As a commit does. What goes wrong before it is not thereby mended."""
    return bool(_WRAPS_UP.search(sentence.cues)) and "fix" not in sentence.cues


def undoes(sentence: Sentence) -> bool:
    return bool(_UNDOES.search(sentence.cues))


@once
def is_green(sentence: Sentence) -> bool:
    """Says only that tests and the like pass."""
    text = sentence.full_cues
    return bool(
        sentence.words < 17
        and _GREEN_CHECKS.match(text)
        and not _MORE_THAN_CHECKS.search(text)
        and not grammar.opens_with_deed(text)
    )


def is_bare_status(sentence: Sentence) -> bool:
    """An opening "Done." or "No."."""
    opens = sentence.index < 2 and not sentence.depth and not sentence.items
    return opens and bool(_BARE_STATUS.fullmatch(sentence.cues) or _BARE_ANSWER.fullmatch(sentence.cues))
