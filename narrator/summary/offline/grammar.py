"""Just enough English to tell a clause from a fragment."""

import re
from collections.abc import Sequence
from functools import lru_cache

from narrator.summary.offline.cues import RECENT_TEXTS


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


VERBS = word_set("""
    abort accept accumulate activate add address adjust adopt affect agree align allow analyze appear append apply
    approve ask assert assume attach authenticate authorize automate avoid become begin behave belong block boot break
    bring browse build bump bypass cache calculate call cancel capture carry catch cause change check choose clarify
    clean clear click clone close collect combine come commit compare compile complete comply compress compute conclude
    configure confirm conflict connect consider consolidate construct consume contain continue contribute convert copy
    correct corrupt cost count cover crash create customize cut debug decide declare decode default defer define
    delegate delete deliver demonstrate deny depend deploy deprecate derive describe destroy detect determine differ dig
    disable disappear discard disconnect discover display distinguish do document download draft drag drop earn edit
    eliminate emit enable encode encounter encrypt end enforce ensure enter establish evaluate exceed exclude execute
    exist exit expand expect expire explain explore export expose extend extract fail fall feel fetch file fill filter
    find finish fire fit fix flag flash focus fold follow force forget free generate get give go grab grant grow guard
    handle hang happen help hide highlight hit hold honor identify ignore illustrate implement import improve include
    increase indicate inherit initialize inline insert inspect install integrate intercept interpret introduce
    investigate invoke involve isolate iterate keep kill know lack land launch lead leak learn leave let lift limit list
    listen live load locate lock log look lose maintain make manage map mark match matter mean measure mention merge
    migrate mirror miss modify move name navigate need normalize notify obtain occur offer omit open operate optimize
    outweigh override overwrite own panic parse pass paste patch pause perform persist pick pin play plug point poll
    populate port post prefer prepare preserve press prevent print prioritize proceed process produce prompt propagate
    propose protect prove provide prune publish pull push put qualify quit raise reach read rebase rebuild receive
    recognize recommend reconcile reconnect record recover recreate redeploy redirect redo reduce refactor reflect
    refresh refuse regenerate register reinstall reject relaunch release reload rely remain remember remind remove
    rename render renew reopen reorder repair repeat replace reply report represent reproduce require rerun reset
    resolve respect respond restart restore restrict resume retain retrieve retry return retype reuse reveal revert
    review revoke rewrite roll rotate run sanitize satisfy save say scan scroll see seed seem select send serialize
    serve set share ship show sign simplify sit skip solve sort sound specify spend split squash stage start stash stay
    stop store stream strip submit succeed suggest supply support surface survive suspend swallow swap switch sync
    tackle take talk tap tell terminate test think throw tighten toggle tolerate touch trace track transform translate
    treat trigger trim truncate try turn type unblock undo unify uninstall unlock unplug update upgrade upload use
    validate verify visit wait walk want warn watch win wipe wire work wrap write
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
SUBORDINATORS = word_set(
    "if when whenever since because after before once while although though unless until given even"
)
NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
LINKS = word_set("and or but so which that whether if when because either also just only not both now still even")
_ADVERBS = word_set("now also still then just already never always only first all both")
_CONTRACTION = re.compile(r"\w+(?:n't|'re|'ve|'ll|'d|'m)|(?:it|that|there|here|what|everything|nothing|let)'s")
_NOT_VERBS = word_set("need speed seed feed red bed embed hundred indeed")
# These open a noun phrase more often than they open a report.
_ADJECTIVES = word_set("""
    advanced automated detailed expected failed limited nested related required shared suggested unchanged unrelated
    unused untracked untested unstaged uncommitted outdated recommended proposed estimated based affected dedicated
    deferred repeated typed structured mixed embedded batched cached duplicated corrupted aggregated worked called
    paired muted collapsed expanded hardcoded preserved hosted
""")
# These report a deed even before a preposition: "Pushed to main", but not "Inserted between the two".
_INTRANSITIVE = word_set("""
    committed pushed merged rebased switched moved migrated changed deployed reverted upgraded bumped published fixed
    implemented rolled released replied updated renamed shipped
""")
ALSO_NOUNS = word_set("""
    address block boot build cache call change check click clone commit conflict copy cost count default display
    document download draft edit end exit export file filter fix fixe flag flash free guard handle import inline insert
    install launch limit list lock log map mark match merge name need offer patch play plug point poll post press
    process prompt pull push read record release report review run seed set sign stage store stream supply support
    switch sync tap test toggle trace trigger type update upload visit watch work write
""")
_OPENS_SIDE_CLAUSE = word_set("which who whose that where when whenever if because since")
_BEFORE_COMMAND = word_set("please just then now fully completely manually simply temporarily quickly")
_VERB_PREFIX = re.compile(r"^(?:re|force|double|right|squash|cherry|fast|hard(?!-coded))-")
_SAID_OF_PLURALS = word_set("now pass fail passed failed still added updated")
WAITING = re.compile(
    r"(?:\b(?:so|but|that|because)|[;:—]) "
    r"(?:if|when|since|because|once|after|before|while|although|unless|even)\b[^,]*$",
    re.I,
)
ONLY_VERBS = VERBS - ALSO_NOUNS
_ONLY_DETERMINERS = DETERMINERS - SUBJECTS
_WORD_ENDINGS = ("ing", "ion", "ions", "able", "ment", "ments", "ive", "ly", "ity", "ical", "ness", "er", "ent")
NEGATION = re.compile(r"\b(?:not|no|never|none|nothing|neither|nor|without|cannot|only|unable)\b|n['’]t\b", re.I)


@lru_cache(RECENT_TEXTS)
def words_of(text: str) -> Sequence[str]:
    return [word.strip(".,;:!?\"'“”()*") for word in text.lower().replace("’", "'").split()]


def is_past(word: str) -> bool:
    word = _VERB_PREFIX.sub("", word) if "-" in word else word
    return word in IRREGULAR_PAST or (word.endswith("ed") and word.isalpha() and word not in _NOT_VERBS)


@lru_cache(RECENT_TEXTS)
def is_third_person(word: str) -> bool:
    word = word.removeprefix("re-")
    stems = (word[:-1], word.removesuffix("es"), f"{word[:-3]}y")
    is_inflected = word.endswith("s") and word not in VERBS
    return is_inflected and (any(stem in VERBS for stem in stems) or word.endswith(("icates", "izes", "ifies")))


@lru_cache(RECENT_TEXTS)
def opens_with_deed(text: str) -> bool:
    """As in "Added a retry", where the agent is the unspoken subject."""
    first, second, third = _first_words(text, 3)
    if second.endswith("s") and second not in DETERMINERS and (third in AUXILIARIES or third in ONLY_VERBS):
        return False  # "Cached pages stay fresh"
    is_participle = second in PREPOSITIONS and first not in _INTRANSITIVE
    return is_past(first) and not is_participle and (first not in _ADJECTIVES or second in DETERMINERS)


def opens_with_participle(text: str) -> bool:
    """As in "Computed against the clock", under a title that names what is."""
    first, second = _first_words(text, 2)
    return is_past(first) and second in PREPOSITIONS and first not in _INTRANSITIVE and first != "based"


def lacks_subject(text: str) -> bool:
    """As in "Returns early", under a title that names what does."""
    first, second = _first_words(text, 2)
    is_noun = second in AUXILIARIES or second in ONLY_VERBS or second in _SAID_OF_PLURALS
    is_noun = is_noun or text.lower().startswith(("all ", "both "))
    return first in ("is", "was") or (first, second) == ("no", "longer") or (is_third_person(first) and not is_noun)


@lru_cache(RECENT_TEXTS)
def _first_words(text: str, count: int) -> tuple[str, ...]:
    words = [
        word
        for word in words_of(" ".join(text.split(maxsplit=count + 2)[: count + 2]))
        if word not in _ADVERBS and (not word.endswith("ly") or word in VERBS)
    ]
    return (*words, *[""] * count)[:count]


@lru_cache(RECENT_TEXTS)
def has_subject_and_verb(text: str) -> bool:
    words = words_of(text)
    for index, word in enumerate(words):
        before = words[index - 1] if index else ""
        if word in AUXILIARIES or ("'" in word and _CONTRACTION.fullmatch(word)):
            return True
        if index and word in _OPENS_SIDE_CLAUSE and before not in PREPOSITIONS:
            return False  # Any later verb belongs to the clause that this opens
        is_counted = (before in NUMBERS and before != "one") or before.isdigit()
        if is_counted and word in ("pass", "passed", "fail", "failed"):
            return True
        opens_noun = (
            is_counted
            or before in PREPOSITIONS
            or before in _ONLY_DETERMINERS
            or before in ("", "and", "or", "new", "not", "same")
        )
        if not opens_noun and _is_verb(word, before, words[index + 1] if words[index + 1 :] else ""):
            return True
    return False


def _is_verb(word: str, before: str, after: str) -> bool:
    follows_subject = before in SUBJECTS or before in _ADVERBS
    if is_past(word):
        is_participle = after == "by" and not follows_subject  # "A design inspired by..."
        return (word not in _ADJECTIVES and not is_participle) or word in ("failed", "worked")
    if is_third_person(word):
        is_plural = word.rstrip("s") in ALSO_NOUNS and (
            not after or after in PREPOSITIONS or after.endswith("ing") or after == "and"
        )
        return follows_subject or not is_plural
    if (
        word.endswith("s")
        and not word.endswith(("ss", "us", "'s"))
        and (after in ("a", "an", "the") or before in ("now", "it") or before.endswith("ly"))
    ):
        return True
    is_plural_subject = before.endswith("s") and (word not in ALSO_NOUNS or after in DETERMINERS)
    return word in VERBS and (follows_subject or is_plural_subject or word in ("pass", "fail", "match"))


def is_question(text: str) -> bool:
    first = (words_of(text) or [""])[0].removesuffix("'s")
    return first in AUXILIARIES or first in ("want", "which", "what", "how", "where", "who", "why", "ready")


def is_title_case(text: str) -> bool:
    long_words = re.findall(r"[A-Za-z]{4,}", re.sub(r"`[^`]*`", "", text))[1:]
    return bool(long_words) and all(word[0].isupper() for word in long_words)


def is_clause(text: str) -> bool:
    return opens_with_deed(text) or has_subject_and_verb(text)


@lru_cache(RECENT_TEXTS)
def is_complete(text: str) -> bool:
    """A clause, and not only a condition or a reason that waits for its main clause."""
    first, second, *_ = [*words_of(text), "", ""]
    if first == "to" and second in VERBS and not re.search("[,:—] | (?:[Ii]|you|we) ", text):
        return False
    if first in SUBORDINATORS:
        main = text.partition(", ")[2]
        return is_clause(main) or is_command(main)
    return is_clause(text) and not WAITING.search(text)


@lru_cache(RECENT_TEXTS)
def is_command(text: str) -> bool:
    words = [word for word in words_of(text)[:5] if word not in _BEFORE_COMMAND]
    first, second, third = [*words, "", "", ""][:3]
    takes_object = second in DETERMINERS or second in ("it", "them", "me", "§", "again", "to", "in", "up", "out")
    return (
        _VERB_PREFIX.sub("", first) in VERBS
        and bool(second)
        and second not in (*AUXILIARIES, "not")
        and third not in AUXILIARIES
        and not (is_past(second) and (third in PREPOSITIONS or third in ("off", "out", "up")))
        and (takes_object or first not in ALSO_NOUNS)
    ) or (first, second) == ("have", "a")


def ends_open(text: str) -> bool:
    """Whether a listener would wait for more."""
    before, last = ["", "", *words_of(text)][-2:]
    if last in ("exactly", "roughly", "approximately"):
        return before in PREPOSITIONS or before in AUXILIARIES
    if last == "that":
        return before not in VERBS and before not in ("about", "for", "on", "with")
    is_open_word = any(last in group for group in (AUXILIARIES, PREPOSITIONS, LINKS, _ONLY_DETERMINERS))
    is_open_quote = text.count('"') % 2 or text.count("“") != text.count("”") or text.count("(") != text.count(")")
    return bool(is_open_word or is_open_quote or (_CONTRACTION.fullmatch(last) and "n't" not in last))


def wants_object(text: str) -> bool:
    """Whether it ends in a verb whose object is still to come, as "The tests cover" does."""
    *rest, before, last = ["", "", *words_of(text)]
    if last in ("included", "contained"):
        return before not in AUXILIARIES
    if is_past(last):
        return before in ("i", "we", "i've", "we've", "also", "") or (before == "and" and text.lower()[:2] == "i ")
    if last in ("pass", "passes", "complete", "works"):
        return False
    if is_third_person(last):
        return before in ("that", "which") or before in _ADVERBS or not is_clause(" ".join(rest))
    return last in ("including", "covering", "containing", "explaining", "using") or (
        last in VERBS
        and (
            before in SUBJECTS | AUXILIARIES | _ADVERBS
            or before in ("to", "and", "please")
            or not is_clause(" ".join(rest))
        )
    )


def lower_first(text: str) -> str:
    """For the middle of a sentence. Names keep their capital, as far as they can be told from words."""
    first = text.split(" ", 1)[0].rstrip(",").lower()
    is_common = (
        (is_question(first) and not re.match(r"\w+ [A-Z][a-z]", text))
        or first in VERBS
        or is_past(first)
        or is_third_person(first)
        or first.endswith(_WORD_ENDINGS)
    )
    is_small = any(
        first in group for group in (AUXILIARIES, DETERMINERS, PREPOSITIONS, SUBJECTS, SUBORDINATORS, LINKS, _ADVERBS)
    )
    return (
        text[0].lower() + text[1:]
        if (is_common or is_small) and not re.match(r"I\b|\w+[A-Z]|A(?:\W*$|,| (?:or|and|is)\b)", text)
        else text
    )


def as_sentence(text: str, mark: str = ".") -> str:
    text = re.sub(r"^[,;:—–-]* ", "", text.strip()).rstrip(" ,;:—–-")
    first = text.split(" ", 1)[0].rstrip(",.:").replace("'", "").replace("’", "")
    if first.isalpha() and first.islower():
        text = text[0].upper() + text[1:]
    return with_stop(text, mark)


def with_stop(text: str, mark: str = ".") -> str:
    return text if re.search(r"[.!?…][\"”')]?$|\? \(.{1,30}\)$", text) else text.rstrip(" ,;:—–-") + mark


def listed(parts: list[str], conjunction: str) -> str:
    is_short_pair = len(parts) == 2 and len(parts[0].split()) < 4
    return f"{', '.join(parts[:-1])}{'' if is_short_pair else ','} {conjunction} {parts[-1]}" if parts[1:] else parts[0]
