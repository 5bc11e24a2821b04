"""Finds the options or steps that belong to an ask."""

import re
from collections.abc import Sequence

from narrator.summary.offline.asks import opens_choice
from narrator.summary.offline.clauses import phrase_heads
from narrator.summary.offline.context import stems
from narrator.summary.offline.cues import any_of, opening
from narrator.summary.offline.fluency import is_order
from narrator.summary.offline.grammar import is_clause
from narrator.summary.offline.saying import MAX_TITLE_WORDS, OFFERS, OPTION_NUMBER, title_of
from narrator.summary.offline.sentences import Sentence
from narrator.summary.offline.work import reports_work

WANTS_OPTIONS = any_of(
    r"(?:^|(?<=^so )|(?<=[:—] )|(?<=know )|(?<=me ))which",
    r"prefer(?:ence)?|how (?:would|do|should|shall) (?:you|we|i)|what (?:would|do) you",
    r"(?:how|which|what) you (?:want|would like)(?! to)",
    r"(?:pick|choose)(?=\W*$|, | (?:one|an? (?:number|option|letter)|between|from|which|and|because)\b)",
    r"your (?:choice|pick)|^(?:either|(?:\w+ )?one)(?=:)|either of these|your call|up to you",
    r"thoughts|want (?:either|any of)|say which|your (?:direction|decision)",
    r"one option|(?:one|either) of (?:these|the following|two|three)|(?:either|(?:i|you) (?:can|could))(?=:)",
    r"decide between|(?:apply|do|try|implement) one(?=\?)",
    r"(?:options|ways|choices|alternatives|possibilities)(?=[^.]*:$)",
)
_CHOOSES_OPTION = re.compile(
    r"\b(?:recommend|suggest|[Gg]o with|towards?|pick(?: is(?: still)?)?|choose) "
    r"((?:(?:[Oo]ption|[Aa]pproach) |(?=[A-E]))([A-E1-5]))(?=[.,?]| (?:first|for|since|because|as|here|if)\b| —)"
    r"|\b((?:[Oo]ption|[Aa]pproach) ([A-E1-5]))(?= (?:is|would|seems|looks|feels)\b)"
)
_LETTERS = frozenset("abcde")
_YES_OR_NO = opening(r"does|is|are|did|was|has")
NAMES_OPTION = re.compile(r"(?:\boption |(?<=do )#)([1-5a-e])(?: \(.*\))?\?$", re.I)
BY_LETTER = re.compile(
    r"(?: —|[:,])? (?:option )?\(?[a1]\)?(?:, \(?[b-d2-4]\)?)*,? or (?:option )?\(?[b-e2-5]\)?(?=\?$)", re.I
)
_OPEN_QUESTION = opening(r"(?:q\d+: )?(?:wh(?:at|ich|ere|o)|how)")
_OPTIONS_TITLE = any_of(
    r"options|approaches|alternatives|ways|choices|either|any of these|paths|(?:we|i|you) (?:could|can)"
)
_IS_NO_CHOICE = any_of(
    r"did|done|made|taken|changed|changes|found|included|completed|wrote|plan|things|steps|^what",
    r"^(?:how )?to (?:run|try|test|use|verify|check|see|reproduce|start|install|set)|^then|^how it",
)
_ASKS_WHICH = re.compile(
    r"\bwhich (?!(?:one|option|approach|way|direction|route|path|of|do|is|would|should|you|to)s?\b)(\w+)"
)
_GIVES_REASONS = any_of(r"(?:because|since|why|reasons?)\W*$")


def options_of(sentence: Sentence, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The list that follows the ask, or for a bare "Which one?" the one before it."""
    if opens_choice(sentence):
        return sentence.items
    if BY_LETTER.search(sentence.cues):
        return _named_options(sentences)
    is_answered_below = len(sentence.items) > 1 and _OPEN_QUESTION.match(sentence.cues)
    if sentence.is_question and not is_answered_below and (sentence.names_choices or _YES_OR_NO.match(sentence.cues)):
        return []
    if sentence.items and not any(item.is_question for item in sentence.items):
        if _is_table(sentence):
            return []
        is_unrelated = not (sentence.is_lead_in or sentence.is_question) and _tells_facts(sentence)
        return [] if is_unrelated or (sentence.depth and len(sentence.items) == 1) else sentence.items
    if sentence.names_choices or not WANTS_OPTIONS.search(sentence.cues):
        return []
    following = (s.items for s in sentences[sentence.index + 1 : sentence.index + 2] if _OPTIONS_TITLE.search(s.cues))
    numbered = [s for s in sentences[sentence.index + 1 :] if s.number and not s.depth]
    is_next = len(numbered) > 1 and numbered[0].line == sentence.line + 1 and not numbered[0].is_question
    options = next(following, None) or (numbered if is_next else _options_before(sentence, sentences))
    return options if options and _are_what_is_asked(options, sentence) else []


def _are_what_is_asked(options: Sequence[Sentence], ask: Sentence) -> bool:
    """ "Which date?" is not answered by a list that never speaks of dates, unless it is a list of options."""
    if not (thing := _ASKS_WHICH.search(ask.cues)) or OPTION_NUMBER.match(options[0].full_cues):
        return True
    title = options[0].parent
    return any(stems(thing[1]) & s.stems for s in (*options, title or options[0])) or "option" in options[0].title


def _is_table(title: Sentence) -> bool:
    """Of figures or facts, as against one with a row for each option."""
    return title.items[0].kind == "row" and not _OPTIONS_TITLE.search(title.cues)


def option_meant(question: Sentence, sentences: Sequence[Sentence]) -> Sentence | None:
    """What "Shall I do option 2?" proposes."""
    if question.names_choices or not (reference := NAMES_OPTION.search(question.cues)):
        return None
    position = "12345abcde".index(reference[1]) % 5
    return next(iter(_options_before(question, sentences)[position:]), None)


def with_option_named(text: str, sentences: Sequence[Sentence]) -> str:
    """The listener has not heard which is which, so "I recommend B" becomes "I recommend the “Wait” option"."""
    if not (choice := _CHOOSES_OPTION.search(text)):
        return text
    name, key = filter(None, choice.groups())
    option = next((option for option in _named_options(sentences) if _key(option) == key.lower()), None)
    title = phrase_heads(title_of(option))[0] if option else ""
    is_name = 0 < len(title.split()) <= MAX_TITLE_WORDS and not re.search(r'["“`=→+]', title)
    is_named = stems(title) <= stems(text) or _CHOOSES_OPTION.search(text, choice.end())
    before, after = text[: choice.end() - len(name)], text[choice.end() :]
    return f"{before}{'the' if before else 'The'} “{title}” option{after}" if is_name and not is_named else text


def _named_options(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Each by its first mention, since a reply may go on to weigh them one by one."""
    found: dict[object, Sentence] = {}
    for s in sentences:
        if s.opens_line and (OPTION_NUMBER.match(s.full_cues) or s.number in _LETTERS) and _heads_option(s):
            found.setdefault(_key(s) or s, s)
    return list(found.values()) if len(found) > 1 else []


def _key(option: Sentence) -> str:
    name = OPTION_NUMBER.match(option.full_cues)
    return "".join(re.findall(r"\b[1-9a-e]\b", name[0])) if name else option.number


def _options_before(ask: Sentence, sentences: Sequence[Sentence]) -> list[Sentence]:
    if named := _named_options(sentences):
        return named
    offers = [s for s in sentences[: ask.index] if s.line == ask.line and OFFERS.match(s.plain)]
    if len(offers) > 1:
        return offers
    lists = [
        s
        for s in sentences[: ask.index]
        if len(s.items) > 1 and not (s.depth or _GIVES_REASONS.search(s.cues) or any(i.is_question for i in s.items))
    ]
    titled = [s for s in lists if _offers_choice(s)]
    near = [s for s in lists if 0 < ask.line - s.items[-1].line <= 2 and not (_tells_facts(s) or _is_table(s))]
    return (titled or near)[-1].items if titled or near else _paragraphs_under_title(sentences[: ask.index])


def _offers_choice(title: Sentence) -> bool:
    says_so = _OPTIONS_TITLE.search(title.cues) and not re.search(r"\b(?:things|after|can not)\b", title.cues)
    return bool(title.is_question or says_so or "(recommended)" in title.items[0].full_cues)


def _tells_facts(title: Sentence) -> bool:
    """A choice is between names or things to do, not between statements."""
    statements = sum(is_clause(item.label_cues or item.cues) and not is_order(item) for item in title.items)
    return bool(_IS_NO_CHOICE.search(title.cues)) or reports_work(title) or statements * 2 >= len(title.items)


def _paragraphs_under_title(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Options that are too long for a list each open a paragraph, with a number or in bold."""
    title = next((s for s in reversed(sentences) if _OPTIONS_TITLE.search(s.cues) and s.is_lead_in), None)
    titles = (
        [s for s in sentences[title.index + 1 :] if s.opens_line and not s.depth and _heads_option(s)] if title else []
    )
    options = [s for s in titles if s.number] or titles
    return options if len(options) > 1 else []


def _heads_option(sentence: Sentence) -> bool:
    return sentence.kind in ("heading", "item", "row") or bool(sentence.label) or sentence.is_stressed
