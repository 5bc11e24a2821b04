"""The ways to say that something went wrong. `trouble` decides when they count."""

import re
from functools import lru_cache
from typing import NamedTuple

from narrator.summary.offline.cues import RECENT_TEXTS, any_of

REST_OF_CLAUSE = r"(?:(?!\b(?:but|however|though|although|except|yet|and (?:i|the|now|it))\b|, which (?!w))[^;—])*"
_FAULT = (
    r"(?:fail\w*|errors?|bugs?|issues?|problems?|regressions?|warnings?|crash\w*|blockers?|conflicts?|gaps?|leaks?)"
)
_SOME = r"(?:[1-9]\d*|one|two|three|four|five|six|seven|eight|nine|ten|some|several|a few|a couple of|many)"
_CHECK = (
    r"(?:tests?|specs?|cases?|suites?|builds?|lint\w*|ci|checks?|type[- ]?check\w*|compil\w+|pipeline|e2e"
    r"|pytest|mypy|tsc|jest|eslint|clippy|verification)"
)
_DELIVERY = r"(?:push|commit|merge|rebase|deploy\w*|install\w*|migrations?|release|publish\w*|upgrade|attempts?)"
_STEP = rf"(?:{_CHECK}|{_DELIVERY}|pull|upload|download|command|jobs?|workflow|run|step|hook|script|validation|§)"
_GAP = (  # What may stand between a subject and its verb
    r"(?: \([^()]*\)| (?:in|for|on|to|of|against) (?:the )?\S+)?:?"
    r"(?: (?:is|are|was|were|has|have|been|also|both|all|now|currently|then|again|keeps?|kept|still|started))*"
)
_FAILED = (
    r"(?:failed|timed out|errored|crashed|hung|died|went wrong|(?:exited|stopped) with (?:an? )?(?:error|conflict)s?"
    r"|(?:was|were|got) (?:rejected|denied|refused|killed|cancell?ed|aborted|interrupted))"
)
_FAILS = (
    r"(?:fails?|failing|times out|timing out|errors out|exits with an error"
    r"|(?:(?<=is )|(?<=are )|(?<=still ))red|broken|hangs|stuck|crash(?:es|ing))"
)
_SUCCEED = r"(?:complete|finish|work|succeed|pass|compile|build|start|run|load|help|go through|apply|boot)"
_UNABLE = (
    r"(?:(?:could|can) not|(?:was|were|am|have) not (?:been )?(?:able|allowed|permitted) to|(?:was |am )?unable to"
    r"|did not manage to|failed to|ha(?:d|ve) no way (?:to|of))"
)

# Faults that are absent, fixed, handled or only imagined. These are blanked before any other rule reads.
HARMLESS = any_of(
    r"(?:nothing|not|no|non-?) ?(?:destructive|breaking)",
    rf"(?:no|zero|0|without(?: any)?|(?:did|do|could) not (?:find|see|spot|identify|hit) any)(?: [\w/-]+){{0,3}}? "
    rf"(?:{_FAULT}|findings?|concerns?)(?:,? (?:or|and) (?:[\w-]+ )?{_FAULT})*(?: remain\w*| left)?",
    rf"{_FAULT}: (?:0|none)",
    r"(?:nothing|none|no \w+) (?:\w+ ){0,2}(?:fail\w*|broke\w*|breaks|block\w+|missing|wrong|left|remain\w*)",
    rf"(?:is|was|[—,]) ?not (?:a|an|the|really a) (?:\w+ ){{0,2}}{_FAULT}",
    r"(?:errors?|failures?)[ -](?:handl\w+|messages?|paths?|cases?|codes?|types?|states?|modes?|boundar\w+)",
    r"fail(?:s|ed|ing)?[ -](?:\w+ly |)(?:fast|safe|closed|open|loudly|early|gracefully|cleanly|as (?:expect|intend)ed)",
    r"(?:if|when|whenever|unless|until|in case|whether)(?! i\b)[^,;—]*",
    r"(?:can|could|may|might|would) (?:also |still )?fail",
    r"fail(?:s|ed)? (?:on|against|with) the (?:old|previous|original|unfixed) (?:code|version|implementation)",
    rf"{_FAULT} out of the way|no (?:\w+ )?slowdowns?",
    r"(?:can|could) not (?:find|see|spot) (?:any|a) (?:\w+ ){0,3}(?:else|other|remaining|more|references?)",
    r"(?:no longer(?! (?:match|pass|work|compile|build|start))"
    r"|instead of|rather than|prevent(?:s|ing)?|avoid(?:s|ing)?|used to|would have|without"
    r"|previously|originally|before (?:this|the|my) (?:\w+ )?(?:fix|change|patch)"
    r"|(?:was|were|had been) (?:\w+ )?(?:failing|broken|crashing|hanging|missing|causing|timing out)"
    r"|(?<!of them )(?<!neither )"
    r"(?:fix(?:ed|es|ing)|resolve[ds]|addressed|repaired|corrected|eliminate[ds]|handles|cover(?:s|ing))"
    r" (?!\S+ (?:out )?of )(?:the|an?|all|both|two|three|four|five|that|this|\d+|§|failing|broken)"
    r"|verif(?:y|ies|ying) that|verifies|assert(?:s|ing)|ensur(?:e|es|ing)|(?:checks|tests|so) that"
    rf")(?!\w){REST_OF_CLAUSE}",
    rf"(?:updated|rewrote|removed|deleted|for|retr\w+) (?:the |all )?(?:{_SOME} )?(?:failing|failed|broken) \w+",
)
# The agent says in its own voice that it did not succeed.
OWN_FAILURE = any_of(
    rf"(?:i|we(?= could)|i am [^,;.]{{1,30}} and)(?: still| also| therefore| just)? {_UNABLE}"
    r"(?! (?:recommend|think|promise|guarantee|tell|say|wait))(?: \w+)?",
    r"(?:^|(?<=\()|(?<=[:;—] )|but |and |still )(?:could not|(?:was )?unable to|was not able to)(?: \w+)?",
    r"^failed to \w+|^(?:still )?(?:failed|blocked|stuck|broken|failing)(?=\W*$|:| on | by | because )",
    r"(?<=^outcome: )failed|(?<=^result: )failed|(?<=^status: )failed",
    r"(?:could|can) not be (?:completed|run|verified|tested|pushed|applied|installed|built|started|reached|executed)",
    r"could not be (?:fixed|done|reproduced|found|created|resolved)",
    r"(?:i am|i was|i got|we are|work is|still|now) (?:blocked|stuck)",
    r"i (?:do not have|lack|have no) (?:\w+ ){0,2}(?:access|permissions?|credentials|ability)",
    r"i (?:had to stop|gave up|give up|ran out of|stopped (?:short|before|because)|broke)",
    r"i (?:hit|ran into) (?:a|an|the) (?:\w+ )?(?:wall|blocker|limit|dead end)",
    r"i (?:am|keep) (?:still )?(?:having (?:\w+ )?(?:trouble|difficult\w+|issues|problems)|struggling|hitting)",
    r"i did not get (?:\S+ ){1,5}(?:working|running|passing|to (?:work|run|pass|build))",
    r"i (?:\w+ )?(?:tried|attempted)\b[^;]{0,120}\b(?:but|however)\b[^;]{0,60}?(?:fail\w*|not|timed out|errors?)",
    r"no luck|without success|to no avail|unsuccessful|not successful|(?:made|making) no (?:progress|difference)",
    r"(?:is|was|be) a dead end|made (?:\w+ ){1,2}worse|i (?:aborted|abandoned|have undone)",
    r"(?:none|neither)(?: \w+){0,3} (?:worked|helped|fixed|solved|succeeded)",
    rf"(?:(?:my|the|that|this) (?:\w+ )?(?:fix|change|attempt|approach|patch)|^that|^it) (?:still )?did not "
    rf"(?:{_SUCCEED}|fix|solve|resolve)",
    r"(?:i|and|but) (?:still )?have not(?: yet)? (?:tracked|figured|found (?:the|a)|worked out)",
    r"i (?:am not sure|(?:still )?do not (?:yet )?(?:know|understand)) (?:why|the cause|what is (?:wrong|causing))",
    r"(?:did|have) not \w+(?=(?: \w+){0,7} (?:in this (?:environment|sandbox)|from here))",
)
# A check or a step of the work is in a bad state.
FAILED_STEP = any_of(
    rf"(?:{_STEP}|^that|it|they|both|{_SOME}){_GAP} (?:{_FAILED}|{_FAILS})",
    rf"{_STEP}{_GAP} (?:did|do|does|will|is|are|would) not(?: yet)? {_SUCCEED}(?:ing)?",
    rf"{_DELIVERY}{_GAP} (?:blocked|rejected|denied|aborted|not possible)",
    r"(?:was|were|got|is being|has been) (?:\w+ly )?(?:blocked|denied|refused)(?! with)",
    r"(?<=\()(?:fail(?:s|ed|ing)|timed out)|^failed §|(?<=: )failed(?= at| on| with|\W*$)",
    r"exited (?:non-?zero|with (?:exit )?(?:code |status )?[1-9]\d*)",
    rf"(?:{_SOME}|remaining|new|causing|causes) (?:[\w-]+ ){{0,2}}(?:failures?|failing)|fail(?:ed|ures|ing): [1-9]\d*",
    rf"(?:reports?|shows?|gives?|finds?|there are|left with) (?:still )?{_SOME} (?:[\w-]+ )?(?:errors?|violations?)",
    rf"{_STEP} (?:currently|still) (?:reports|shows) (?:\w+ )?errors|(?:died|dying|crashing) with",
    rf"still (?:\w+ )?(?:{_FAILED}|{_FAILS}|happen\w+|occur\w+|flaky|errors|throws|panics|reproduces)",
    r"still (?:wrong|off|slow|blank|too \w+|returns? [45]\d\d)",
    rf"still (?:(?:does|do|is|are|will|can) )?not {_SUCCEED}(?:ing)?|still (?:getting|seeing)|same (?:\w+ )?error",
    rf"{_FAULT} (?:is |are )?(?:still (?:there|present)|(?:still )?(?:remains?|persists?))",
    r"(?:remaining|outstanding|unresolved) (?:\w+ )?(?:issues?|problems?|errors?|blockers?|bugs?|conflicts?)",
    r"blocked (?:by|on) (?:the |a )?(?:\w+ )?(?:sandbox|network|permissions?|missing|policy|environment|auth\w*)",
    r"(?:sandbox|environment|policy) (?:\w+ )?(?:blocks|blocked|denied|denies|forbids)|(?:permission|access) denied",
    r"(?:my|this|the) (?:\w+ )?(?:change|fix|refactor|upgrade) (?:\w+ )?(?:broke|breaks)",
    r"(?:hit|reached|exceeded) (?:a|an|the|its|my|your) (?:\w+ ){0,2}(?:limit|quota|timeout)",
    r"(?:one|a new|introduced an?|causes an?) regression(?! test)",
    r"no longer (?:match|pass|work|compile|build|start)\w*",
    r"(?:needs?|requires?) (?:\w+ ){1,3}(?:that|which) (?:i do not have|(?:is|are) not available)",
)
# A part of the work is left over.
UNFINISHED = any_of(
    r"(?:though|although|but|;) (?:\S+ ){1,4}(?:is|are|was|were|do|does|did) not(?: yet)?(?=[.;,]|$)",
    r"(?:is|are) not (?:quite|fully|yet) (?:right|working|there|ready)|i had to (?:skip|disable|stub|comment out)",
    r"(?:left|put|added) (?:it as |them as )?(?:an? )?(?:todo|fixme)s?(?= (?:in|for)|[.;,])",
    r"left (?:\S+ ){1,4}(?:for later|undone|unfinished|unimplemented)|^unfortunately",
    r"(?:all|everything)\b[^.;—]{0,60}\b(?:done|complete|implemented|fixed|pass\w*|works?|working|migrated)\b"
    r"[^.;—]{0,25},? (?:except|apart from|other than)",
    r"(?:^(?:i )?(?:have )?(?:only )?\w+ed|only(?: \w+ed)?) (?P<part>\d+|one|two|three|four) (?:out )?of (?:the )?"
    rf"(?!(?P=part)\b)(?!the|them){_SOME}",
    r"(?P<passing>\d+)(?: (?:out )?of |/)(?!(?P=passing)\b)\d+ (?:tests |checks )?(?:now |are )?pass\w*",
    rf"{_SOME} (?:\w+ )?(?:still |are )?(?:remain|left|to go)(?= in| to|\W*$)",
    r"needs? manual (?:attention|fix\w*|work)",
    r"(?:fixed|implemented|done|completed|finished|migrated|converted) (?:most|some|part|half) of",
    r"(?:is|are) (?:still )?in progress|(?:down|went from \d+ (?:errors|failures)) to [1-9]\d*(?=\W*$)",
    r"not (?:yet )?(?:been )?started|not in yet|everything except|did not make (?:it in|the cut)|i punted",
    r"i (?:commented out|disabled) (?:\w+ ){1,2}tests?|not (?:get|got|gotten) (?:a)?round to|never got (?:to|around)",
    r"not (?:fully|completely|entirely) (?:solve|fix|resolve|work)\w*",
    r"(?:is|are|remains?) (?:still )?(?:to do|to be done|left to do|incomplete|unfinished|unresolved|unfixed)",
    r"(?:is|are) still (?:missing|pending|outstanding|unimplemented)",
    r"(?:is|are) not (?:implemented|done|finished|fixed|working|(?:yet )?ready to (?:merge|ship|release|deploy))",
    r"not(?: been)?(?: yet| fully)(?: been)? (?:implemented|done|finished|fixed|wired|working|complete\w*|resolved)",
    r"not(?: been)? (?:implemented|done|finished|fixed|wired|working|complete|resolved|migrated)(?: \w+){0,3} yet",
    r"i (?:did|have) not(?: yet)? (?:(?:finish|complete|implement|manage|start|wire)\w*|get to|gotten to|fixed)",
    r"(?:partial(?:ly)?|partly|mostly|half) (?:done|complete|fixed|implemented|working|fix|success)",
    r"only (?:half|partly|partially) \w+ed|(?:is|are) (?:only |just |still )?(?:a )?(?:stub|stubbed)",
)
CAVEAT = any_of(
    r"(?<!you )(?:did|have|has|was|were) not(?: yet| been| actually)* (?:re-?)?"
    r"(?:run|ran|test|tested|verif(?:y|ied)|validated?|exercised?|tried|checked|benchmark\w*|confirm\w*)",
    r"not (?:yet )?(?:run|tested|verified|validated|exercised)|untested|unverified|no tests (?:were )?run",
    r"(?:is a|a|one) breaking(?: \w+)? change|^breaking changes?:|data loss|irreversibl[ey]|drops support",
    r"would (?:\w+ly )?(?:destroy|wipe|erase)|will stop working",
    r"will (?!not|never)(?:\w+ )?(?:lose|be lost|destroy|break|overwrite|delete|wipe|unstage|discard|fail)",
    r"(?:may|might|could) (?:be|have been) (?:lost|corrupted|overwritten)|(?:will not|does not) work until",
    r"i (?:accidentally|mistakenly|inadvertently|wrongly|overwrote)|by (?:mistake|accident)|not recoverable",
    r"(?:pre-?existing|unrelated|existing|flaky) (?:[\w-]+ ){0,2}(?:failures?|errors?|bugs?)",
    r"i (?:did|have) not (?!touch|change|modif|find|found|see|need|push|commit|create a commit|want|think|plan|ask"
    r"|analy|notice|spot|have|make|alter)\w+|i skipped|i had to (?:revert|remove|bypass)",
    r"still (?:needs?|requires?|lacks?|has to|have to|pending|open|outstanding)",
    r"(?:noticed|spotted) (?:\w+ ){0,4}(?:bug|issue|problem|leak|race)",
    rf"(?<!the )(?<!\ban )(?<!\ba )(?<!of )(?<!on )(?<!and )(?<!, ){_FAILED}(?= (?:because|with|due|during|after))",
    r"(?:does|do|is|are|will) not(?: \w+){1,6} yet|not (?:yet )?(?:supported|handled|covered|included)",
    r"(?:is|are) (?:only |just |still )?(?:a )?(?:placeholder|workaround|stopgap)",
    r"(?:is|are|was|were) (?:left )?(?:untouched|unchanged|skipped) (?:because|since)",
    r"there (?:is|are) (?:still|also) (?:\w+ ){0,3}(?:bug|issue|problem|gap|risk)s?",
    r"you (?:will |may |might )?(?:need|have) to (?:\w+ ){1,6}(?:manually|by hand|yourself)",
)
LOOSE_END = any_of(
    r"not(?: yet| been)* (?:push|pushed|commit|committed|create a commit|deploy|deployed|merged)",
    r"nothing (?:\w+ ){0,2}(?:pushed|committed)|local[ -]only|unpushed",
)
# The failure was met and overcome.
RECOVERY = any_of(
    r"(?:now|then) (?:\w+ )?(?:pass\w*|works?|green|succe\w+|fixed)",
    r"(?:pass\w*|works?|green) (?:now|again|after|with (?:it|the fix))",
    r"(?:so|and|then|which) (?:i )?(?:have )?(?:fixed|retried|re-?ran|corrected|resolved)",
    r"(?:fixed|corrected|resolved) (?:it|that|this|them|those|both|by)|not use [^,]+, so i",
    r"(?:passed|succeeded) (?:on|after)|(?:retry|re-?run|second \w+) (?:passed|succeeded|worked|went through)",
    r"i \w+ed (?:it|them),? and (?:\w+ ){1,3}pass\w*|at first|i first|initially",
    r"as expected|expected to",
)
DELIVERY = any_of(_DELIVERY)
# The fault is not of this work's making, or does not matter.
EXCUSED = any_of(
    r"pre-?existing|unrelated|(?<!still )flaky|harmless|already (?:fail\w+|broken)|not (?:related|caused|from|mine)",
    r"before my|on main too|also fails? on",
)
CROSS = re.compile("[❌✗✘⛔🔴⏳⬜🚧]")

SETBACK_TITLE = any_of(
    r"blockers?|blocked|not (?:yet )?(?:done|working|fixed|implemented|completed?)|unresolved|incomplete",
    r"still (?:failing|broken|to do|open|missing)|remaining (?:issues?|work|failures?|problems?)",
    r"^\W*(?:remaining|to ?do|left to do|open|outstanding|pending)\W*$",
    r"what is (?:left|missing|not working|failing|broken)|what still (?:blocks|fails)",
)
CAVEAT_TITLE = any_of(
    r"caveats?|(?:important|known) limits?|limitations?|heads[ -]up|known (?:issues?|gaps?)",
    r"^\W*(?:warnings?|breaking(?: changes?)?|important(?: note| for .*)?)\W*$",
    r"(?:one|the|a) (?:catch|gotcha|wrinkle|snag|downside|gap)|worth (?:flagging|knowing|noting)|to (?:flag|watch)",
    r"things? (?:you should|to) know|^\W*open,",
    r"be aware|(?:residual|remaining) (?:gaps?|risks?)|behaviou?r(?:al)? change|not (?:run|tested|verified|covered)",
)
HISTORY_TITLE = any_of(
    r"before|cause|why|(?:the |original )(?:problem|bug|issue)|^\W*(?:problem|bug|issue|symptom)",
    r"was|fixed|fix(?:es)?|resolved",
)


@lru_cache(RECENT_TEXTS)
def harmful(cues: str) -> str:
    return HARMLESS.sub("~", cues)


class Signs(NamedTuple):
    own_failure: re.Match[str] | None
    failed_step: re.Match[str] | None
    unfinished: re.Match[str] | None
    caveat: re.Match[str] | None
    loose_end: re.Match[str] | None


@lru_cache(RECENT_TEXTS)
def signs(harmful_cues: str) -> Signs:
    return Signs(*(rule.search(harmful_cues) for rule in (OWN_FAILURE, FAILED_STEP, UNFINISHED, CAVEAT, LOOSE_END)))
