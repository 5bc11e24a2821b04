"""Numbers in their notations, as a developer says them. Plain numbers are left to the engine."""

import re

from narrator.text.references import EXTENSIONS
from narrator.text.rewrite import Match, Rewrite, after, before

MAX_SPELLED_DIGITS = 12

_START = r"(?<![\w.])"
_NUMBER = r"\d{1,12}+(?:,\d{3})*+(?:\.\d++)?"
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_DECADES = ("tens", "twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties")
_BYTES = {"K": "kilo", "M": "mega", "G": "giga", "T": "tera", "P": "peta"}
_UNITS = {
    "ns": "nanosecond", "us": "microsecond", "µs": "microsecond", "μs": "microsecond", "ms": "millisecond",
    "s": "second", "sec": "second", "secs": "second", "m": "minute", "min": "minute", "mins": "minute",
    "h": "hour", "hr": "hour", "hrs": "hour", "d": "day", "w": "week", "wk": "week", "mo": "month", "y": "year",
    "yr": "year", "yrs": "year", "B": "byte", "px": "pixel", "pt": "point", "pp": "percentage point", "dB": "decibel",
    "mm": "millimeter", "cm": "centimeter", "km": "kilometer", "kg": "kilogram", "°C": "degree Celsius",
    "°F": "degree Fahrenheit", "°": "degree", "deg": "degree", "fps": "frame per second", "FPS": "frame per second",
    "rps": "request per second", "RPS": "request per second", "qps": "query per second", "QPS": "query per second",
    "LOC": "line of code", "loc": "line of code", "req": "request", "reqs": "request", "tok": "token", "msg": "message",
    "msgs": "message", "Hz": "hertz", "kHz": "kilohertz", "MHz": "megahertz", "GHz": "gigahertz",
    "mA": "milliamp", "mAh": "milliamp-hour", "mV": "millivolt", "mW": "milliwatt", "kW": "kilowatt",
    "µA": "microamp", "μA": "microamp", "uA": "microamp", "V": "volt", "kV": "kilovolt", "kΩ": "kilo-ohm", "Ω": "ohm",
    "µF": "microfarad", "nF": "nanofarad", "µm": "micrometer", "nm": "nanometer",
    **{
        written: f"{prefix}{unit}"
        for letter, prefix in _BYTES.items()
        for ending, unit in {"B": "byte", "b": "byte", "iB": "byte", "i": "byte", "bps": "bit per second"}.items()
        for written in (letter + ending, letter.lower() + ending)
    },
}  # fmt: skip
_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))
_SCALES = {"k": "thousand", "K": "thousand", "M": "million", "m": "million", "B": "billion", "bn": "billion"}
_AFTER_SCALE = r"(?<=\d )(?:thousand|[mb]illion)"
_CURRENCIES = {"$": "dollar", "€": "euro", "£": "pound", "₹": "rupee", "₱": "peso", "¥": "yen", "₩": "won"}
_CURRENCY = f"[{''.join(_CURRENCIES)}]"
_SAME_IN_PLURAL = ("hertz", "yen", "won")
_STATUS = "20[0-46]|30[1-478]|40[0-9]|41[0-8]|42[2-9]|431|451|50[0-4]"
_NEVER_COUNTED = "errors|responses|status|codes|pages|redirects|is|was|as|has|means|happens|occurs|comes|unless"
_COUNTED = rf" ?(?:%|percent|(?!(?:{_NEVER_COUNTED})\b)[a-z]+s\b)"
_MONTH = rf"({'|'.join(month[:3] for month in _MONTHS)})(?:t|uary|ruary|ch|il|e|y|ust|tember|ober|ember)?"
_DAY = r"([0-3]?\d)(?:st|nd|rd|th)?"
_HAS_VERSIONS = (
    r"API|SDK|TLS|Python|Node(?:\.js)?|Java|JDK|Go|Ruby|PHP|React|Ubuntu|iOS|macOS|Android|Windows|[Vv]ersions?"
)
_FRACTIONS = {"1/2": "half", "1/3": "a third", "2/3": "two thirds", "1/4": "a quarter", "3/4": "three quarters"}


def _counted(number: str, noun: str) -> str:
    head, space, rest = noun.partition(" ")
    if number != "1" and not head.endswith(_SAME_IN_PLURAL):
        head = "queries" if head == "query" else head + "s"
    return f"{number} {head}{space}{rest}"


def _digits(number: str) -> str:
    return " ".join(number)


def _pair(two_digits: str) -> str:
    return f"oh {two_digits[1]}" if two_digits[0] == "0" else two_digits


def _in_pairs(number: str) -> str:
    """The way that ports, status codes and years are said: 80 80, 4 oh 4, 20 26."""
    if len(number) < 3 or number.endswith("00") or number[1:3] == "00":
        return number
    return _digits(number) if len(number) > 4 or number == "443" else f"{number[:-2]} {_pair(number[-2:])}"


def _day(month: str, day: str) -> str:
    number = int(day)
    ending = "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{month} {number}{ending}"


def _date(year: str, month: str, day: str) -> str:
    if int(month) > 12:
        month, day = day, month
    return f"{_day(_MONTHS[(int(month) - 1) % 12], day)}, {_in_pairs(year)}"


def _month(start: str) -> str:
    return next(month for month in _MONTHS if month.startswith(start))


def _time(match: Match) -> str:
    hour, minute, second, half = match.groups()
    if second and int(hour) == 0:
        return f"{_counted(str(int(minute)), 'minute')} {_counted(str(int(second)), 'second')}"
    if (int(hour), minute, half) == (0, "00", None):
        return "midnight"
    on_the_hour = "" if half else " o'clock" if int(hour) <= 12 else " hundred"
    clock = f"{int(hour)}{on_the_hour}" if minute in (None, "00") else f"{int(hour)} {_pair(minute)}"
    return f"{clock} {half.upper()}.M" if half else clock


def _address(match: Match) -> str:
    parts = (_digits(part) if len(part) == 3 else part for part in match[1].split("."))
    return " dot ".join(parts) + (f" slash {match[2]}" if match[2] else "")


def _version(number: str) -> str:
    return " point ".join(_pair(part) if len(part) == 2 else part.upper() for part in number.split("."))


def _two_part_version(match: Match) -> str:
    """3.11 is "three point eleven" as a version, and "three point one one" as a measure."""
    context = before(match, 80)
    if re.search(r"(?i)\b(?:version|upgrad|downgrad|bump|pin|releas|python|ubuntu)", context):
        return _version(match[0])
    is_measure = re.search(r"(?i)score|ratio|average|mean|loss|factor|rate|value|\bpi\b", context) or re.match(
        _COUNTED, after(match)
    )
    return match[0] if match[0].startswith("0.") or is_measure else _version(match[0])


def _money(match: Match) -> str:
    currency, amount, upper, scale = _CURRENCIES[match[1]], match[2], match[3], match[4]
    whole, _, cents = amount.partition(".")
    if upper or scale:
        scale = scale and _SCALES.get(scale, scale.strip())
        return _counted(" ".join(filter(None, (amount, upper and f"to {upper}", scale))), currency)
    if len(cents) != 2 or match[1] not in "$€£":
        return _counted(amount, currency)
    small = _counted(str(int(cents)), "cent") if currency != "pound" else f"{int(cents)} pence"
    if cents == "00":
        return _counted(whole, currency)
    return small if whole == "0" else f"{_counted(whole, currency)} and {small}"


def _measure(match: Match) -> str:
    number, gap, unit = match.groups()
    if (gap and unit in ("us", "m", "d", "w", "y", "mo", "pt")) or (unit == "min" and after(match).startswith(" and")):
        return match[0]
    if unit == "B" and not gap and re.match(r" (?:param|model|token|row|user|record)", after(match)):
        return f"{number} billion"
    if unit == "m" and re.search(r"(?i)\bcpu", before(match) + after(match)):
        return f"{number} millicores"
    # Before its noun a measure is singular: a 30 second timeout.
    is_adjective = re.search(r"(?i)\b(?:an?|the|its|your|our) $", before(match)) and re.match(r" [a-z]", after(match))
    return f"{number} {_UNITS[unit]}" if is_adjective or gap == "-" else _counted(number, _UNITS[unit])


def _status(match: Match) -> str:
    code, plural = match[1], match[2]
    context = before(match, 60)
    if plural and re.search(r"(?i)\b(?:t(?:akes?|ook)|after|in|to|timeout|every|for|from|about|ttl)\b.{0,6}$", context):
        return match[0]
    if plural:
        return f"{_in_pairs(code)} {'errors' if code >= '400' else 'responses'}"
    is_count = re.match(_COUNTED + r"| (?:of|out|passed|failed|passing)\b", after(match))
    return match[0] if is_count or re.search(r"(?i)\b(?:lines?|of|all) $", context) else _in_pairs(code)


def _ratio(match: Match) -> str:
    if match[0] in _FRACTIONS and after(match).startswith(" of "):
        return _FRACTIONS[match[0]]
    if match[0] == "24/7" or (match[0] == "50/50" and not re.match(r" (?:test|pass|check)", after(match))):
        return f"{match[1]} {match[2]}"
    if all(re.fullmatch(_STATUS, side) for side in match.groups()) and match[1] != match[2]:
        return f"{match[1]} or {match[2]}"
    part, whole = (float(side.replace(",", "")) for side in match.groups())
    return f"{match[1]} of {match[2]}" if part <= whole and not _may_be_day(match) else f"{match[1]} {match[2]}"


def _may_be_day(match: Match) -> bool:
    """As in "due 10/31", but not "on 3/8 shards"."""
    is_dated = re.search(r"(?i)\b(?:due|until|since|dated|on|by) $", before(match))
    return bool(is_dated and len(match[0]) < 6 and re.match(r"[.,;:!?)]|$| (?:at|and|but|so)\b", after(match)))


def _lines(match: Match) -> str:
    numbers = re.sub("[-–]", " to ", match[2]).replace(",", " and ")
    return f"{match[1]} {'line' if numbers.isdigit() else 'lines'} {numbers}"


def _hex(match: Match) -> str:
    return f"hex {'.'.join(match[1].upper())}".replace(".", " ") if len(match[1]) <= 8 else "a hex address"


def _long_number(match: Match) -> str:
    is_round = match[0].endswith("000") and len(match[0]) <= MAX_SPELLED_DIGITS
    if is_round or (len(match[0]) < 10 and re.match(_COUNTED, after(match))):
        return match[0]
    return _digits(match[0]) if len(match[0]) <= MAX_SPELLED_DIGITS else "a long number"


say_quantities = Rewrite(
    # Places
    (rf"(\.(?:{EXTENSIONS})|[a-z]file):(\d+(?:[-–,]\d+){{0,5}})", _lines),
    (r"\bL(\d{2,5})(?:[-–]L?(\d+))?\b", lambda m: f"lines {m[1]} to {m[2]}" if m[2] else f"line {m[1]}"),
    (r"(localhost|\.\d{1,3}|\.[a-z]{3}|\.io| ):(\d{2,5})\b", r"\1 port \2"),
    (r"(?<=[a-z]):(\d{4,5})\b", r" port \1"),
    (r"\b(\d{4,5}):(\d{2,5})\b", lambda m: f"{_in_pairs(m[1])} to {_in_pairs(m[2])}"),
    (
        r"(?i)\b(?:port +)?ports? (?:(?:is|to|from) )?\d{3,5}\b(?:(?:,| and| or| to| instead of) \d{3,5}\b){0,5}",
        lambda m: re.sub(r"\d+", lambda number: _in_pairs(number[0]), re.sub(r"(?i)port +port", "port", m[0])),
    ),
    (rf"{_START}(\d{{1,3}}(?:\.\d{{1,3}}){{3}})(?:/(\d\d?))?(?!\.?\d)", _address),
    # Dates and times
    (r"\b((?:19|20)\d\d)[-/]([01]\d)[-/]([0-3]\d)(T(?=\d)|\b)", lambda m: _date(m[1], m[2], m[3]) + (m[4] and " at ")),
    (r"\b([0-3]?\d)/([0-3]?\d)/((?:19|20)\d\d)\b", lambda m: _date(m[3], m[1], m[2])),
    (rf"\b{_MONTH}\.? {_DAY}\b", lambda m: _day(_month(m[1]), m[2])),
    (rf"{_START}{_DAY} {_MONTH}\b", lambda m: _day(_month(m[2]), m[1])),
    (rf"\b{_MONTH}\.? (20\d\d)\b", lambda m: f"{_month(m[1])} {_in_pairs(m[2])}"),
    (r"\b([QH][1-4] |FY ?|since |until |\d(?:st|nd|rd|th),? )(20[1-9]\d)\b", lambda m: m[1] + _in_pairs(m[2])),
    (r"(?<=:\d\d)[-–](?=\d\d?:\d\d)|(?<=[ap]m)[-–](?=\d)", " to "),
    (r"(?<=:\d\d)(?:\.\d+)?Z\b", " UTC"),
    (
        rf"{_START}([01]?\d|2[0-3])(?=:[0-5]\d\b|:[0-5]\d[ap]m| ?[apAP]\.?[mM]\b)(?::(\d\d)(?::(\d\d))?)?"
        r"(?: ?([apAP])(?:\.[mM]\.(?= [a-z])|\.?[mM]\b))?",
        _time,
    ),
    (rf"{_START}({_NUMBER}):(\d{{1,3}})\b", r"\1 to \2"),
    # Numbered things
    (r"#(?=\d*+[a-fA-F]|0)([\da-fA-F]{6}|[\da-fA-F]{3})\b", _hex),
    (r"\b0x([\da-fA-F]+)\b", _hex),
    (r"(?i)\b(PRs?|MR|issues?|requests?|tickets?|bug|number|step|item|build|run|option) ?[#!](?=\d)", r"\1 "),
    (r"#(?=\d)|\b[Nn]o\. (?=\d)", " number "),
    (r"\b(CVE)-(\d{4})-(\d+)", lambda m: f"{m[1]} {_in_pairs(m[2])}, {_in_pairs(m[3])}"),
    (r"\b(chmod|mode|permissions?(?: to| are| of)?) (0?[0-7]{3})\b", lambda m: f"{m[1]} {_digits(m[2])}"),
    (r"\b(ES|TS|E|W|F|CS|SC|RFC ?|ISO[ -]?|PEP[ -]?)(\d{3,4})\b", lambda m: f"{m[1].strip(' -')} {_in_pairs(m[2])}"),
    (r"HEAD[~^](\d+)", r"head minus \1"),
    (r"\b([1-5])xx\b", r"\1 hundred range"),
    # Money
    (rf"({_CURRENCY})({_NUMBER})(?:[-–]{_CURRENCY}?({_NUMBER}))?((?:[kKMmB]|bn| [mb]illion)\b)?", _money),
    # Versions
    (
        rf"\b((?:{_HAS_VERSIONS}|lines|ports) )([\d.]++(?:/\d[\d.]*+){{1,5}}+)(?! (?:\w+ )?(?:tests|checks|pass|fail))",
        lambda m: m[1] + m[2].replace("/", " and "),
    ),
    (r"(?<=\w)@(?=[\^~]?v?\d)|(?<=[a-z]):(?=v?\d)|(?<![\w)])\^(?=\d)|~=?(?=\d+\.\d+\.\d)", " "),
    (r"(?<!\w)(?:[Vv]ersion )?[vV](\d+(?:\.(?:\d+|x\b))+)", lambda m: f"version {_version(m[1])}"),
    (r"(?<![\d.])\d++(?:(?:\.\d++){2,}+(?:\.x\b)?|(?:\.\d++)?\.x\b)", lambda m: _version(m[0])),
    (r"(?<=\d)-?(alpha|beta|rc|dev)\.?(?=\d|\b)", lambda m: " release candidate " if m[1] == "rc" else f" {m[1]} "),
    # Arithmetic
    (rf"{_START}(\d+(?:\.\d+)?)e(-?)\+?0*(\d{{1,3}})\b", lambda m: f"{m[1]} times 10 to the {m[2] and 'minus '}{m[3]}"),
    (r"(?<=\d)_(?=\d{3}\b|\d{3}_)", ","),
    (rf"{_START}(\d{{4}})[x×](\d{{3,4}})\b", lambda m: f"{_in_pairs(m[1])} by {_in_pairs(m[2])}"),
    (rf"{_START}(360|480|720|1080|1440|2160)p\b", lambda m: f"{_in_pairs(m[1])} P"),
    (rf"{_START}({_NUMBER})[x×](?=\d)", r"\1 by "),
    (rf"{_START}({_NUMBER}) ?[x×](?!\w)", r"\1 times"),
    (r"(?i)(\b(?:about|around|roughly) )?(?<![\w-])[~≈] ?(?=[\d.])", lambda m: m[1] or "about "),
    (r"(?<=\d)/(?=[-−]\d)", ", "),
    (r"(?<![\w)%])[-−](?=\d)", "minus "),
    (rf"(?<![\w.-])({_NUMBER}(?:%|[a-zA-Z]{{1,3}})?)(?:-| ?– ?|\.\.=?)(?=\d[\d.,]*+(?!-\d))", r"\1 to "),
    (r"(?<![\w.)\]])\.(?=\d)", "0."),
    (rf"(?<![\w./])({_NUMBER})/({_NUMBER})(?![\w/])", _ratio),
    (rf"{_START}({_STATUS})(s?)(?![\w%]|[.,]\d| ?(?:{_UNIT})\b)", _status),
    # Units
    (r"(?<=\d[dhms])(?=\d+(?:\.\d+)?(?:[hms]|ms)(?:\b|\d))", " "),
    (r"\b(19|20)([1-9])0s\b", lambda m: f"{m[1]} {_DECADES[int(m[2]) - 1]}"),
    (rf"{_START}(?![48]K\b)({_NUMBER})(k|K|M|bn)\b", lambda m: f"{m[1]} {_SCALES[m[2]]}"),
    (rf"{_START}(?![23]d\b(?! ago))({_NUMBER}|{_AFTER_SCALE})([ -]?)({_UNIT})(?![\w'’])", _measure),
    (r"(?<![\w.])\d{1,3}\.\d\d(?![\w%]|\.\d| (?:percent|times|thousand|million))", _two_part_version),
    (r"(?<=\d) ?%", " percent"),
    (r"(?<=\b(?:[Ii]n|of|by) )20[1-9]\d\b(?! [a-z]+s\b)", lambda m: _in_pairs(m[0])),
    (r"(?<![\d.,])\d{7,}+", _long_number),
    (r"(?<=\d\.\d{4})\d+", ""),
)  # fmt: skip
