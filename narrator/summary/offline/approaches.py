"""The ways in which a sentence turns to the user, and what else in the message says whether it must be answered."""

from collections.abc import Iterator

from narrator.summary.offline import fluency, work
from narrator.summary.offline.cues import any_of, opening
from narrator.summary.offline.reading import Reading
from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.trouble import NOTABLE

_OFFER = any_of(r"(?:want|like) (?:me|us) to|^want|should i|shall i|would you like")
_OPEN_QUESTION = opening(r"wh\w+|how")
_INVITATION = any_of(r"say the word|let me know|tell me")
_CONDITION = any_of(r"if|optional\w*|whenever|any ?time")
_RETRY = any_of(r"again|re-?run|retry|restart|redeploy")
_ANSWERS = opening(r"yes|no|nope|yep|correct|right|not")
_TALK = {
    "plans": any_of(r"plan|propos\w+|approach|options?|recommend\w*|i would"),
    "a cause": any_of(r"root cause|the (?:issue|problem|bug|cause|fix) (?:is|was)|fix(?=:)|because"),
    "a promise": any_of(r"(?:and|then|(?<=, ))\s?i (?:will|can)"),
    "inability": any_of(r"i (?:can|could) not"),
    "errors": any_of(r"errors?|fail\w*"),
    "no change": any_of(r"(?:have not|did not|nothing) (?:\w+ )?(?:chang|edit|touch|start|modif|appl)\w*"),
}


def approach(sentence: Sentence) -> str:
    """Empty if it only tells."""
    cues = sentence.cues
    if sentence.is_question:
        kind = "offer" if _OFFER.search(cues) else "open question" if _OPEN_QUESTION.match(cues) else "question"
        return f"{kind} of choices" if sentence.names_choices else kind
    if _INVITATION.search(cues):
        return "invitation"
    if fluency.is_order(sentence):
        return "conditional order" if _CONDITION.search(cues) else "order to retry" if _RETRY.search(cues) else "order"
    return ""


def circumstances(reading: Reading) -> Iterator[str]:
    sentences = reading.sentences
    whole = " ".join(sentence.full_cues for sentence in sentences)
    yield from (f"talk of {topic}" for topic, words in _TALK.items() if words.search(whole))
    yield from (f"a {trouble.kind.name.lower()}" for trouble in reading.troubles.values())
    holds = {
        "anything": True,
        "work": reading.did_work,
        "no work": not reading.did_work,
        "a finding": any(finding.gravity >= NOTABLE for finding in reading.findings.values()),
        "a yes or no": any(_ANSWERS.match(sentence.full_cues) for sentence in sentences[:1]),
        "green checks": any(map(work.is_green, sentences)),
        "few sentences": len(sentences) < 6,
        "many sentences": len(sentences) > 15,
        "several orders": sum(map(fluency.is_order, sentences)) > 2,
    }
    yield from filter(holds.get, holds)
