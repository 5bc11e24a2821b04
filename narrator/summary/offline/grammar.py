"""Just enough English to tell a clause from a fragment."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


VERBS = word_set("""
    abort accept add address adjust adopt affect agree align allow appear append apply approve ask assert assume attach
    avoid become begin behave belong block break bring build bump bypass cache call cancel capture carry catch cause
    change check choose clarify clean clear close collect combine come commit compare compile complete compute configure
    confirm conflict connect consider consolidate consume contain continue convert copy correct corrupt cost count cover
    crash create cut debug decide default defer define delete depend deploy describe detect differ dig disable disappear
    discard display do document draft drop edit eliminate emit enable end enforce ensure exceed exclude execute exist
    exit expand expect expire explain explore export expose extend extract fail fall fetch file filter find finish fire
    fit fix flag focus fold follow force generate get give go grow guard handle hang happen help hide hit hold honor
    ignore implement import improve include increase indicate inherit inline insert inspect install introduce
    investigate invoke keep kill know lack land lead leak leave let lift limit list live load lock log look lose make
    map mark match matter mean measure merge migrate mirror miss modify move need normalize occur omit open override
    overwrite own panic parse pass patch pause persist pick pin point post prefer prepare preserve prevent print proceed
    process produce propagate protect prove provide publish pull push put raise reach read rebase rebuild receive
    recommend record redirect reduce refactor reflect refresh refuse regenerate register reject release rely remain
    remove rename render reopen repeat replace reply report reproduce require rerun reset resolve respect respond
    restart restore retry return reuse revert review rewrite roll run save say scan see seem select send serve set
    share ship show simplify sit skip solve sort sound specify split squash stage start stash stay stop store stream
    strip succeed suggest support surface swallow swap switch sync tackle take talk tell test think throw tighten touch
    trace track treat trigger trim truncate try turn undo unify update upgrade upload use validate verify wait walk want
    warn win wire work wrap write
""")
IRREGULAR_PAST = word_set("""
    became began broke brought built came caught chose cut did drew dropped fell found gave got grew held hid hit hung
    kept knew led left lost made meant put ran read rebuilt redid reran reset rewrote said saw sent set split stood
    stuck swept taught thought threw told took undid went won wrote overwrote
""")
AUXILIARIES = word_set("""
    am is are was were has have had do does did can cannot could will would shall should may might must
""")
DETERMINERS = word_set("a an the this these those my your our its their each every any some no another several")
PREPOSITIONS = word_set("""
    about across after against as at before behind between by during for from in inside into like of on onto over per
    than through to toward towards under until via with within without
""")
SUBJECTS = word_set("i we you it they he she there this that these those nothing everything none both neither")
SUBORDINATORS = word_set("if when whenever since because after before once while although though unless until given")
_LINKS = word_set("and or but so which that whether if when because either also just only not both now still")
_ADVERBS = word_set("now also still then just already never always only first all both")
_CONTRACTION = re.compile(r"\w+(?:n't|'re|'ve|'ll|'d|'m)|(?:it|that|there|here|what|everything|nothing|let)'s")
_NOT_VERBS = word_set("need speed seed feed red bed embed hundred indeed")
# These open a noun phrase more often than they open a report.
_ADJECTIVES = word_set("""
    advanced automated detailed expected failed limited nested related required shared suggested unchanged unrelated
    unused untracked untested unstaged uncommitted outdated recommended proposed estimated based affected dedicated
    deferred repeated unified typed structured mixed
""")
NEGATION = re.compile(r"\b(?:not|no|never|none|nothing|neither|nor|without|cannot|only|unable)\b|n['’]t\b", re.I)


def words_of(text: str) -> list[str]:
    return [word.strip(".,;:!?\"'“”()*") for word in text.lower().replace("’", "'").split()]


def is_past(word: str) -> bool:
    word = word.removeprefix("re-")
    return word in IRREGULAR_PAST or (word.endswith("ed") and word.isalpha() and word not in _NOT_VERBS)


def is_third_person(word: str) -> bool:
    word = word.removeprefix("re-")
    return word.endswith("s") and (word[:-1] in VERBS or word.removesuffix("es") in VERBS or f"{word[:-3]}y" in VERBS)


def opens_with_deed(text: str) -> bool:
    """As in "Added a retry", where the agent is the unspoken subject."""
    words = [word for word in words_of(text)[:3] if word not in _ADVERBS and not word.endswith("ly")]
    return bool(words) and is_past(words[0]) and (words[0] not in _ADJECTIVES or bool(DETERMINERS & set(words[1:2])))


def has_subject_and_verb(text: str) -> bool:
    words = words_of(text)
    for index in range(len(words)):
        word, before = words[index], words[index - 1] if index else ""
        if word in AUXILIARIES or _CONTRACTION.fullmatch(word):
            return True
        if index and word in ("which", "who", "whose", "that", "where") and before not in PREPOSITIONS:
            return False  # Any later verb is the relative clause's
        if not index or before in PREPOSITIONS or before in ("and", "or") or before.isdigit() & (word in VERBS):
            continue
        if before in DETERMINERS and before not in SUBJECTS:
            continue
        follows_subject = before in SUBJECTS or before in _ADVERBS
        is_last = index == len(words) - 1
        if is_past(word) and word not in _ADJECTIVES - {"failed"}:
            return True
        if is_third_person(word) and (follows_subject or not is_last or word in ("passes", "fails", "works", "exists")):
            return True
        if word in VERBS and (follows_subject or before.endswith("s") or word in ("pass", "fail")):
            return True
    return False


def is_clause(text: str) -> bool:
    return opens_with_deed(text) or has_subject_and_verb(text)


def is_command(text: str) -> bool:
    words = [word for word in words_of(text)[:3] if word not in ("please", "just", "then", "now")]
    return len(words) > 1 and words[0].replace("re-", "") in VERBS and words[1] not in AUXILIARIES


def ends_open(text: str) -> bool:
    """Whether a listener would wait for more."""
    last = (words_of(text) or [""])[-1]
    is_open_word = any(last in group for group in (AUXILIARIES, PREPOSITIONS, _LINKS, DETERMINERS - SUBJECTS))
    is_open_quote = text.count('"') % 2 or text.count("“") != text.count("”") or text.count("(") != text.count(")")
    return bool(is_open_word or is_open_quote or (_CONTRACTION.fullmatch(last) and "n't" not in last))


def lower_first(text: str) -> str:
    """For the middle of a sentence. Names keep their capital, as far as they can be told from words."""
    first = text.split(" ", 1)[0].rstrip(",").lower()
    is_common = first in VERBS or is_past(first) or is_third_person(first) or first.endswith("ing")
    is_small = any(first in group for group in (DETERMINERS, PREPOSITIONS, SUBJECTS, SUBORDINATORS, _LINKS, _ADVERBS))
    return text[0].lower() + text[1:] if (is_common or is_small) and text[1:2].islower() else text


def as_sentence(text: str, mark: str = ".") -> str:
    text = text.strip(" ,;:—–-")
    first = text.split(" ", 1)[0].rstrip(",.:").replace("'", "").replace("’", "")
    if first.isalpha() and first.islower():
        text = text[0].upper() + text[1:]
    return text if re.search(r"[.!?…][\"”']?$", text) else text + mark


def listed(parts: list[str], conjunction: str) -> str:
    is_short_pair = len(parts) == 2 and len(parts[0].split()) < 4
    return f"{', '.join(parts[:-1])}{'' if is_short_pair else ','} {conjunction} {parts[-1]}" if parts[1:] else parts[0]
