"""Finds what the agent wants of the user, and tells a question that holds up the work from a polite offer."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from narrator.summary.offline.grammar import is_command
from narrator.summary.offline.sentences import Sentence

CLOSING_WORDS = 70  # Of prose that may follow an ask; with more, the agent has answered itself and moved on


class Urge(IntEnum):
    HINT = 1  # "If you like, I can..."
    OFFER = 2  # "Want me to commit?"
    NEED = 3


class Ask(NamedTuple):
    sentence: Sentence
    urge: Urge
    anchor: str = ""


_PLEASANTRY = re.compile(
    r"anything else|keep going on anything|something else (?:i|you)|what(?:'s| is) next|(?:do|work on|tackle|like) next\?|what (?:else|next)"
    r"|(?:how|what) (?:else )?can i (?:help|assist|do)|any (?:other |more |further )?questions|does that (?:help|answer|clarify)"
    r"|let me know if (?:you|there|anything)|feel free|happy to|what would you like (?:me )?to (?:do|work on)\b"
)
_OFFER = re.compile(
    r"\b(?:want|like|need) (?:me|us) to\b|\b(?:should|shall|can|may) (?:i|we)\b|\b(?:do you )?want to\b|^(?:do you )?want\b|^would you like"
    r"|^(?:ready|ok|okay|good) (?:to|for)\b"
)
_HOUSEKEEPING = re.compile(
    r"\b(?:commit|push|pr|pull request|merge|also|too|as well|else|either|anything|any of|next|keep going|more detail"
    r"|explain|elaborate|walk you|show you|deeper)\b"
)
_GO_AHEAD = re.compile(r"\b(?:proceed|continue|go ahead|move on|(?:start|begin|for) (?:the )?implement\w*|approve)\b")
_HINT = re.compile(
    r"\bif (?:you(?:'d)? (?:want|like|prefer|rather|wish|would like)|helpful|useful|needed)\b.*\bi(?: can|'ll| will| could)\b"
    r"|\bi (?:can|could)\b.*\bif (?:you|that|helpful|useful)|\bsay the word\b|\blet me know if you(?:'d| want| would)"
)
_REQUEST = re.compile(
    r"\b(?:(?<!if you )please (?!note|let me know if|feel|see)\w+"
    r"|(?:let me know|tell me) (?:which|what|whether|how|when|once|where|your|the|and)"
    r"|(?:and|then) (?:(?:check|see) (?:whether|if)|let me know|tell me|report back|paste|send me|share)"
    r"|(?:send|give|show|point|ping) me|paste (?:(?:the|that|your) (?:\w+ ){0,2}(?:output|error|logs?|dump|trace\w*|results?|url|contents?)|(?:it|them) (?:here|back))|reply (?:with|§)|(?:just )?say §"
    r"|i(?:'ll| will| still| just|'d)? (?:need|like) (?:you|your|to know|(?:a|an|the|one|some|more) (?:\w+ ){0,2}"
    r"(?:decision|answer|approval|confirmation|details?|information|context|key|token|credentials|password|url|path|name|logs?|output))"
    r"|(?:needs?|requires?|without|awaiting|pending|waiting (?:for|on)) (?:your \w+|you\b|clarification|confirmation|approval|a decision)"
    r"|needs? (?:\w+ )?(?:credentials|to be (?:run|done|set|approved) (?:manually|by you))"
    r"|(?:once|after|when|as soon as) you(?:'ve| have)? [^,]{1,80}, (?:i(?:'ll| will| can)|we(?:'ll| can))"
    r"|if you (?:can )?(?:confirm|approve|agree|share|provide|send|paste|give|grant|tell|point)"
    r"|if (?:that|this|it|the plan) (?:all )?(?:looks|sounds|works) (?:good|right|ok\w*|for you)"
    r"|^(?:pick|choose) (?:one|an?|which)|^confirm (?:and|that|whether|which|if)|needs? (?:\w+ ){1,3}from you|up to you\W*$|^your call\W*$)"
)
_DUTY = re.compile(r"\byou(?:'ll| will| still| now| just)* (?:need to|have to|must) \w+")
_DUTY_TITLE = re.compile(
    r"\b(?:action (?:required|needed)|manual steps?|required (?:setup|steps?|actions?)|what (?:i need(?! to)|you need)"
    r"|you need to|on your (?:side|end)|needs? (?:from )?you|must be (?:configured|set))\b"
)
_QUESTIONS_TITLE = re.compile(r"\b(?:questions?|decisions?|clarif\w+|to confirm|to decide|need to know|your input)\b")
_RETRY = re.compile(
    r"^(?:now |then |just )?(?:try|retry|re-?run|restart|relaunch|quit|reload|log ?in|sign in|give it)\b"
)


def asks(sentences: Sequence[Sentence], did_work: bool, is_held_up: bool) -> list[Ask]:
    """The most pressing first."""
    found = []
    words_after = 0
    for sentence in reversed(sentences):
        is_closing = words_after <= CLOSING_WORDS
        if sentence.kind not in ("quote", "row") and (ask := _ask(sentence, did_work, is_held_up, is_closing)):
            is_answered = sentence.is_question and _is_rhetorical(sentence, sentences)
            if not is_answered:
                found.append(ask)
                continue
        # A list of options after a question does not make the question any less the last word.
        words_after += len(sentence.cues.split()) // (6 if sentence.depth else 1)
    return sorted(found, key=lambda ask: (-ask.urge, -_directness(ask.sentence), ask.sentence.index))


def opens_choice(sentence: Sentence) -> bool:
    """As in "Would you like me to:", where the list holds the rest of the question."""
    opening = r"(?:would|do|should|shall|want|which|what|how|can|could|is|are)\b(?! (?:i|we|it|was|changed|this|'s))|should (?:i|we)"
    is_asking = re.match(opening, sentence.cues) and re.search(r"\b(?:you|should|me|shall)\b", sentence.cues)
    return bool(
        sentence.items and sentence.is_lead_in and is_asking and not re.match(r"(?:what|how) you", sentence.cues)
    )


def _ask(sentence: Sentence, did_work: bool, is_held_up: bool, is_closing: bool) -> Ask | None:
    cues = sentence.cues
    if sentence.parent and opens_choice(sentence.parent):
        return None
    if sentence.is_question or opens_choice(sentence):
        is_for_user = _QUESTIONS_TITLE.search(f"{sentence.context} {sentence.label_cues}") or _OFFER.search(cues)
        if _PLEASANTRY.search(cues) and not sentence.items and not is_held_up and not sentence.names_choices:
            return None
        if did_work and sentence.depth and not is_for_user and not re.search(r"\b(?:you|your|should)\b", cues):
            return None  # A question in a list of changes is one of the changes
        return Ask(sentence, _urge(sentence, did_work, is_held_up)) if is_closing or is_for_user else None
    if sentence.items and _DUTY_TITLE.search(cues):
        return Ask(sentence, Urge.NEED)
    if not is_closing and not is_held_up:
        return None
    if request := _REQUEST.search(cues):
        is_optional = (
            re.search(r"\bif you(?:'d)? (?:want|like|prefer|rather|ever)|\bor tell me", cues) and not is_held_up
        )
        return Ask(sentence, Urge.HINT if is_optional else Urge.NEED, request[0].split()[-1].strip("§"))
    if (duty := _DUTY.search(cues)) and (did_work or is_held_up) and not re.search(r"\bif\b", cues):
        return Ask(sentence, Urge.NEED, duty[0].split()[-1])
    if _HINT.search(cues) and not re.search(r"\bany(?:thing)?\b", cues):
        return Ask(sentence, Urge.HINT)
    if (
        is_closing
        and not sentence.is_lead_in
        and (
            _RETRY.match(cues)
            or (
                is_held_up
                and sentence.kind == "paragraph"
                and not sentence.items
                and is_command(re.split(r" — |; ", cues)[-1])
            )
        )
    ):
        return Ask(sentence, Urge.NEED if is_held_up else Urge.OFFER)
    return None


def _urge(question: Sentence, did_work: bool, is_held_up: bool) -> Urge:
    cues = question.cues
    if is_held_up or not _OFFER.search(cues):
        return Urge.NEED
    if not did_work:
        is_extra = re.search(
            r"\b(?:anything|more detail|explain|elaborate|walk you|show you)\b|\bcommit(?: \w+){0,3}\?", cues
        )
        return Urge.OFFER if is_extra else Urge.NEED
    if _HOUSEKEEPING.search(cues) and not re.search(
        r"\bor\b.*\b(?:revert|leave|keep|split|fold|squash|separate\w*|instead|first|wait)\b", cues
    ):
        return Urge.OFFER
    return Urge.NEED if question.names_choices or question.items or _GO_AHEAD.search(cues) else Urge.OFFER


def _is_rhetorical(question: Sentence, sentences: Sequence[Sentence]) -> bool:
    if re.search(r"\b(?:you|your|me|i)\b", question.cues) or _QUESTIONS_TITLE.search(question.context):
        return False
    following = sentences[question.index + 1 : question.index + 2]
    if not following or question.items:
        return bool(question.items) and question.cues.startswith("why")
    is_answered = re.match(r"\W*(?:yes|no|because|not|nope|it|they|the|nothing|probably)\b", following[0].cues)
    return question.kind == "heading" or question.cues.startswith("why") or bool(is_answered) or question.before_code


def _directness(sentence: Sentence) -> int:
    """A question that names its choices beats "What do you think?"."""
    cues = sentence.cues
    is_asked = sentence.is_question or opens_choice(sentence)
    is_afterthought = re.match(r"(?:also|and|or)\b", cues)
    has_choices = (
        sentence.names_choices
        or (len(sentence.items) > 1 and not sentence.items[0].is_question)
        or opens_choice(sentence)
    )
    return 2 * is_asked + 2 * has_choices + (len(cues.split()) > 5) - 3 * bool(is_afterthought) - (sentence.depth > 0)
