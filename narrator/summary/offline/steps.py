"""The ways to say a request that leads into a list of steps or a block of code."""

import re
from collections.abc import Iterator, Sequence

from narrator.summary.offline.clauses import Wording, phrase_heads, wordings
from narrator.summary.offline.cues import any_of, opening
from narrator.summary.offline.fluency import is_order, is_statement, is_title
from narrator.summary.offline.grammar import VERBS, ends_open, is_command, is_complete, wants_object
from narrator.summary.offline.references import without_pointing
from narrator.summary.offline.saying import MAX_OPTIONS, scaled, title_of, with_items
from narrator.summary.offline.sentences import UNBREAKABLE, Sentence

# What is left of an ask's worth
WITHOUT_STEPS = 0.3
STEPS_UNSAID = 0.75  # With word of where they are

REQUESTS = opening(r"(?:can|could) you")
_WANTS_THING = re.compile(
    r"(?i)(?:^|, |\b(?:and|then|please|to|you|i) )"
    r"(?:check|open|confirm|provide|share|send|run|verify|add|set|use|visit|paste|configure|need(?: you)?(?: to)?"
    r"|type|(?:send|give|show|tell) me)(?: exactly)?\W$"
)
_ONLY_SETTING = re.compile(r"(?:To|On|In|From) [^,:;—]*\.")
_FINDS_PLACE = opening(r"go to|open|visit|navigate|(?:log|sign) ?in\w*|(?:in|on) [^,]*, (?:go to|open)")
_TELLS_AIM = opening(r"to (?!fix (?:it|this)|do\b)\w+ (?!.*\b(?:follow|these|this|steps)\b)\S+")
_WANTS_THINGS = any_of(r"need|needs|require|provide|send|share|give|paste|tell|confirm|missing|set|add")
_COUNTS_OR_POINTS = any_of(r"these|th(?:is|e following)|steps|things|two|three|four|need|you|your|please")
_OFFERS_WAYS = any_of(r"could|can(?=:)|either|or|might|i will(?![^,]*\bneed)[^,—;]*(?=:$)")


def with_steps(ask: Sentence, alone: list[Wording], steps: list[Sentence]) -> Iterator[Wording]:
    """Things to do or to send, not to choose from."""
    mark = "?" if REQUESTS.match(ask.cues) else "."
    if _can_be_listed(ask, steps):
        stem = alone[0].text.rstrip(".?")
        listed = with_items(stem, steps, "and", mark, runs_on=stem.lower().endswith(("please", " to", "i need")))
        yield from (wording for wording in listed if not wording.text.endswith(f" more{mark}"))
    is_whole = (is_statement(ask) and not is_title(ask)) or is_command(ask.cues) or mark == "?"
    if is_order(steps[0]) and not steps[0].is_lead_in and len(steps) > 1 and not _OFFERS_WAYS.search(ask.cues):
        yield from scaled(_with_aim(ask, alone, steps[0]), STEPS_UNSAID)
    for text, quality in finished(alone) if is_whole else ():
        yield Wording(text[:-1] + mark, quality * WITHOUT_STEPS)


def _with_aim(ask: Sentence, alone: list[Wording], first_step: Sentence) -> list[Wording]:
    """A first step that only finds the place says less than what the steps are for."""
    if _FINDS_PLACE.match(first_step.cues) and _TELLS_AIM.match(ask.cues):
        if _ONLY_SETTING.fullmatch(alone[0].text):
            return [Wording(f"{alone[0].text[:-1]}, follow the steps in my reply.", 1)]
        if orders := [wording for wording in alone if is_command(wording.text.partition(", ")[2])]:
            return [Wording(f"{text} The steps are in my reply.", quality) for text, quality in orders]
    first = wordings(first_step.label if is_command(first_step.label_cues) else first_step.plain)
    return [Wording(f"{text} The next steps are in my reply.", quality) for text, quality in first]


def _can_be_listed(ask: Sentence, steps: Sequence[Sentence]) -> bool:
    """Orders and names can be strung together. A mix of conditions, settings and menus cannot."""
    if any(" → " in step.markdown for step in steps) or not (ask.is_lead_in or _COUNTS_OR_POINTS.search(ask.cues)):
        return False
    titles = [phrase_heads(title_of(step))[0] for step in steps[:MAX_OPTIONS]]
    are_names = all(
        len(title.split()) < 7 and " = " not in title and "?" not in s.cues
        for title, s in zip(titles, steps, strict=False)
    )
    are_fields = all(step.label for step in steps) and not _WANTS_THINGS.search(ask.cues)  # As "Port: 80" is
    return all(map(is_command, titles)) or (
        not are_fields and (are_names and not any(s.cues.startswith(("if ", "when ")) for s in steps))
    )


def finished(lead_in: list[Wording]) -> list[Wording]:
    """Without what follows it, "Please check:" has to say where that is."""
    said = []
    for text, quality in lead_in:
        if _WANTS_THING.search(text):
            said.append(Wording(f"{text[:-1]}{' do' * text.endswith(' to.')} what my reply lists.", quality * 0.8))
        elif text.endswith(" with.") and any(map(is_command, re.split(", | and ", text))):
            said.append(Wording(f"{text[:-1]} what my reply shows.", quality * 0.8))
        elif _is_whole(text):
            said.append(Wording(without_pointing(text), quality))
        elif _ONLY_SETTING.fullmatch(text) and not ends_open(text):
            said.append(Wording(f"{text[:-1]}, do what my reply shows.", quality * 0.6))
    return said


def _is_whole(text: str) -> bool:
    """As against "From the project root:" and "Once you have it, I'll:"."""
    is_open = (ends_open(text) and not text.endswith((" now.", " both.", " or not."))) or re.search(r"\bthen\W$", text)
    clauses = re.split(r"[,:] | — ", re.sub(r"(?i)\b(?:then|now|please) ", "", text.replace(UNBREAKABLE, " ")).lower())
    opens_with_verb = (clause.split(" ")[0].removeprefix("re") in VERBS or is_command(clause) for clause in clauses)
    return not is_open and ((is_complete(text) and not wants_object(text)) or any(opens_with_verb))
