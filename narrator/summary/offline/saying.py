"""The ways to say one sentence out of its page: with its label or without, with its list or without."""

import re
from collections.abc import Iterable, Iterator, Sequence

from narrator.summary.offline import fluency, grammar
from narrator.summary.offline.clauses import Wording, phrase_heads, wordings
from narrator.summary.offline.cues import ASIDE, CODE, any_of, opening
from narrator.summary.offline.filler import announced_topic, without_courtesy
from narrator.summary.offline.lines import ANNOUNCEMENT
from narrator.summary.offline.sentences import UNBREAKABLE, Sentence, once
from narrator.text.readable import readable

MAX_OPTIONS = 5
MAX_PARTS = 6
MAX_TITLE_WORDS = 7

OPTION_NUMBER = re.compile(
    r"^\W*(?:(?:option|approach|alternative|plan|path) \(?(?:\d|[a-e])\b|[a-e][.)]|or\b)[\s:.)—–-]*", re.I
)
OFFERS = re.compile(r"^(?:If [^,]*, )?I (?:can|could) (?:also |instead )?")
_AROUND_OPTION = re.compile(rf"{OFFERS.pattern}|,? and I(?:['’]ll| will| can) .*")
_EMPTY_LABEL = re.compile(
    r"(?:(?:the|my|one|next|final|quick|short|open|key) )*"
    r"(?:summary|results?|outcome|answer|status|tl;?dr|notes?|question(?: for you)?|version|bottom line|net|resolution"
    r"|conclusion|so|after|now|details?|changes?|what changed|in short|update|reason|rationale|takeaway"
    r"|(?:two|three|four|a few|a couple of|several) (?:\w+ )?(?:things|notes|points)\b.*|specifically|concretely"
    r"|p\d|high|medium|low|critical|major|minor|(?:step|phase|fix|change|part|point) [\d.-]+.*)"
)
_MERE_ASIDE = re.compile(r" \((?![^()]*(?:\bnot|n['’]t|\bcannot|\bfailed)\b)[^()]*\)$")
_ESSENTIAL_LABEL = any_of(
    r"before|previously|old|if|when|without|not|cons?|pros?|^commit$|example|option|proposed|expected"
)
_NEEDS_LABEL = opening(
    r"all|its?|their|they|this|these|both|now|each|whether|how|what|why",
    r"\w+ed(?: (?:with|to|in|by|at|on|from)|\W*$| \(|,)",
)
_TRAILS_OFF = re.compile(
    r"(\S+ .*?\S),? (?:with|to|in|by|at|on|into|as|from|under|for|so|so that|as follows|covering|including|containing):"
)
_COUNTS = {"both": 2} | {word: count for count, word in enumerate(grammar.NUMBERS, 1)}
_COUNT = re.compile(rf"\b({'|'.join(_COUNTS)}|[2-9]) (?:[a-z-]+ ){{0,2}}?(?:[a-z]+s|are|done)\b")
_LISTS_PARTS = re.compile(r"\b(?:includ|cover|contain|support)(?:e?s|ed?)?:$|^(?:I(?:['’]ve)? )?\w+ed:$")
_HAS_PARTS = re.compile(r"\b(?:with|has|have|adds|covering|including|containing|(?:includ|cover|contain)e?s?):$")
_CODE_SIGN = re.compile(r"[=/_(){}<>+→]|\w\.\w")


def wordings_of(sentence: Sentence, anchor: str = "") -> list[Wording]:
    return _anchored(sentence, anchor) if anchor else _unanchored(sentence)


@once
def _unanchored(sentence: Sentence) -> list[Wording]:
    return _anchored(sentence, "")


def _anchored(sentence: Sentence, anchor: str) -> list[Wording]:
    if topic := announced_topic(sentence):
        return wordings(topic)
    text = without_courtesy(labelled(sentence))
    if fluency.points_ahead(sentence):
        return _lead_in_wordings(sentence, text)
    said = wordings(text, anchor)
    if sentence.label and _stands_without_label(sentence) and anchor in sentence.cues:
        return wordings(sentence.plain, anchor) + scaled(said, 0.0 if _repeats_label(sentence) else 1.1)
    if said and sentence.is_lead_in and counts(sentence, sentence.items):
        return [*with_items(said[0].text.rstrip("."), sentence.items, "and"), *scaled(said, 0.7)]
    return said


@once
def labelled(sentence: Sentence) -> str:
    """With as much of its label as it needs to stand alone."""
    plain, cues, label_cues = sentence.plain, sentence.cues, sentence.label_cues
    label = readable(_MERE_ASIDE.sub("", sentence.label)).strip().rstrip(".:")
    if not label or not plain or _EMPTY_LABEL.fullmatch(label_cues) or (label == "Commit" and ": " in plain):
        return plain
    if (CODE in label_cues or "#" in label) and not grammar.is_past(label_cues.split(" ")[0]):
        if grammar.lacks_subject(cues) or cues.startswith("now "):
            return f"{label} {grammar.lower_first(plain)}"
        if label_cues == CODE and re.match(r"an? ", cues) and not grammar.is_clause(" ".join(cues.split()[:5])):
            return f"{label} is {grammar.lower_first(plain)}"
        if label_cues.startswith(CODE) and grammar.is_clause(cues) and not re.match(r"\w+ (?:with|to|in|by)\b", cues):
            return plain
    if ANNOUNCEMENT.fullmatch(label_cues):
        label = "Note" if re.search(r"\bnot(?:e|ing)\b|mention", label_cues) else "Heads-up"
    return f"{label}:{UNBREAKABLE}{grammar.lower_first(plain)}"


def counts(sentence: Sentence, parts: Sequence[Sentence]) -> bool:
    """Whether it gives the number of the parts, and their titles can be said in one breath with it."""
    numbers = {_COUNTS.get(word) or int(word) for word in _COUNT.findall(sentence.cues)}
    if len(parts) not in numbers or sentence in parts or parts[0].kind == "row":
        return False
    return have_short_titles(parts) and not all(re.fullmatch(r"(?!commit)\S+", part.label_cues) for part in parts)


def have_short_titles(parts: Sequence[Sentence]) -> bool:
    titles = [re.sub(r" ?\([^()]*\)", "", part.label_cues or part.cues) for part in parts]
    are_short = all(len(t.split()) <= MAX_TITLE_WORDS and not re.search(rf"^{CODE}|→|_\d", t) for t in titles)
    return 1 < len(titles) <= MAX_PARTS and are_short


def with_items(
    stem: str, items: Sequence[Sentence], conjunction: str, mark: str = ".", runs_on: bool = False
) -> Iterator[Wording]:
    """The stem and its items, at several lengths. A choice keeps all its options; a report may count the last."""
    titles = (title_of(item).partition(", then ")[0] if conjunction == "or" else title_of(item) for item in items)
    heads = [phrase_heads(title) for title in titles if title]  # A step after an option would sound like the next one
    if not heads or (conjunction == "or" and len(heads) > MAX_OPTIONS):
        return
    for limit, quality in ((12, 1.0), (7, 0.93), (4, 0.8), (2, 0.65)):
        parts = [grammar.lower_first(next((h for h in each if len(h.split()) <= limit), each[-1])) for each in heads]
        if runs_on and stem.lower().endswith((" to", "please")):  # Each opens with a verb
            parts = [part[0].lower() + part[1:] for part in parts]
        if len(set(parts)) < len(parts):
            continue
        # "And 1 more" is as long as the item itself.
        fewer = range(2, min(len(parts) - 1, 9)) if conjunction == "and" else []
        for count in (*fewer, len(parts)):
            more = [f"{len(parts) - count} more"] * (count < len(parts))
            text = f"{stem}{'' if runs_on else ':'} {grammar.listed(parts[:count] + more, conjunction)}"
            yield Wording(grammar.as_sentence(text, mark), quality * (count / len(parts)) ** 0.3)


def title_of(item: Sentence) -> str:
    label = OPTION_NUMBER.sub("", readable(item.label)) if item.label not in ("", "Commit") else ""
    is_bare_code = item.label_cues == CODE and grammar.is_command(item.cues)
    return (
        label
        if re.search(r"\w", label) and not is_bare_code
        else _AROUND_OPTION.sub("", OPTION_NUMBER.sub("", item.plain))
    )


def scaled(said: Iterable[Wording], factor: float) -> list[Wording]:
    return [Wording(text, quality * factor) for text, quality in said]


def _stands_without_label(sentence: Sentence) -> bool:
    cues = sentence.cues
    is_needed = _ESSENTIAL_LABEL.search(sentence.label_cues) or _NEEDS_LABEL.match(cues) or grammar.lacks_subject(cues)
    opening_clause = cues if cues.split(" ")[0] in grammar.SUBORDINATORS else re.split(r"[,(]| — ", cues)[0]
    return not is_needed and sentence.words > 4 and " + " not in cues and grammar.is_complete(opening_clause)


def _repeats_label(sentence: Sentence) -> bool:
    """As in "Updated the guide: updated its examples"."""
    stems = {word[:5] for word in re.findall(r"[a-z]{4,}", sentence.label_cues)}
    return grammar.opens_with_deed(sentence.cues) or sum(stem in sentence.cues for stem in stems) * 2 > len(stems)


def _lead_in_wordings(lead_in: Sentence, text: str) -> list[Wording]:
    """What can be said of a sentence that points ahead: "Updated the guide" of "Updated the guide with:"."""
    stem = ASIDE.sub("", text).rstrip(":")
    is_unfinished = grammar.ends_open(text) or grammar.wants_object(text)
    if is_unfinished and lead_in.items and not re.search(r"\b(?:either|if|when)\b|(?:but|is|are|now):$", lead_in.cues):
        first = lead_in.items[0]
        parts = lead_in.items[:MAX_PARTS]
        if have_short_titles(parts) and _LISTS_PARTS.search(text) and (lead_in.words > 2 or lead_in.index < 2):
            return list(with_items(stem, lead_in.items, "and"))
        if _HAS_PARTS.search(text) and lead_in.words > 3 and len(parts) > 1 and all(map(_names_a_thing, parts)):
            head = _without_tail(text)
            return [*with_items(stem, lead_in.items, "and", runs_on=True), *scaled(head, 0.7)]
        if text.endswith(" because:") and not first.label and grammar.has_subject_and_verb(first.cues):
            return [*wordings(f"{stem} {grammar.lower_first(first.plain)}")[:2], *scaled(wordings(text), 0.8)]
        runs_on = re.match(r"(?!if |when )[a-z`]", first.markdown)
        if runs_on and not first.label and not first.is_lead_in and first.words > 2:
            return wordings(f"{stem} {first.plain}")
    if _TRAILS_OFF.fullmatch(text) and grammar.is_clause(text) and not grammar.NEGATION.search(text):
        return _without_tail(text)
    cut_short = (wording for wording in wordings(text)[1:] if not stem.endswith(wording.text[:-1][-12:]))
    return [wording for wording in cut_short if wording.quality > 0.45 and len(wording.text.split()) > 3]


def _without_tail(lead_in: str) -> list[Wording]:
    head = match[1].rstrip(",") if (match := _TRAILS_OFF.fullmatch(lead_in)) else ""
    is_whole = len(head.rpartition(" — ")[2].split()) > 1 and not grammar.wants_object(head)
    return wordings(head) if is_whole and not grammar.ends_open(head) else []


def _names_a_thing(item: Sentence) -> bool:
    """In a few plain words, before any detail."""
    head = phrase_heads(title_of(item))[-1]
    is_plain = item.kind == "item" and len(head.split()) <= MAX_TITLE_WORDS and not _CODE_SIGN.search(head)
    return is_plain and not (grammar.is_clause(head) or grammar.lacks_subject(head) or grammar.is_command(head))
