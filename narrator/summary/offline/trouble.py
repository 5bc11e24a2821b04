"""Finds the bad news, and tells it from talk of errors that were fixed, handled or absent."""

import re
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from narrator.summary.offline.fluency import is_filler, is_statement, is_supposed
from narrator.summary.offline.sentences import Sentence, cues_of


class Kind(Enum):
    SETBACK = "The work asked for is not all done"
    CAVEAT = "The work is done, and there is something to know"
    FINDING = "A review or a diagnosis found a fault"


# Steps of gravity
NOTABLE = 2.0
SERIOUS = 3.0
GRAVE = 4.0


class Trouble(NamedTuple):
    sentence: Sentence
    kind: Kind
    gravity: float
    anchor: str  # The word that no shortening may drop


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{'|'.join(patterns)})(?![\w-])")


_CLAUSE = r"(?:(?!\b(?:but|however|though|although|except|yet|and (?:i|the|now|it))\b)[^;—])*"
_FAULT = (
    r"(?:fail\w*|errors?|bugs?|issues?|problems?|regressions?|warnings?|crash\w*|blockers?|conflicts?|findings?|gaps?)"
)
_NOT = r"(?:n't| not)"
_HARMLESS = _any(
    r"(?:nothing|not|non-?) ?(?:destructive|breaking)",
    rf"(?:no|zero|0|without(?: any)?|(?:did|do|could){_NOT} (?:find|see|spot|identify|hit) any)(?: [\w/-]+){{0,3}}? {_FAULT}"
    rf"(?:,? (?:or|and) (?:[\w-]+ )?{_FAULT})*(?: remain\w*| left)?",
    rf"{_FAULT}: (?:0|none)",
    r"(?:nothing|none|no \w+) (?:\w+ ){0,2}(?:fail\w*|broke\w*|breaks|blocked|blocking|missing|wrong|left|remain\w*)",
    rf"(?:is|was|it's|that's){_NOT} (?:a|an|the|really a) (?:\w+ ){{0,2}}{_FAULT}",
    r"(?:errors?|failures?)[ -](?:handling|handlers?|messages?|paths?|cases?|codes?|types?|states?|modes?|boundar\w+)",
    r"fail(?:s|ed|ing)?[ -](?:fast|safe|closed|open|loudly|early|gracefully|cleanly|as expected|as intended)",
    rf"(?:no longer|instead of|rather than|prevents?|preventing|avoids?|avoiding|used to|would have|without){_CLAUSE}",
    r"(?:if|when|whenever|unless|in case|even if|whether)(?! i\b)[^,;—]*",
    r"(?:can|could|may|might|would) (?:also |still )?fail",
    rf"(?:previously|originally|before (?:this|the|my) (?:\w+ )?(?:fix|change|patch)),?{_CLAUSE}",
    rf"(?:was|were|had been) (?:\w+ )?(?:failing|broken|crashing|hanging|missing|causing|timing out){_CLAUSE}",
    r"(?:fixed|fixes|fixing|resolved|resolves|addressed|repaired|corrected|eliminated|eliminates|handles|covers|covering)"
    rf" (?:the|a|an|all|both|two|three|four|five|that|this|\d+|§|failing|broken){_CLAUSE}",
    rf"(?:verif(?:y|ies|ying)|asserts?|asserting|ensures?|ensuring|checks that|tests that|so that){_CLAUSE}",
    r"(?:can't|couldn't|could not) (?:find|see|spot) (?:any|a) (?:\w+ ){0,3}(?:else|other|remaining|more|references?)",
)
_STEP = (
    r"(?:tests?|specs?|suites?|builds?|lint\w*|ci|checks?|type-?check\w*|compil\w+|push|pull|commit|merge|rebase|deploy\w*"
    r"|install\w*|migrations?|release|publish|upload|download|command|jobs?|pipeline|workflow|run|attempts?|hook|script"
    r"|verification|validation|pytest|mypy|tsc|§|it|they|both|one|two|three|\d+)"
)
_FILL = r"(?: \([^()]*\))?(?: (?:is|are|was|were|has|have|been|also|both|all|now|currently|then|again|keeps?|still))*"
_FAILS = r"(?:fail(?:s|ed|ing)?|timed out|times out|timing out|errored|red|broken|hung|hangs|(?:was|were|got) (?:rejected|denied|refused))"
_FINISH = r"(?:complete|finish|work|succeed|pass|compile|build|start|help|go through|apply|fix|solve|resolve)"
_UNABLE = rf"(?:could{_NOT}|can't|(?:was|were|am|have){_NOT} (?:been )?able to|(?:was |am )?unable to|did{_NOT} manage to|failed to)"
_OWN_SETBACK = _any(
    rf"(?:i|i'm)(?: still| also| therefore| just)? (?:{_UNABLE}|not able to)(?! (?:recommend|think|promise|guarantee|tell|say))",
    rf"(?:^|(?<=\()|(?<=[:;—] ))(?:but |still )?(?:could{_NOT}|unable to|failed to|was{_NOT} able to)",
    rf"(?:but|and) (?:could{_NOT}|was unable to|was{_NOT} able to)",
    rf"could{_NOT} be (?:completed|run|verified|tested|pushed|applied|installed|built|started|reached|executed|fixed|done)",
    r"(?:i'm|i am|i was|i got|we're|we are|work is|still|now) (?:blocked|stuck)",
    rf"i (?:do{_NOT} have|lack|have no) (?:\w+ ){{0,2}}(?:access|permissions?|credentials|ability|way)",
    r"i (?:had to stop|gave up|ran out of|stopped (?:short|before|because)|hit (?:a|an|the) (?:\w+ )?(?:wall|blocker|limit))",
    rf"(?:push|commit|deploy\w*|install\w*|rebase|merge|publish|upload|attempts?){_FILL} (?:failed|timed out|blocked|rejected|denied|aborted)",
    r"(?:was|were|got|is being|has been) (?:\w+ly )?(?:blocked|denied|refused)(?! (?:when|if|with|unless))",
    r"i (?:\w+ )?(?:tried|attempted)\b[^;]{0,120}\b(?:but|however)\b[^;]{0,60}?(?:fail\w*|n't|not|timed out|errors?)|(?:no luck|without success|to no avail)",
    rf"(?:(?:my|the|that|this) (?:\w+ )?(?:fix|change|attempt|approach|patch)|^that|^it) (?:still )?did{_NOT} {_FINISH}",
    rf"i (?:still )?have{_NOT}(?: yet)? (?:tracked|figured|found (?:the|a)|worked out)|i(?:'m| am) not sure why",
)
_SETBACK = _any(
    rf"{_STEP}{_FILL} {_FAILS}",
    r"(?<=\()fail(?:s|ed|ing)|exit(?:s|ed) (?:non-?zero|with (?:code |status )?[1-9]) (?:for now|still)",
    rf"(?:though|although|but) (?:\S+ ){{1,4}}(?:is|are|was|were){_NOT}(?: yet)?(?=[.;,]|$)",
    rf"(?:is|are){_NOT} (?:quite|fully|yet) (?:right|working|there|ready)|i had to (?:skip|disable|stub|comment out)",
    r"(?:left|put|added) (?:it as |them as )?(?:an? )?(?:todo|fixme)s?(?= (?:in|for)|[.;,])|^unfortunately",
    r"(?:all|everything)\b[^.;—]{0,60}\b(?:done|complete|implemented|fixed|pass\w*|works?|working|migrated)\b[^.;—]{0,25},? (?:except|apart from|other than)",
    r"(?:only (?:\w+ )?|^(?:i )?(?:fixed|completed|finished|implemented|migrated|resolved) )(?P<some>\w+) (?:out )?of (?:the )?(?!(?P=some)\b)(?:\d+|two|three|four|five|six)",
    r"(?:is|are|remains?) (?:still )?(?:to do|to be done|left to do|not (?:implemented|done|finished|fixed|working))",
    rf"{_STEP}{_FILL} (?:did|do|does|will|wo|is|are){_NOT}(?: yet)? {_FINISH}(?:ing)?",
    rf"still (?:\w+ )?(?:{_FAILS}|there|happen\w+|occur\w+|present|crash\w*|flaky|errors|throws|panics|reproduces|wrong|incomplete|unresolved|missing|not|(?:does|do|is|are|wo|ca){_NOT})",
    r"(?:[1-9]\d*|one|two|three|four|five|some|several|a few|remaining|causing|causes) (?:[\w-]+ ){0,2}(?:failures?|failing)",
    r"(?:not|n't)(?: been)?(?: yet| fully)(?: been)? (?:implemented|done|finished|fixed|wired|working|complete\w*|resolved|addressed|migrated)",
    r"(?:not|n't)(?: been)? (?:implemented|done|finished|fixed|wired(?: up| in)?|working|complete|resolved|addressed)(?: \w+){0,3} yet",
    rf"i (?:did|have){_NOT}(?: yet)? (?:finish\w*|complete\w*|implement\w*|get to|gotten to|manage\w*)",
    r"(?:only )?partial(?:ly)? (?:done|complete|fixed|implemented|working|fix|success)|(?:is|are|remains?) (?:incomplete|unfinished|unresolved|unfixed)",
    r"(?:remaining|outstanding|unresolved) (?:\w+ )?(?:issues?|problems?|errors?|blockers?|bugs?)",
    r"(?:issues?|problems?|errors?|failures?|conflicts?|bugs?) (?:still )?(?:remains?|persists?)",
    r"blocked (?:by|on) (?:the |a )?(?:\w+ )?(?:sandbox|network|permissions?|missing|policy|environment|credentials|auth\w*)",
    r"(?:sandbox|environment|policy) (?:\w+ )?(?:blocks|blocked|denied|denies|forbids)|permission denied|access denied",
    r"(?:my|this|the) (?:\w+ )?(?:change|fix|refactor|upgrade) (?:\w+ )?(?:broke|breaks)|i broke",
)
_CAVEAT = _any(
    rf"(?:did|have|has|was|were){_NOT}(?: yet| been| actually)* (?:re-?)?(?:run|ran|test|tested|verif(?:y|ied)|validated?|exercised?|tried|checked|benchmark\w*|confirm\w*)",
    r"not (?:yet )?(?:run|tested|verified|validated|exercised)|untested|unverified|no tests (?:were )?run",
    r"breaking changes?|data loss|irreversibl[ey]|destructive|drops support|will (?:\w+ )?(?:lose|be lost|destroy|break|overwrite|delete|wipe|unstage|discard|fail)",
    r"i (?:accidentally|mistakenly|inadvertently|wrongly|overwrote)|by (?:mistake|accident)",
    r"(?:pre-?existing|unrelated|existing|flaky) (?:[\w-]+ ){0,2}(?:failures?|errors?|bugs?|violations?)",
    rf"i (?:did|have){_NOT} (?!(?:touch|change|modif|find|found|see|need|push|commit|create a commit|want|think|analy|notice|spot|have|make|alter))\w+|i skipped|i had to (?:skip|disable|revert|remove|bypass)",
    r"still (?:needs?|requires?|lacks?|has to|have to|pending|open|outstanding)",
    r"(?:i )?(?:also )?(?:noticed|spotted) (?:\w+ ){0,4}(?:bug|issue|problem|leak|race)",
    r"(?<!the )(?<!an )(?<!a )(?<!of )(?<!on )(?<!for )(?<!and )(?<!, )(?:failed|timed out|crashed|was rejected)(?= (?:because|with|due|on|to|in|at|during|after|while)|[.:,;]|$)",
    rf"(?:does|do|is|are|wo|will){_NOT}(?: \w+){{1,6}} yet|not (?:yet )?(?:supported|handled|covered|included)",
    r"(?:is|are) (?:only |just |still )?(?:a )?(?:stub|stubbed|placeholder|workaround|stopgap)",
)
_RESERVATION = _any(
    r"^(?:but|however|unfortunately|that said|note that)\b.{0,120}?(?:\w+n't|not|no|never|still|only)",
    r"(?:there(?:'s| is| are) (?:still|also) (?:\w+ ){0,3}(?:bug|issue|problem|gap|risk)s?)",
)
_LOOSE_END = _any(
    rf"(?:did|have|has|was|is|are){_NOT}(?: yet| been)* (?:push|pushed|commit|committed|create a commit|deploy|deployed|merged)",
    r"not (?:yet )?(?:pushed|committed|deployed)|nothing (?:\w+ )?(?:pushed|committed)|local[ -]only|unpushed",
)
_GRAVE_FINDING = _any(
    r"bugs?|regress\w+|race(?: condition)?s?|deadlocks?|leak(?:s|ed|ing)?|vulnerab\w+|injection|corrupt\w*|crash\w*|panics?",
    r"broken|breaks?|fail(?:s|ed|ing|ures?)?|data loss|los(?:es|t)|silently|overwrites|unsafe|insecure|request(?:s|ed|ing)? changes",
    rf"(?:does|do|wo|will|ca|is|are){_NOT} (?:work|working|compile|build|safe|ready|correct|supported|possible)",
    r"not (?:ready|safe|supported|possible)|only supports",
)
_FINDING = _any(
    r"problems?|issues?|gaps?|missing|lacks?|wrong|incorrect\w*|stale|drift|outdated|mismatch\w*|inconsistent|misleading|risks?|errors",
    r"none of|never|dropped|drops|ignor(?:es|ed)|skip(?:s|ped)|stuck|conflicts?|flaw\w*|concerns?|blockers?|invalid|expired|unreachable",
    rf"(?:does|do|is|are|ca|wo){_NOT}|there(?:'s| is| are) no",
)
_DENIAL = re.compile(r".*(?:n't|not|no|never)")
_SETBACK_TITLE = _any(
    r"blockers?|blocked|not (?:yet )?(?:done|working|fixed|implemented|completed?)|still (?:failing|broken|to do|open)|unresolved",
    r"remaining (?:issues?|work|failures?|problems?)|^\W*(?:remaining|to ?do|left to do)\W*$|what(?:'s| is) (?:left|not working|failing|broken)|incomplete",
)
_CAVEAT_TITLE = _any(
    r"caveats?|(?:important|known) limits?|heads[ -]up|^\W*warnings?(?=\W*$| \|)|(?:one|the|a) (?:catch|gotcha|wrinkle|snag|downside)|limitations?|known (?:issues?|gaps?)|breaking",
    r"worth (?:flagging|knowing)|to (?:flag|watch)|be aware|residual risks?|remaining (?:gaps?|risks?)|behaviou?r(?:al)? change|not (?:run|tested|verified|covered)",
)
_SEVERE_TITLE = _any(r"critical|high|major|severe|p[01]|must[ -]fix|blocking|bugs?")
_FINDING_TITLE = _any(r"findings?|issues?|problems?|medium|important|p2|should[ -]fix|concerns?|gaps?|risks?")
_HISTORY_TITLE = _any(
    r"before|root cause|cause|why|(?:the |original )(?:problem|bug|issue)|^(?:problem|bug|issue)|was|fixed|fix(?:es)?|resolved"
)
_NOT_MINE = _any(
    r"pre-?existing|unrelated|already (?:fail\w+|broken)|not (?:related|caused|from|mine)|before my|on main too|also fails? on|flaky"
)
_ENDED_WELL = _any(
    r"(?:now|then) (?:\w+ )?(?:pass\w*|works?|green|succe\w+|fixed)|(?:so|and|then) (?:i )?(?:fixed|retried|re-?ran|corrected|resolved)|(?:passed|succeeded) (?:on|after)|(?:at first|initially)|as expected|expected to"
)
_DESCRIBES_BEHAVIOUR = re.compile(r"\b(?:now|will|should|would|returns?|logs?|shows?|adds?|added)\b")
# Most sentences have none of these, which spares them the rest.
_ANY_HINT = re.compile(
    r"n't|\bno|fail|block|\bun|still|remain|miss|err|bro|brea|time[sd] out|timing|hang|hung|\bred\b|reject|denie|refus|stuck|lack"
    r"|partial|incomplete|outstanding|persist|had to|gave up|ran out|stopped|\bhit\b|loss|irrev|destruct|drops|will|accident|mistake|inadvert"
    r"|wrong|overwr|existing|flaky|skip|spotted|stub|placeholder|workaround|stopgap|local|abort|forbid|except|apart from|other than|only| of |to do|to be done|crash|never|tried|also|without|todo|fixme|exit"
)
_CROSS = re.compile("[❌✗✘🚫⛔🔴]")


def troubles(sentences: Sequence[Sentence], did_work: bool) -> list[Trouble]:
    """Gravest first. In a report of work done, faults are taken to be those that it fixed unless it says otherwise."""
    found = (_trouble(sentence, did_work) for sentence in sentences if _may_report(sentence))
    return sorted(filter(None, found), key=lambda trouble: -trouble.gravity + trouble.sentence.index * 0.02)


def anchor_in(text: str) -> str:
    """The word that carries the bad news in one sentence of prose, or nothing."""
    cues = _HARMLESS.sub("~", cues_of(text))
    return _anchor(_OWN_SETBACK.search(cues) or _SETBACK.search(cues) or _CAVEAT.search(cues))


def _may_report(sentence: Sentence) -> bool:
    is_title = sentence.items and (sentence.kind == "heading" or not is_statement(sentence))
    is_quoted = sentence.kind == "quote" and not re.search(
        r"⚠|\[!|warning|note|caution", sentence.label_cues + sentence.cues[:12]
    )
    return not is_quoted and not sentence.is_question and not is_title and not is_filler(sentence)


def _trouble(sentence: Sentence, did_work: bool) -> Trouble | None:
    titles = _HARMLESS.sub("~", f"{sentence.label_cues} | {_title(sentence)}")
    has_hint = _ANY_HINT.search(sentence.cues)
    cues = _HARMLESS.sub("~", sentence.cues) if has_hint or not did_work else sentence.cues
    is_empty = re.match(r"\W*(?:none|n/a|~\W*$)", cues)
    is_history = did_work and _HISTORY_TITLE.search(titles) and "still" not in cues
    is_over = has_hint and _ENDED_WELL.search(cues) and not re.search(r"\b(?:but|still|however|except)\b", cues)
    if is_empty or is_over:
        return None
    if (
        has_hint
        and (match := _OWN_SETBACK.search(cues))
        and not (is_history and match[0].startswith(("was", "were", "got")))
    ):
        return Trouble(sentence, Kind.SETBACK, 5, _anchor(match))
    is_unconditional = not re.match(r"\W*if\b", sentence.cues)
    if (
        has_hint
        and not is_history
        and is_unconditional
        and (match := _SETBACK.search(cues))
        and not _is_behaviour(cues, match)
    ):
        if not did_work and not (sentence.index == 0 and " still " in cues):
            return Trouble(
                sentence, Kind.FINDING, max(3 - 0.8 * sentence.depth, _severity(titles) + 1.8), _anchor(match)
            )
        is_mine = not _NOT_MINE.search(f"{titles} {cues}")
        return Trouble(sentence, Kind.SETBACK if is_mine else Kind.CAVEAT, 4.5 if is_mine else 3, _anchor(match))
    if sentence.kind == "heading" and did_work:
        return None
    if did_work and sentence.opens_line and (_SETBACK_TITLE.search(titles) or sentence.is_ticked is False):
        return Trouble(sentence, Kind.SETBACK, 4, "")
    if did_work and not is_history and not is_supposed(sentence) and _CROSS.search(sentence.label + sentence.markdown):
        return Trouble(sentence, Kind.SETBACK, 3.5, "")
    is_in_play = did_work or not (sentence.depth or cues.startswith(("you ", "if ")))
    if (
        has_hint
        and not is_history
        and is_in_play
        and (match := _CAVEAT.search(cues))
        and (did_work or not match[0].startswith("still"))
    ):
        return Trouble(sentence, Kind.CAVEAT, 3, _anchor(match))
    if (sentence.opens_line and is_unconditional and _CAVEAT_TITLE.search(titles)) or "⚠" in sentence.markdown[:3]:
        return Trouble(sentence, Kind.CAVEAT, 2.5, "")
    if has_hint and did_work and not is_history and not sentence.depth and (match := _RESERVATION.search(cues)):
        return Trouble(sentence, Kind.CAVEAT, 1.55, _anchor(match))
    if has_hint and did_work and (match := _LOOSE_END.search(cues)):
        return Trouble(sentence, Kind.CAVEAT, 1.5, _anchor(match))
    return None if did_work else _finding(sentence, cues, titles)


def _finding(sentence: Sentence, cues: str, titles: str) -> Trouble | None:
    grave, mild = _GRAVE_FINDING.search(cues), _FINDING.search(cues)
    is_listed = sentence.opens_line and (sentence.kind == "item" or sentence.label or sentence.depth == 0)
    title = _severity(titles) if is_listed else 0
    gravity = title + (1.8 if grave else 0.9 if mild else 0)
    gravity += 0.7 * bool(gravity and re.match(r"but\b|however|one \w+|the (?:\w+ )?(?:problem|issue|bug|catch)", cues))
    gravity += 0.7 * bool(gravity and not sentence.depth and (sentence.index < 3 or sentence.is_stressed))
    gravity -= 0.6 * (
        not title and bool(mild and _DENIAL.fullmatch(mild[0])) and sentence.index > 5 and not sentence.is_stressed
    )
    gravity += 0.3 * min(len(_FINDING.findall(f"{sentence.label_cues} {cues}")[bool(not grave) :]), 2)
    gravity += 0.5 * bool(grave and sentence.is_stressed)
    gravity -= 2 * is_supposed(sentence) * (not title) + 0.5 * bool(re.match(r"\W*if\b", sentence.cues))
    gravity -= 0.7 * (sentence.depth > 0 and not title) + 0.8 * (sentence.depth > 1)
    gravity -= 1.5 * bool(re.match(r"(?:i(?:'ve| have)? )?found (?:the|an?) \w+\W*$", cues))
    return (
        Trouble(sentence, Kind.FINDING, gravity, _anchor(grave or mild) if title < 4 else "") if gravity > 1.4 else None
    )


def _severity(titles: str) -> float:
    label = titles.partition("|")[0].strip()
    if re.match(r"(?:low|minor|nit|p3)\b", label):
        return 0.5
    if re.fullmatch(r"critical|high|major|blocker|p[01]|medium|p2", label):
        return 4 if label in ("medium", "p2") else 6
    return 2 if _SEVERE_TITLE.search(titles) else 1.2 if _FINDING_TITLE.search(titles) else 0


def _title(sentence: Sentence) -> str:
    parent = sentence.parent
    is_title = parent and (parent.kind == "heading" or parent.is_lead_in or len(parent.cues.split()) < 4)
    if parent and is_title:
        return parent.cues
    return sentence.heading if sentence.line - sentence.heading_line <= 2 or sentence.is_stressed else ""


def _is_behaviour(cues: str, match: re.Match[str]) -> bool:
    """As in "the command now fails with a clear message", which is the feature."""
    explains = re.search(
        r"\b(?:or|otherwise|else) (?:the )?(?:\w+ )?fails\b|\b(?:run|it|command|hook|script|job) fails (?!because|at\b)|\bnow fails? (?:with|on|early|~)|\b(?:that|which|where|as) "
        + re.escape(match[0]),
        cues,
    )
    is_present_tense = "still" not in match[0] and not re.search(r"\d|failed|timed|did", match[0])
    return bool(
        explains
        or (is_present_tense and _DESCRIBES_BEHAVIOUR.search(re.split(r"\bbut\b|[;—]", cues[: match.start()])[-1]))
    )


def _anchor(match: re.Match[str] | None) -> str:
    return match[0].split()[-1].strip("§") if match else ""
