"""Finds where the agent says outright that the work waits for the user. No weight overrules that."""

import re
from collections.abc import Sequence

from narrator.summary.offline import grammar
from narrator.summary.offline.cues import any_of
from narrator.summary.offline.fluency import is_order, is_supposed
from narrator.summary.offline.sentences import Sentence

CLOSING_SENTENCES = 4

_CONSENT = (
    r"(?:ok|okay|yes|go|go-ahead|go/no-go|green light|nod|word|say-so|sign-?off|approval|confirmation|permission"
    r"|review|decision|ruling|call|answer|reply|pick|choice|input|thumbs[- ]up)"
)
_MINE = r"i (?:am |have |will |would |can )?(?:still |just |now |also )?"
_STOPS = r"(?:hold(?:ing)?|wait(?:ing)?|paus(?:e|ed|ing)|stop(?:ped|ping)?|stand(?:ing)? by|sit(?:ting)? tight)"
_GOES_ON = r"(?:continue|proceed|resume|finish|carry on|go (?:any )?(?:on|further)|pick \w+ (?:back )?up)"
_HEARS = rf"(?:(?:i (?:have|get) )?your {_CONSENT}|(?:i hear|hearing) (?:back )?from you)"

# These count only where a clause opens: "The script waits for your confirmation" describes a program.
_OPENS_CLAUSE = "|".join(
    (
        rf"(?:{_MINE})?{_STOPS} (?:[^\s;]+ ){{0,6}}?(?:(?:until|till) you|for your {_CONSENT}|for you to)",
        rf"(?:{_MINE})?{_STOPS} here so you can",
        r"(?:i am )?(?:awaiting your|standing by for|waiting on your?)",
        r"i (?:still |just |also )?"
        rf"(?:need your|(?:need|want) (?:you to(?! know| be aware| see)|an? (?:\w+ )?{_CONSENT}))",
        r"(?:over|handing (?:\w+ ){1,2}) ?to you",
        rf"an? (?:\w+ )?{_CONSENT}(?: from you)? and i will",
        r"(?:just |please )?(?:let me know|tell me) (?:which|how you (?:would like|want))",
        r"(?:let me know|tell me|ping me|give me a shout|shout|holler) (?:when|once)(?! you (?:want|need|would))",
    )
)
_SAYS_SO = any_of(
    rf"(?:^|(?<=[,;:—] )|(?<=\bbut )|(?<=\bso )|(?<=\band ))(?:{_OPENS_CLAUSE})",
    # It cannot go on
    r"i am (?:still |now )?(?:blocked|parked|stuck) (?:on(?! (?:why|how|what))|until)|ready when(?:ever)? you are",
    r"(?:is|are|stays?) on hold (?:until|while) you|(?:until|unless) you (?:authori[sz]e|sign off|give the)",
    rf"i (?:will|can|have) not (?:\S+ ){{1,8}}?(?:until you|without your {_CONSENT})",
    rf"(?:i can not {_GOES_ON}|nothing (?:more|else) i can do) (?:\S+ ){{0,4}}?(?:until|without)",
    rf"i (?:will|can) {_GOES_ON} (?:\S+ ){{0,3}}?(?:once|as soon as|when) (?:your?|i (?:have|can see|know|hear))",
    rf"i will (?:\S+ ){{1,6}}?(?:once|after|on) {_HEARS}|until i (?:have your|get your|hear (?:back )?from you)",
    # It wants a word from the user
    rf"i (?:want|would like) your {_CONSENT}|i would rather you (?:decide|choose|pick|confirm)|is all i need",
    rf"(?:that|this|it|which) (?:still )?needs your {_CONSENT}|ready to (?:\S+ ){{1,5}}on your {_CONSENT}",
    r"you (?:also |still |now )?(?:need|have) to (?:decide|choose) (?:whether|which|between)",
    rf"^(?:just )?(?:type|reply|respond|answer)(?: with)? \S+ to (?:{_GOES_ON}|confirm|apply|begin|approve|go ahead)",
    # It hands over
    r"only you can (?!see|view|read|access|open|edit|log|sign in|use)\w+|(?:relying|counting) on you|falls to you",
    r"(?:(?:has|have|needs?|ought) to|must) (?:come from you|be yours|be [\w-]+ by you)",
    rf"(?:left|remains) is (?:for you to|your {_CONSENT})|your {_CONSENT} is (?:all|the (?:only|last))",
    r"^(?!.*\b(?:since|because)\b).* is your (?:call|decision)",  # As a reason, it only excuses what was not done
    r"(?:choice|decision|move|step) (?:\S+ ){0,6}is yours|ball is in your court",
    r"needs? (?:a human|a person|someone)|someone (?:with|who|on) (?:\S+ ){1,5}(?:has to|needs to|must)",
    r"(?:^|(?<=\bso ))approve (?:the|this|my) plan",
)
# With an order, these make it a step of the work, and no mere advice.
_FOR_THE_AGENT = any_of(
    r"before i (?!\w+ed\b|ran|did|made|began|wrote|could)\w+",
    r"(?:and|then|so|after that,?|after which) (?:then )?i (?:will|can)(?! not)|(?<=; )i will(?! not)",
    r"to (?:complete|finish) the (?:release|deploy\w*|publish\w*|migration|setup)",
    r"(?:and|then) (?:report back|(?:report|describe) (?:what|how)|tell me|let me know|send me)",
    r"and (?:send|hand) it back",
)
_WILL_GO_ON = any_of(r"i will(?! not)|i can then|then i can")
_OPTIONAL = any_of(
    r"(?<!check )(?<!see )if|say the word|say so|say \w+ and i will (?:commit|push|open)",
    r"whenever|any ?time|what you think|want|for (?:any )?(?:changes|tweaks)",
)
_BEFORE_OBJECT = re.compile(r"([a-z]+)(?<!ly)(?<!ing) (?:the|an?|these|those|your|any|them|me) ")
_NO_VERBS = (
    grammar.PREPOSITIONS
    | grammar.SUBORDINATORS
    | grammar.LINKS
    | grammar.AUXILIARIES
    | grammar.word_set("all half then next today tomorrow otherwise meanwhile overall here maybe perhaps")
)


def waits_for_user(sentence: Sentence, sentences: Sequence[Sentence]) -> bool:
    if sentence.is_question or sentence.kind in ("quote", "row") or sentence.cues.startswith("if "):
        return False
    return bool(_SAYS_SO.search(sentence.cues) or _orders_a_step(sentence, sentences)) and not is_supposed(sentence)


def _orders_a_step(sentence: Sentence, sentences: Sequence[Sentence]) -> bool:
    """As in "Plug the board in, and I'll flash it." or "Plug the board in. I'll flash it then."."""
    if len(sentences) - sentence.index > CLOSING_SENTENCES:
        return False
    after = [s.cues for s in sentences[sentence.index + 1 : sentence.index + 2] if s.line == sentence.line]
    goes_on = any(_WILL_GO_ON.search(cues) and not _OPTIONAL.search(cues) for cues in after)
    is_step = goes_on or _FOR_THE_AGENT.search(sentence.cues)
    return bool(is_step) and (is_order(sentence) or _may_order(sentence)) and not _OPTIONAL.search(sentence.cues)


def _may_order(sentence: Sentence) -> bool:
    """With a verb that `grammar` does not know."""
    opener = _BEFORE_OBJECT.match(sentence.cues)
    return bool(opener and opener[1] not in _NO_VERBS and not grammar.is_past(opener[1]))
