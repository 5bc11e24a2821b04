"""Finds what the agent wants of the user, and tells a question that holds up the work from a polite offer."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from narrator.summary.offline.cues import anchor_of, any_of, opening, weigh
from narrator.summary.offline.filler import is_filler
from narrator.summary.offline.fluency import is_order
from narrator.summary.offline.grammar import is_command
from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.waiting import waits_for_user

CLOSING_WORDS = 70  # Of prose that may follow an ask; with more, the agent has answered itself and moved on


class Urge(IntEnum):
    HINT = 1  # "If you like, I can...", which is not worth saying
    OFFER = 2  # "Want me to commit?"
    DECISION = 3  # "Postgres or SQLite?"
    ACTION = 4  # "Please rerun it.": the work cannot be finished without it


class Ask(NamedTuple):
    sentence: Sentence
    urge: Urge
    anchor: str = ""
    is_outright: bool = False

    @property
    def is_needed(self) -> bool:
        return self.urge >= Urge.DECISION


_PLEASANTRY = any_of(
    r"anything else|something else (?:i|you)|on anything|what is next|(?:do|work on|tackle|like) next\?",
    r"what (?:else(?! did| do you (?:see|get))|next)",
    r"(?:how|what) (?:else )?(?:can|may) i (?:help|assist|do)|feel free|happy to",
    r"(?:other|new|another) tasks?|something specific|like (?:some )?help with|like to (?:proceed|start) .*today",
    r"any (?:other |more |further )?questions|does that (?:help|answer|clarify)|let me know if (?:you|there|anything)",
    r"what would you like (?:me )?to (?:do|work on)|like any (?:\w+ )?(?:adjustments|changes|tweaks)",
)
_OFFER = any_of(
    r"(?:want|like|need) (?:me|us) to|(?:should|shall|can|may) (?:i|we)|want to",
    r"^(?:do you )?want|^would you like|^(?:ready|ok|okay|good) (?:to|for)",
)
_HOUSEKEEPING = any_of(r"commit|push|pr|pull request|merge|also|too|as well|either|any of")
_MORE_WORK = any_of(r"else|anything|next|keep going|more detail|explain|elaborate|walk you|show you|deeper")
_WEIGHS_WAYS = re.compile(r"\bor\b.*\b(?:revert|leave|keep|split|fold|squash|separate\w*|instead|first|wait)\b")
_OFFERS_REPAIR = any_of(r"me to (?:fix|correct|revert|retry)")
_GO_AHEAD = any_of(r"proceed|continue|go ahead|move (?:on|to)|(?:start|begin|for) (?:the )?implement\w*|approve")
_HINT = any_of(
    r"if (?:you (?:would )?(?:want|like|prefer|rather|wish)|helpful|useful|needed)\b.*\bi (?:can|will|could)",
    r"say (?:ok|yes|go) and i will (?:commit|push|open)",
    r"i (?:can|could)\b.*\bif (?:you|that|helpful|useful)|say the word|let me know if you (?:want|would|need)",
)
_OPTIONAL = any_of(
    r"(?:if|whenever) you (?:would )?(?:want|like|prefer|rather|ever)|or (?:tell me|if you)|if (?:that|it|this) still"
)
_INPUT = (
    r"(?:details?|information|context|key|token|credentials|password|url|path|name|logs?|output|errors?|dump"
    r"|trace\w*|results?|contents?|screenshot|access|permission|answer|input)"
)
_ASKS_ACTION = any_of(
    r"(?<!if you )please (?!note|let me know|feel|see|confirm|review|choose|pick)\w+",
    r"(?:can|could|would) you (?:please )?(?!like|prefer|rather|want|also|confirm)\w+",
    r"(?:and|then) (?:(?:check|see) (?:whether|if)|report back|paste|send me|share)",
    r"(?:and|then) (?:let me know|tell me)(?! what you think| if (?:you|anything))",
    r"(?:let me know|tell me) (?:what (?:you see|happens|it)|how it|when(?! you want)|once|where)",
    r"(?:send|give|show|point|ping) me|ask me again|come back with|^(?:send|share|paste|attach) (?:an?|the|your|over)",
    r"(?:recommend|suggest) (?:that )?you \w+(?=.* manually)",
    r"wait for (?:you|your)|(?:when|once|after) you (?:exit|leave|switch (?:me )?out of) plan mode",
    r"(?:remaining|only|last) step is (?:for you )?to \w+",
    rf"paste (?:(?:the|that|your) (?:\w+ ){{0,2}}{_INPUT}|(?:it|them) (?:here|back))",
    r"i (?:will |still |just |would )?need "
    rf"(?:you|either|to know|to see|(?:an?|the|one|some|more|your) (?:\S+ ){{0,3}}{_INPUT})",
    r"still needs? credentials|needs? to be (?:run|done|set|approved) (?:manually|by you)|needs? (?:\w+ ){1,3}from you",
    r"(?:once|after|when|as soon as) you [^,]{1,80}, (?:i|we) (?:will|can)",
    r"if you (?:can )?(?:share|provide|send|paste|give|grant|point)",
    r"^(?:do|run|try) (?:this|these|the following)(?: \w+){0,2}:$",
    r"(?:steps?|rest|part) (?:is|are) yours|left to you|^your (?:move|turn)|still (?:on you|need from you)",
)
_ASKS_DECISION = any_of(
    r"please (?:confirm|review|choose|pick)|tell me to \w+(?=(?: \w+)? and i will)",
    r"(?:let me know|tell me) (?:which|what(?! you think)|whether|how|when|your|the|and)",
    r"once (?:approved|confirmed)|before i (?:start|begin|implement|proceed|continue|go on)(?= it|\W*$)",
    r"^decisions? (?:needed|required)|(?:awaiting|waiting for) (?:\S+ ){1,3}(?:approval|sign-?off|go-ahead)",
    r"reply (?:with|§)|(?<![a-z]s )say §|(?:^|(?<=\())(?:pick|choose) (?:one|an?|which)",
    r"^confirm (?:and|that|whether|which|if)",
    r"(?:needs?|requires?|(?<!it )without|awaiting|pending|waiting (?:for|on)) "
    r"(?:your \w+|you|(?:\S+ ){1,3}from you|clarification|confirmation|approval|(?:a|one) decision)",
    r"if you (?:can )?(?:confirm|approve|agree|tell)|up to you\W*$|^your call\W*$",
    r"when you say (?:go|so)|say the word(?= once)|^once [^,]*, say the word",
    r"(?:ready|stopped|paused|stopping)(?: here)? for your (?:go-ahead|review|approval)",
    r"if (?:(?:that|this|the) \w+|that|this|it) (?:all )?(?:(?:looks|sounds) (?:good|right|ok\w*)|works for you)",
)
_DUTY = any_of(r"you (?:will |still |now |just )*(?:need to|must|have to) \w+")
_THEN_MINE = re.compile(r"(?!let me|say the word|or )(.{1,120}?),? (?:and|then|so) (?:then )?i (?:will|can)\b")
_PRECONDITION = re.compile(r"(?:before|to (?:finish|complete|unblock|continue)|for (?:it|this) to)\b[^,]*, (.*)")
_DUTY_TITLE = any_of(
    r"action (?:required|needed)|manual steps?|required (?:setup|steps?|actions?)|what (?:i need(?! to)|you need)",
    r"things? you (?:should|must) do|what only you can|^your (?:step|part)",
    r"you need to|(?:steps?|left|to do) for you|on you|your (?:move|turn)",
    r"on your (?:side|end)|needs? (?:from )?you|must be (?:configured|set)",
)
_QUESTIONS_TITLE = any_of(r"questions?|decisions?|clarif\w+|to confirm|to decide|need to know|your input")
_RETRY = opening(
    r"(?:now |then |just )?(?:once [^,]*, )?(?:try|retry|re-?run|restart|relaunch|quit|reload|log in|sign in|give it)"
    r"(?! (?:is|was|now|logic)\b)"
)
_BY_HAND = any_of(
    r"(?:in|from|on) your (?:own )?(?:\w+ )?(?:terminal|shell|machine|console|side|end)|yourself|manually"
)
_OPERATES = opening(r"(?:re-?)?run|type|install|start|restart|log in|grant|export")
_OPENS_CHOICE = opening(
    r"(?:would|do|which|what|how|can|could|is|are|want)"
    r"(?! (?:i|we|it|was|changed|this|the|you (?:can|need|get|will|may|have)))"
    r"(?! would (?!you))(?=.*\b(?:you|should|me|shall)\b)",
    r"(?:should|shall) \w+",
)
_ADDRESSES_USER = any_of(r"you|your|me|i")
_ANSWERS = opening(r"yes|no|because|not|nope|it|they|the|nothing|probably")


def asks(sentences: Sequence[Sentence], did_work: bool, is_held_up: bool) -> list[Ask]:
    """The most pressing first."""
    is_held_up = is_held_up or (not did_work and _opens_with_remedy(sentences))
    found = []
    words_after = 0
    for sentence in reversed(sentences):
        is_closing = words_after <= CLOSING_WORDS
        ask = None
        if sentence.kind in ("quote", "row") or (sentence.parent and opens_choice(sentence.parent)):
            pass
        elif sentence.is_question or opens_choice(sentence):
            if _is_meant(sentence, sentences, did_work, is_closing):
                ask = _question(sentence, sentences[: sentence.index], did_work, is_held_up)
        elif sentence.items and _DUTY_TITLE.search(sentence.cues):
            ask = Ask(sentence, Urge.ACTION)
        elif is_closing or is_held_up or sentence.index < 2:
            ask = _request(sentence, did_work, is_held_up, is_closing)
        if waits_for_user(sentence, sentences):
            ask = _outright(sentence, ask)
        if ask:
            found.append(ask)
        else:  # A list of options after a question does not make the question any less the last word
            words_after += sentence.words // (6 if sentence.depth else 1)
    return sorted(found, key=lambda ask: (-min(ask.urge, Urge.DECISION), -_directness(ask), ask.sentence.index))


def _outright(sentence: Sentence, found: Ask | None) -> Ask:
    """Of "The last step is yours: add the record", the part after the colon is the one to keep."""
    ask = found if found and found.is_needed else Ask(sentence, Urge.DECISION)
    step = sentence.cues.partition(": ")[2]
    anchor = anchor_of(re.match(r"\S+ \S+", step)) if is_command(step) else ask.anchor
    return ask._replace(anchor=anchor, is_outright=True)


def _opens_with_remedy(sentences: Sequence[Sentence]) -> bool:
    """As in "The tool isn't installed. Run the installer."."""
    return len(sentences) > 1 and " not " in sentences[0].cues and bool(_OPERATES.match(sentences[1].cues))


def opens_choice(sentence: Sentence) -> bool:
    """As in "Would you like me to:", where the list holds the rest of the question."""
    return bool(sentence.items and sentence.is_lead_in and _OPENS_CHOICE.match(sentence.cues))


def _is_meant(question: Sentence, sentences: Sequence[Sentence], did_work: bool, is_closing: bool) -> bool:
    """Whether a question is for the user to answer."""
    if _QUESTIONS_TITLE.search(f"{question.section} {question.title} {question.label_cues}"):
        return is_closing or question.kind != "heading"
    if _ADDRESSES_USER.search(question.cues):
        return is_closing or bool(_OFFER.search(question.cues))
    is_listed = question.depth and (did_work or question.label) and "should" not in question.cues
    if not is_closing or is_listed:
        return False  # A question in a list of changes or of things to check is one of those
    if question.cues.startswith("why") or question.before_code:
        return question is sentences[-1] and not question.before_code
    if question is sentences[-1] or question.items:
        return True
    following = sentences[question.index + 1]
    if question.is_stressed and following.line == question.line and following.words < 4 and not following.is_question:
        return False  # "**Ready to merge?** With fixes."
    is_title = question.kind == "heading" or (question.is_stressed and following.depth and following.kind != "item")
    return not is_title and not _ANSWERS.match(following.cues)


def _question(sentence: Sentence, before: Sequence[Sentence], did_work: bool, is_held_up: bool) -> Ask:
    cues = sentence.cues
    has_choices = sentence.names_choices or sentence.items
    if _ASKS_ACTION.search(cues):
        return Ask(sentence, Urge.ACTION)
    if is_held_up and "anything else" not in cues:
        return Ask(sentence, Urge.DECISION)
    if _PLEASANTRY.search(cues) and (did_work or not has_choices):
        follows_options = re.search(r"\b(?:options|choices)\b", " ".join(s.cues for s in before if s.items))
        return Ask(sentence, Urge.DECISION if follows_options and "else" not in cues else Urge.HINT)
    is_offer = _OFFER.search(cues) or (is_command(cues) and _HOUSEKEEPING.search(cues))
    if not is_offer or re.match(r"(?:who|where|which|how|what) ", cues) or _OFFERS_REPAIR.search(cues):
        is_optional = False
    elif not did_work:
        is_optional = not has_choices and bool(_MORE_WORK.search(cues) or re.search(r"\bcommit(?: \w+){0,3}\?", cues))
    elif _HOUSEKEEPING.search(cues) or "if you would" in cues:
        is_optional = not _WEIGHS_WAYS.search(cues)
    else:
        is_optional = bool(_MORE_WORK.search(cues)) or not (has_choices or _GO_AHEAD.search(cues))
    return Ask(sentence, Urge.OFFER if is_optional else Urge.DECISION)


def _request(sentence: Sentence, did_work: bool, is_held_up: bool, is_closing: bool) -> Ask | None:
    """An ask without a question mark."""
    cues = sentence.cues
    if _DUTY_TITLE.search(sentence.label_cues) or (sentence.hands_over and not cues.startswith("if ")):
        return Ask(sentence, Urge.ACTION)
    for rule, urge in ((_ASKS_ACTION, Urge.ACTION), (_ASKS_DECISION, Urge.DECISION)):
        if match := rule.search(cues):
            is_conditional = cues.startswith("if ") and match.start() > 0
            is_optional = not is_held_up and (is_conditional or _OPTIONAL.search(cues))
            return Ask(sentence, Urge.HINT if is_optional else urge, anchor_of(match))
    if (
        (did_work or is_held_up or "you will" in cues)
        and (duty := _DUTY.search(cues))
        and not re.search(r"\b(?:if|when)\b", cues)
    ):
        return Ask(sentence, Urge.ACTION, anchor_of(duty))
    if _HINT.search(cues):
        is_awaited = is_held_up and (
            sentence.names_choices or (cues.startswith("say the word") and sentence.words < 11)
        )
        return Ask(sentence, Urge.DECISION if is_awaited else Urge.HINT)
    step = _THEN_MINE.match(cues.split(" — ")[-1]) or _PRECONDITION.match(cues)
    if step and sentence.is_prose and is_command(step[1]) and not _OPTIONAL.search(cues):
        return Ask(sentence, Urge.ACTION)
    if (sentence.is_lead_in and not sentence.before_code) or is_filler(sentence):
        return None
    if _BY_HAND.search(cues) and is_order(sentence) and not _OPTIONAL.search(cues):
        return Ask(sentence, Urge.ACTION)
    if not is_closing:
        return None
    if is_held_up and sentence.is_prose and is_command(re.split(r" — |; ", cues)[-1].rstrip(":")):
        return Ask(sentence, Urge.ACTION)
    return Ask(sentence, Urge.ACTION if is_held_up else Urge.OFFER) if _RETRY.match(cues) else None


def _directness(ask: Ask) -> float:
    """A question that names its choices beats "What do you think?"."""
    sentence = ask.sentence
    has_list = len(sentence.items) > 1 and not sentence.items[0].is_question
    return weigh(
        (2, sentence.is_question or opens_choice(sentence)),
        (2, sentence.names_choices or has_list or opens_choice(sentence)),
        (1.5, sentence.cues.startswith("which") and sentence.words < 8),  # It is given its options
        (1, sentence.words > 5),
        (-3, sentence.is_question and not sentence.opens_line and re.match(r"an? ", sentence.cues)),
        (-3, re.match(r"(?:also|and|or|reply|say)\b", sentence.cues)),
        (-1, sentence.depth),
    )
