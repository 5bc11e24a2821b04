"""Finds secrets that only their surroundings give away: `password=...`, a header, a flag, a URL, a PEM block.

Each rule is a literal lead and a pattern whose one matching group is the secret. The rules read lower-case
text. Whatever a rule scans without consuming is bounded, which keeps the search linear.
"""

import functools
import re
from collections.abc import Iterator

_QUOTES = "\"'`“”‘’"
_CHAR = rf"[^\s{_QUOTES}]"
_END = rf"(?=[.,;:!?)\]}}*\\]{{0,4}}(?:[\s{_QUOTES}]|$))"
# What follows "password" in talk about passwords, and the values that settings and signatures give it.
_ORDINARY = (
    "a|an|the|this|that|it|in|is|to|for|from|and|or|not|no|yes|on|off|now|still|there|here|same|new|old|ok|okay|fine"
    "|true|false|null|none|nil|undefined|empty|blank|unset|set|reset|sent|kept|read|gone|lost|shown|hidden|known|unknown"
    "|wrong|right|correct|incorrect|valid|invalid|weak|strong|short|long|safe|unsafe|secure|insecure|stale|bad|good"
    "|optional|mandatory|present|absent|public|private|plaintext|different|identical|next|done|below|above|broken"
    "|works|fails|passes|todo"
    "|required|missing|flag|flags|option|argument|field|input|prompt|str|string|text|bytes|int|bool|boolean|any|secretstr"
    "|password|token|bearer|basic|include|omit|same-origin|inherit|write|case-sensitive|write-only|read-only|non-empty"
)
_NOT_A_SECRET = (
    rf"(?!\[redacted\]|[<{{(…]|\$[{{(]|%[s(]|\*\*\*|\.\.\.|your[_-]|[~.]{{0,2}}/[a-z.]{{2,12}}+[/_.-]|https?://"
    r"|(?:os|process|import|self|this|env|config|settings|req|request|args|user|data|secrets|var)\.[a-z]"
    r"|[a-z_][a-z_.]{0,40}+(?:[<\[][a-z\"']|\([a-z\"'_)]|\(\d{1,4}\))"
    rf"|(?:{_ORDINARY}|\$[a-z_]{{1,40}}+|x{{3,40}}+|[\w/-]{{1,40}}+\.(?:py|[jt]sx?|go|rs|rb|md|json|ya?ml|toml|pem|txt)(?::\d+)?"
    r"|(?:sha|md|aes|utf|base|argon|pbkdf|oauth|[hre]s|ed|v)-?\d{1,5}(?:id|-gcm|-encoded|-hashed)?"
    rf"|\d{{1,4}}[+-][a-z]{{0,10}}){_END})"
)
_WORD = rf"{_CHAR}+(?<![.,;:)}}*\\])"
_ANY = rf"{_NOT_A_SECRET}(?![=>])({_WORD})"


def _quoted(condition: str = "") -> str:
    pairs = (('"', '"'), ("'", "'"), ("`", "`"), ("“", "”"), ("‘", "’"))
    check = rf"(?![\s.,;:)]){_NOT_A_SECRET}{condition}"
    closed = "|".join(rf"(?<={left})((?:[^{right}\n\\]|\\[^\n]){{1,200}}+)(?={right})" for left, right in pairs)
    return rf"\\?[{_QUOTES}]{check}(?:{closed}|({_WORD}))"


def _random(min_chars: int) -> str:
    """Long enough, and with letters and digits or too long for a word."""
    mixed = r"(?=[a-z_.+/~-]{0,40}+\d)(?=[\d_.+/~-]{0,40}+[a-z]|\d{12})"
    return rf"(?=[\w.+/~!@#$%^&*-]{{{min_chars}}})(?:{mixed}|(?=[a-z]{{24}}))"


_SUFFIX = r"(?:[_-]?(?:value|string|base|prod|production|dev|test|staging|live|old|new|\d\d?))?"
_CLOSE = rf"{_SUFFIX}[*\\\]{_QUOTES}]{{0,4}}+"
_OPEN = r"[ \t*]{0,12}+"
_EQUALS = r"[ \t]{0,12}+(?::=|=>|={1,3}+|: ?str(?:ing)? ?=)"
_COLON = r"[ \t]{0,12}+(?::(?!:)|\|(?= ))"
_IS = (
    r"(?: (?:for|of|on)(?: [^\s]{1,40}+){1,4}?)?"
    r" (?:(?:is|was|are|has been|will be|should be)(?: now| still| currently| just)?(?: (?:set|reset|changed) to)?"
    r"|(?:set |reset |changed )?to):?(?=\s)"
)
_NEXT_LINE = r"(?:\s{0,4}```[a-z]{0,10}\n|\r?\n\s{0,12}+)?"
_HAS_DIGIT_OR_SIGN = r"(?=[a-z_.-]{0,40}+(?:[\d@#$%^&+]|[!?*][\w!]))(?=[^\s]{4})"
# A plain word is a password only when nothing follows it, and it does not look like a participle or an adverb.
_LONE_WORD = r"(?=[a-z-]{4,60}+(?<!ed)(?<!ing)(?<!ly)(?<!ble)(?<!ive)[*!]{0,3}(?:[.,;](?:\s|$)|[ \t]*+(?:[\r\n|)`]|$)))"
# Where the wording is loose, only letters mixed with digits count as a secret, and a name like user_id_v2 does not.
_NOT_A_NAME = r"(?!(?:[a-z]{1,20}+[_-]){1,8}+v?\d{1,4}+(?![\w-]))"
_MIXED = rf"[{_QUOTES}]?{_NOT_A_NAME}{_random(6)}{_NOT_A_SECRET}([^\s{_QUOTES},)，。]+(?<!\.))"
_NOT_A_VARIABLE = r"(?![a-z_]{0,30}_(?:password|pass|secret|token|key|hash)\b(?![\d-]))"

_ASSIGNED = rf"={_NOT_A_SECRET}(?![=>])([^\s{_QUOTES}]+?)(?=[.,;)}}]{{0,3}}(?:[\s{_QUOTES}]|$)|[&;][a-z_]{{1,20}}=)"
_PASSWORD = (
    rf"{_CLOSE}(?:{_ASSIGNED}|{_EQUALS}{_OPEN}(?:{_quoted()}|{_NOT_A_VARIABLE}{_ANY})"
    rf"|(?:{_COLON}|{_IS}){_OPEN}(?:{_quoted(_NOT_A_VARIABLE)}|{_LONE_WORD}{_ANY}|{_NEXT_LINE}{_HAS_DIGIT_OR_SIGN}{_ANY})"
    rf"|>(?=[^<\s]{{1,200}}+</){_NOT_A_SECRET}([^<\s]+)"
    rf"| {_OPEN}(?:{_quoted(f'(?:{_HAS_DIGIT_OR_SIGN}|(?<=[^`]))')}|(?![\d.,%]{{1,5}}+\s){_HAS_DIGIT_OR_SIGN}{_ANY}))"
)
_TOKEN = (
    rf"{_CLOSE}(?:(?==[^\s]{{6}}){_ASSIGNED}"
    rf"|(?:{_EQUALS}|{_COLON}){_OPEN}(?!`){_quoted(_NOT_A_VARIABLE + f'(?={_CHAR}{{8}})')}"
    rf"|(?:{_EQUALS}|{_COLON}|{_IS}|>| (?!`?(?!{_NOT_A_NAME})))"
    rf"{_OPEN}{_NEXT_LINE}[{_QUOTES}]?{_random(8)}{_ANY})"
)
_LONG_TOKEN = (
    rf"{_CLOSE}(?:{_EQUALS}|{_COLON}|{_IS}){_OPEN}[{_QUOTES}]?{_random(16)}(?=[\w-]{{0,20}}?[a-z\d]{{12}}){_ANY}"
)
_ARGUMENT = rf"(?:{_quoted()}|(?!-){_ANY})"
_ASIDE = r"(?:, | ?\(| [—–] | ?(?:->|→) ?)"
_NAMED_AFTER = r"(?=[^\s]{6,80}+ (?:as|is) (?:the|your|its) (?:[a-z]{1,20}+ )?pass(?:word|phrase)\b)"
_FOREIGN_PASSWORDS = ("密码", "密碼", "パスワード", "contraseña", "senha", "passwort", "mot de passe", "пароль")
_FOREIGN_IS = r"[ *]{0,3}+(?:[:=是为為は]|es |é |ist |est )[ *]{0,3}+"
_KEY_KINDS = "api access secret private auth license encryption signing master account app admin subscription role"
_AFTER_KEY_KIND = "|".join(rf"(?<={kind}{gap}key)" for kind in _KEY_KINDS.split() for gap in ("", "[ _-]"))
_KIND_ENDING = f"[{''.join(kind[-1] for kind in _KEY_KINDS.split())}]"  # A quick test before the many slow ones


def _command(flag: str) -> str:
    return rf"[a-z]{{0,8}}(?: [^\s|;&]{{1,80}}+){{0,12}}? {flag}{_ARGUMENT}"


_RULES = (
    *((name, _PASSWORD) for name in ("password", "passwd", "passphrase", "passcode")),
    *((name, rf"(?=[\"']?[=:]){_PASSWORD}") for name in ("_pass", "pwd", "_pw")),
    *((name, rf"{_CLOSE}{_ASIDE}{_MIXED}") for name in ("password", "passwd")),
    ("password", rf" from {_MIXED}"),
    ("password", rf" from [^\s]{{1,80}}+ to {_MIXED}"),
    *((name, rf"{_FOREIGN_IS}{_MIXED}") for name in _FOREIGN_PASSWORDS),
    *((lead, rf"{_NAMED_AFTER}{_MIXED}") for lead in ("`", "use ", "used ")),
    ("pass:", rf"(?<![a-z]pass:)(?!\s?test) ?{_MIXED}"),
    *((name, rf"(?: is| are|:) `?[\w.@-]{{1,60}}+`?(?::| / ){_MIXED}") for name in ("login", "credentials")),
    ("auth=(", rf"[^\s,]{{1,80}}+, ?{_quoted()}"),
    *((name, rf"\"?\r?\n {{0,24}}+value: {_ARGUMENT}") for name in ("_password", "_secret", "_token", "_key")),
    ("secret", rf"(?:(?=[\"']? ?=|[\"']:|(?<=_secret):){_PASSWORD}|{_TOKEN})"),
    ("token", _TOKEN),
    ("credential", rf"s?{_TOKEN}"),
    (
        "key",
        rf"(?![a-z])(?:(?:(?<={_KIND_ENDING}key)|(?<={_KIND_ENDING}.key))(?:{_AFTER_KEY_KIND}){_TOKEN}|{_LONG_TOKEN})",
    ),
    (
        "auth",
        rf"(?:{_LONG_TOKEN}|orization{_CLOSE}[:=,]{_OPEN}[{_QUOTES}]?(?:(?:basic|bearer|token) |{_random(8)}){_ANY})",
    ),
    ("bearer ", rf"[{_QUOTES}]?{_random(8)}{_ANY}"),
    ("cookie:", r" ?(?=[\w.-]{1,40}=(?!\[redacted))([^\s\"'`]+(?:(?<=;) [^\s\"'`]+)*)"),
    ("sig", rf"(?:nature)?={_random(16)}([\w%+/=-]+)"),
    ("session", rf"(?:_?id)?={_random(16)}([\w%+/=.-]+)"),
    ("secret set ", rf"\w{{1,80}}+ (?:--body|-b) {_ARGUMENT}"),
    ("--", rf"(?:[a-z]{{1,12}}-){{0,2}}(?:password|passwd|pass|passphrase|token|secret|api-?key) {_ARGUMENT}"),
    ("://", r"[^\s:/@]{0,80}+:(?!\d{1,5}[/?]|//|\$\{)((?:[^\s@:]++|:(?!//)){1,20}+(?:@[^\s@:]{1,80}+(?<!/)(?=@))*)@"),
    ("://", r"([a-z\d_-]{20,200}+)@"),
    ("hooks.slack.com/", r"(?:services|workflows|triggers)/([\w/-]+)"),
    ("/api/webhooks/", r"(\d{10,20}/[\w-]+)"),
    (" -u", rf"[ ]?[{_QUOTES}]?[\w.@-]{{1,60}}+:(?!//|\d{{1,5}}\b){_ANY}"),
    (" --user", rf"[ =][{_QUOTES}]?[\w.@-]{{1,60}}+:(?!\d{{1,5}}\b){_ANY}"),
    ("mysql", _command(r"-p(?!\d{1,5}\b)")),
    ("mariadb", _command(r"-p(?!\d{1,5}\b)")),
    ("sshpass", _command("-p ?")),
    ("mongo", _command(r"-p (?!\d{1,5}\b)")),
    (" login", _command("-p ")),
    ("redis-cli", _command("-a ")),
    ("identified by ", _quoted()),
    # A key that was cut off has no END line: its body then runs for as long as the lines look like one.
    (
        "-----begin ",
        r"[a-z\d ]{0,20}private key(?: block)?-----(?:\s|\\n){0,8}+((?:(?:[\s>]|\\[nr]){0,24}+"
        r"(?:(?:proc-type|dek-info|version|comment): [^\n]{0,80}+|[a-z\d+/=]{16,}+"
        r"|[a-z\d+/=]++(?=\s*+(?:-----|\Z)|(?<==)|\\n|\r?\n|\.\.\.|…)))++"
        r"(?:(?:[\s>]|\\[nr]){0,24}+-----end [a-z\d ]{0,40}-----)?)",
    ),
)


# In "I moved the password to Vault", what follows is a place.
_TRANSFER = re.compile(r"\b(?:mov|sen[dt]|pass|renam|add|cop|forward|sav|writ|wrote|post)\w* (?:\w+ ){0,2}`?\w*$")
_TO = re.compile(r"\w+`? to ")


@functools.cache
def _compiled(lead: str, pattern: str) -> re.Pattern[str]:
    return re.compile(re.escape(lead) + pattern)


def compile_all() -> None:
    """Rules are compiled when first needed, at up to 10 ms each. A long-lived process can pay that in advance."""
    for rule in _RULES:
        _compiled(*rule)


def spans(text: str) -> Iterator[tuple[int, int]]:
    # İ is the one letter whose lower case is longer.
    lowered = text.replace("İ", "I").replace("\u00a0", " ").replace("：", ":").lower()
    for lead, pattern in _RULES:
        if lead in lowered:
            for match in _compiled(lead, pattern).finditer(lowered):
                if not (_TO.match(match[0]) and _TRANSFER.search(lowered, max(0, match.start() - 60), match.start())):
                    yield match.span(match.lastindex or 0)
