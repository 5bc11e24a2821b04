"""Identifiers, file names and acronyms, as words."""

import re
from collections.abc import Mapping

from narrator.text.rewrite import Match, after, before

_TOKEN = re.compile(r"(?:(?<![\w.)\"'!?])\.(?=[A-Za-z]))?\w+(?:[.']\w+)*+")
_HUMPS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_AS_WRITTEN = re.compile(r"[\d.]+(?:st|nd|rd|th|'s)?|(?:[A-Z]\.)+[A-Z](?:'s)?|Mc[A-Z][a-z]+")
_SYLLABLE = re.compile(r"[^AEIOU][AEIOU][^AEIOU]")
# Short words that are still words when shouted, as in SQL and constants. Those like GET need no listing.
_SHORT_WORDS = re.compile(
    "AN|AS|AT|BE|BY|DO|GO|IF|IN|IS|ME|MY|NO|OF|OK|ON|OR|SO|TO|UP|WE|ADD|AGE|ALL|AND|ANY|APP|ARE|ARG|ARM|ASK|DRY|DUE|END|ENV"
    "|ERR|FOO|INT|ITS|OFF|OLD|ONE|OUR|OUT|OWN|SEE|THE|TOO|TRY|TWO|USE|WHO|WHY|YOU"
)
# espeak spells these by itself, and with a better rhythm than separate letters get.
_SPELLED_BY_ENGINE = re.compile(r"[^AEIOUY]+|API|URL|UI|ID|IP|OS|AI|CPU|GPU|UUID|UDP|UTF|UTC|SSO|EU|US|USA")
_NO_ENGLISH_WORD = re.compile(
    r"(?!ARCH|[AEO](?:DD|ND|RG|SK|NV|PP|CT|PT|RR)S)[AEIOU][^AEIOUY]{3,4}|[^AEIOUYS]{3,4}[AEIOU]"
)
# Names are often two of these run together, which espeak reads as one word: datetime as "datty time".
_PART = (
    "api|app|area|args?|async|auth|base|buf|cache|char|check|class|cli|client|code|conf|config|core|create|css|ctx|data"
    "|date|db|delete|dev|dict|dir|docs?|env|error|event|exec|file|func|get|git|hash|here|hook|host|html|http|image|info"
    "|init|json|key|kube|lib|line|lint|list|load|lock|log|make|map|mode|name|node|open|page|parse|parser|path|pipe|pool"
    "|press|proto|proxy|query|queue|ref|repo|route|rule|save|schema|scope|server|set|settings|size|source|spec|sql|state|store"
    "|str|style|sync|sys|test|text|time|token|tool|trace|tree|type|update|uri|url|user|utils?|uuid|value|view|vite|web"
    "|write|xml|yaml|zone"
)
_ENGLISH_COMPOUND = r"\w+(?:line|base)s?$|prototype|onset|typeset|dataset|checklist|(?:user|file)name"
_LIBRARY = re.compile(r"lib([^aeiouy]{2,4}|uv|ffi|usb|icu)")
_FORMATS = re.compile("(?i)(error|fatal|panic|log|debug|info|warn|skip)f")  # As in Go
_TWO_PARTS = re.compile(rf"(?!{_ENGLISH_COMPOUND})({_PART}|go|on|py)((?:{_PART})s?)")


def spell(letters: str) -> str:
    """espeak takes a lone A for the article, unless full stops tie it to other letters."""
    capitals = letters.upper()
    return "eigh" if capitals == "A" else ("." if "A" in capitals else " ").join(capitals)


def say_words(text: str, lexicon: Mapping[str, str]) -> str:
    def say(match: Match) -> str:
        token = match[0]
        if token == "A" and _is_letter_a(match):
            return spell(token)
        return token if _AS_WRITTEN.fullmatch(token) else _name(token, lexicon)

    return _TOKEN.sub(say, text)


def _is_letter_a(match: Match) -> bool:
    mid_sentence = re.search(r"[\w,] +\(?$", before(match, 4))
    return bool(mid_sentence or re.match(r" +(?:or|and|is|to|versus|plus|minus|times|equals)\b|[),:]", after(match)))


def _name(name: str, lexicon: Mapping[str, str]) -> str:
    if said := _look_up(name, lexicon):
        return said
    if name.isalpha() and name[1:].islower():
        return _glued(name, lexicon)
    if "'" in name:
        owner, _, ending = name.partition("'")
        return _possessive(_name(owner, lexicon)) if ending == "s" else name
    if "." in name:
        parts = re.split(r"(?<!\d)\.|\.(?!\d)", name)
        if len(parts) == 1:  # As in llama3.1
            return " point ".join(_name(part, lexicon) for part in name.split("."))
        parts[0] = spell("A") if parts[0] == "A" else parts[0]
        return " dot ".join(
            _extension(part, lexicon) if index else _name(part, lexicon) for index, part in enumerate(parts)
        )
    if "_" in name:
        return " ".join(_name(part, lexicon) for part in name.split("_") if part)
    humps = _HUMPS.findall(name)
    if len(humps) > 1:
        return " ".join(_humps(humps, lexicon))
    return _capitals(name) if name[:2].isupper() and len(name) > 1 else name


def _possessive(said: str) -> str:
    # espeak drops the ending from some acronyms unless their letters stand apart.
    return f"{spell(said) if said.isalpha() and said.isupper() and len(said) > 1 else said}'s"


def _humps(humps: list[str], lexicon: Mapping[str, str]) -> list[str]:
    """The lexicon's longest match wins, so that useOAuthToken keeps its OAuth."""
    said, start = [], 0
    while start < len(humps):
        ends = range(min(len(humps), start + 3), start + 1, -1)
        end = next((end for end in ends if "".join(humps[start:end]).lower() in lexicon), start + 1)
        hump = "".join(humps[start:end])
        said.append(spell(hump) if hump == "A" else _name(hump, lexicon))
        start = end
    return said


def _look_up(word: str, lexicon: Mapping[str, str]) -> str | None:
    if said := lexicon.get(word) or lexicon.get(word.lower()):
        return said
    if len(word) > 3 and word[-1] == "s" and (said := lexicon.get(word[:-1]) or lexicon.get(word[:-1].lower())):
        return said + ("'s" if said[-1].isupper() else "es" if said.endswith(("s", "x", "sh")) else "s")
    return None


def _extension(part: str, lexicon: Mapping[str, str]) -> str:
    return spell(part) if part in ("ex", "exs", "ai", "a", "so", "el") else _name(part, lexicon)


def _glued(word: str, lexicon: Mapping[str, str]) -> str:
    if parts := _TWO_PARTS.fullmatch(word.lower()):
        return " ".join(_name(part, lexicon) for part in parts.groups())
    if formats := _FORMATS.fullmatch(word):
        return f"{formats[1]} F"
    if library := _LIBRARY.fullmatch(word):
        return f"lib {spell(library[1])}"
    if len(word) > 4 and (ending := re.search(r"(?:ctl|js|db|fmt|cli|sql|sdk)$", word)):
        said = {"ctl": "control", "fmt": "format"}.get(ending[0]) or spell(ending[0])
        return f"{word[: ending.start()]} {said}"
    return word


def _capitals(word: str) -> str:
    if word.endswith("s"):
        singular = _capitals(word[:-1])
        return f"{singular}s" if singular.islower() else _possessive(singular)
    if _SPELLED_BY_ENGINE.fullmatch(word):
        return word
    if len(word) <= 3:
        is_word = bool(_SYLLABLE.fullmatch(word) or _SHORT_WORDS.fullmatch(word))
    else:
        is_word = not _NO_ENGLISH_WORD.fullmatch(word)
    return word.lower() if is_word else spell(word)
