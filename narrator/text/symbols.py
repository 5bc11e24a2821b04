"""Operators, flags, key chords and written shorthand, in words."""

import re

from narrator.text.references import EXTENSIONS
from narrator.text.rewrite import Match, Rewrite, after, before
from narrator.text.words import spell

_SHORTHAND = {
    "e.g.": "for example", "e.g": "for example", "i.e.": "that is", "i.e": "that is", "vs.": "versus", "vs": "versus",
    "approx.": "approximately", "w/o": "without", "w/": "with", "b/c": "because", "incl.": "including",
    "cf.": "compare", "excl.": "excluding", "a.k.a.": "also known as", "aka": "also known as",
    "w.r.t.": "with respect to", "+/-": "plus or minus", "esp.": "especially", "min.": "min", "max.": "max",
}  # fmt: skip
_KEYS = {
    "ctrl": "control", "cmd": "command", "opt": "option", "esc": "escape", "del": "delete", "win": "Windows",
    "⌘": "command", "⌥": "option", "⇧": "shift", "⌃": "control", "/": "slash", ",": "comma", ".": "period",
}  # fmt: skip
_OPERATORS = {
    "===": "strictly equals", "!==": "does not strictly equal", "==": "equals", "!=": "does not equal",
    "≠": "does not equal", "<>": "does not equal", ">=": "greater than or equal to", "<=": "less than or equal to",
    "≥": "at least", "≤": "at most", "&&": "and", "||": "or", "??": "or else", "+=": "plus equals",
    "-=": "minus equals", "*=": "times equals", "/=": "divide equals", "|=": "or equals",
    ":=": "colon equals", "++": "plus plus", "<<": "shifted left by", ">>": "shifted right by", "=": "equals",
    "<": "less than", ">": "greater than", "+": "plus", "&": "and", "×": "times", "÷": "divided by",
    "±": "plus or minus", "≈": "about", "^": "to the power of", "∞": "infinity", "%": "percent", "@": "at",
    "§": "section", "°": "degrees", "²": "squared", "³": "cubed", "√": "square root of", "½": "half", "¼": "a quarter",
    "¾": "three quarters", "π": "pi", "λ": "lambda", "Δ": "delta", "α": "alpha", "β": "beta", "σ": "sigma",
    "−": "minus",
}  # fmt: skip
_LIMITS = {"<": "less than ", ">": "more than ", "<=": "at most ", ">=": "at least "}
_PERIODS = {
    "s": "second", "sec": "second", "min": "minute", "h": "hour", "hr": "hour", "mo": "month", "yr": "year",
    "op": "operation", "req": "request",
    **{word: word for word in ("second", "minute", "hour", "day", "week", "month", "year")},
}  # fmt: skip
_PRICED_BY = {
    "MB": "megabyte", "GB": "gigabyte", "GiB": "gigabyte", "TB": "terabyte", "MTok": "million tokens", "M": "million",
    "1 million": "million", "K": "thousand", "1 thousand": "thousand", "kWh": "kilowatt-hour",
}  # fmt: skip
_DATE_FIELDS = {"y": "year", "m": "month", "d": "day"}
_CHOICES = (
    "true/false|yes/no|on/off|pass/fail|success/failure|enable/disable|enabled/disabled|light/dark|dark/light|allow/deny"
    "|accept/reject|null/undefined|min/max|start/stop|show/hide|open/closed|y/n"
)
_WEEKDAYS = {day[:3]: day for day in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")}
_WEEKDAY = f"({'|'.join(_WEEKDAYS)})"
_MODIFIER = r"(?i:ctrl|control|cmd|command|alt|opt|option|shift|meta|super|win)"


def _any_of(table: dict[str, str]) -> str:
    return "|".join(map(re.escape, sorted(table, key=len, reverse=True)))


def _shorthand(match: Match) -> str:
    return match[0] if match[0] == "VS" else _SHORTHAND[match[0].lower()]


def _chord(match: Match) -> str:
    keys = re.findall(r"\w+|[^\s+-]", match[0])
    return " ".join(_KEYS.get(key.lower(), spell(key) if len(key) == 1 else key) for key in keys)


def _date_format(match: Match) -> str:
    return " ".join(_DATE_FIELDS[letter] for letter in re.findall(r"([ymd])\1+", match[0].lower())) + " "


def _complexity(match: Match) -> str:
    inside = re.sub(r"(?<=\w)\(|\)", " ", match[1]).replace("!", " factorial").replace("·", " times ")
    return "O of " + re.sub(r"\bn?logn\b", lambda found: found[0].replace("log", " log "), inside)


def _bound(match: Match) -> str:
    """Python >=3.11 is a version; count >= 3 is a comparison."""
    sign, number = match[1], match[2]
    is_name = re.search(r"(?:[A-Z][a-z.]+|node|npm|python|version) ?$", before(match)) and not re.search(
        r"(?i)\b(?:if|when|while|coverage|count|size|length)\b", before(match, 20)
    )
    if ("." in number and not match[0].startswith(f" {sign} ")) or number.count(".") > 1 or is_name:
        return f" {number} or {'later' if sign in ('>=', '≥') else 'earlier'}"
    return match[0]


def _short_flag(match: Match) -> str:
    letters, number = match.groups()
    if letters == "Wall":
        return "dash W all"
    is_word = letters in ("race", "name", "type", "exec", "run", "tags", "path", "jar", "std")
    return f"dash {letters if is_word else spell(letters)} {number}".rstrip()


def _greater(match: Match) -> str:
    if re.match(rf"[\w-]+\.(?:{EXTENSIONS})\b", after(match)):
        return " to "
    is_menu = re.search(r"\b[A-Z][a-z]+$", before(match)) and re.match(r"[A-Z][a-z]", after(match))
    return ", " if is_menu else match[0]


def _generic(match: Match) -> str:
    return f"{match[1]} of {match[2].replace(',', ' and')}"


# These look at digits as they were written, so they run before the quantities.
say_shorthand = Rewrite(
    (rf"(?i)(?<![\w./])(?:{_any_of(_SHORTHAND)})(?![\w/]|(?<=m..\.)(?! (?-i:[a-z\d])))", _shorthand),
    (r"\betc\.(?= [a-z]|[,;)])|(?<!/)\betc\b(?!/)", "et cetera"),
    (rf"\b{_WEEKDAY}[-–]{_WEEKDAY}\b", lambda m: f"{_WEEKDAYS[m[1]]} to {_WEEKDAYS[m[2]]}"),
    (r"(?i)\b(?:yyyy[-/.]?mm[-/.]?dd|(?:dd[-/.]mm|mm[-/.]dd)[-/.]y{2,4})(?![a-su-z])", _date_format),
    (r"(?<=\w)\((e?s)\)(?<!\blen\(s\))", r"\1"),
    (rf"(?:\b{_MODIFIER}(?: ?\+ ?|-(?=\w\b|{_MODIFIER}))|[⌘⌥⇧⌃]\+?){{1,4}}(?:\w+|[/,.])?", _chord),
    (r"(?<![^\s(])\^([A-Za-z])\b", lambda m: f"control {spell(m[1])}"),
    (r"\b[OΘ]\(((?:[^()]|\([^()]{1,20}\)){1,40}+)\)", _complexity),
    (r"\^([23])\b(?!\.\d)(?<=[\w)]..)", lambda m: " squared" if m[1] == "2" else " cubed"),
    (r" ?(>=|<=|≥|≤) ?v?(\d+(?:\.\d+){0,3})(?![\w%]|\.\d| (?:ms|[KMG]B|seconds))", _bound),
    (r"(?<![\w)] )(?<![\w)])[<>]=?(?=\$?\d)|(?<= )[<>]=?(?=\$?\d)", lambda m: _LIMITS[m[0]]),
    (r"\b2>&1", ""),
    (r"\b(us|eu|ap|ca|sa)-(?=(?:east|west|north|south|central)(?:east|west)?-?\d)", lambda m: f"{spell(m[1])} "),
    # A variable, not the article
    (r"(?<![\w'./-])a(?= [-+*/×%<>=!&|?]{1,3} (?:[a-z]\b|\d)|[,)]|\.[a-z]{2}|[.?]?$)", "A"),
    (r"(?<![\w-])--(?=[A-Za-z])", ""),
    (r"(?<![\w)%-])-([A-Za-z]{1,4})(\d{0,3})\b(?![-'])", _short_flag),
    (r"(?<=\w)==(?=\d+\.\d)", " version "),
)  # fmt: skip

say_symbols = Rewrite(
    (r"(?<=\w)\[\]", " array"),
    (r"\[\](?=[A-Za-z])", " slice of "),
    (r"%(\w{2,40})%|&(?=mut |self\b)", r" \1 "),
    (r"&str\b", " string slice"),
    (r"\b(\w{1,60}+)<([\w ,.|]{1,80}+)>", _generic),
    (r"\b(\w{1,60}+)<([\w ,.|]{1,80}+)>", _generic),  # Once more for a nested type
    (r"\b([Ll]ist|[Dd]ict|[Ss]et|[Tt]uple)\[([\w ,.|]{1,80}+)\]", _generic),
    (rf"(?<=\w)/({_any_of(_PERIODS)})\b(?![/.]\w)", lambda m: f" per {_PERIODS[m[1]]}"),
    (rf"(\d (?:dollar|cent|euro|pound)s?)/({_any_of(_PRICED_BY)})\b", lambda m: f"{m[1]} per {_PRICED_BY[m[2]]}"),
    (r"\b(\d[\d.,]{0,20}+ [a-z]{1,20}+)/(?=[a-z]+\b(?<!s)(?<!ed))", r"\1 per "),
    (rf"(?i)\b(?:{_CHOICES})\b", lambda m: m[0].replace("/", " or ")),
    (r"(?<=\d) / (?=\d)", " of "),
    (r" / ", ", "),
    (r"(?<![\w/])/(?=[a-z][\w-]{0,40}+ command)", "slash "),
    (r"(?<![\w)])@(?=[\w-]+/)|(?<=/):|(?<=\w)[?!](?=\.\w)|\(\)", ""),
    (r"(?<![\w!?)\"'])!(?=[A-Za-z(])", lambda m: "" if after(m).startswith("important") else "not "),
    (r"(?<=\w)\?(?=\w+=)", " with "),
    (r" >>? ", _greater),
    (r"(?<=\w) % (?=\w)", " modulo "),
    (r" \|>? (?=(?:grep|head|tail|jq|wc|sort|xargs|tee|sh|bash|less|awk|sed|cat)\b)", " pipe "),
    (r" ?\| ?(?=(?:null|None|undefined|string|number|str|int)\b)", " or "),
    (r"(?<=\b\w) - (?=\w\b)", " minus "),
    (r"(?<=\w)--(?!\w)", " minus minus"),
    (r"(?<![\w ])~(?=\w)|(?<= )~(?=\d)", "about "),
    (r"={4,}|\+{3,}|[<>]{3,}|@@|\^(?!\w)|(?<![\w)])(?<![\w)] )\^", " "),
    (_any_of(_OPERATORS), lambda m: f" {_OPERATORS[m[0]]} "),
    (r"\| ?| [-–—]{1,2} |[—–·]|(?<=\w)--(?=\w)", ", "),
    (r"::|(?<=\w):(?=\w)|(?<=\w)\((?=\S)", " "),
    (r"\.{2,}(?=\w)", " "),
    (r"(?<=\))\.(?=\w)", " dot "),
)  # fmt: skip
