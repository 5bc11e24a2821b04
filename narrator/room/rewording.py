"""Takes paths, hosts and e-mail addresses out of what a room hears."""

import ipaddress
import re
from collections.abc import Iterable

from narrator.text.references import EXTENSIONS
from narrator.text.rewrite import Match, Rewrite, after, before

ADDRESS, LINK, PATH, HOST = "an address", "a link", "a path", "a server"

_FILE = re.compile(rf"(?i).*\.(?:{EXTENSIONS})|(?:Docker|Make|Gem|Proc|Just)file")
_FOLDER = re.compile(
    r"src|lib|apps?|packages|pkg|cmd|internal|crates|tests?|docs|scripts|components|dist|node_modules|vendor"
)
# Words that slashes join without making a path: GET/PUT/POST, added/changed/removed.
_CHOICE = re.compile(
    r"[A-Z\d]+|[a-z]+(?:ed|ing)|add|remove|create|read|write|update|delete|edit|list|get|set|start|stop|restart"
    "|yes|no|on|off|pass|fail|skip|low|medium|high|light|dark|auto"
)
_DOMAIN = re.compile(
    "com|org|net|edu|gov|mil|int|info|biz|app|dev|cloud|xyz|tech|site|online|store|shop|live|link|tools|page|network"
    "|systems|services|company|internal|local|localhost|localdomain|lan|corp|home|intranet|intra|private|svc|cluster"
    "|consul|arpa|onion|example|invalid|test|prod|staging|[a-z]{2}"
)
# Dotted names that are code or products, however much they look like hosts.
_NOT_A_HOST = re.compile(
    r"(?i)(?:self|this|console|log|logger|logging|process|window|document|os|np|pd|req|res|ctx|props|meta|import)\..*"
    r"|.*\.(?:id|ok|on|fn|db|ui)|(?:asp|ado|vb)\.net|socket\.io|e\.g|i\.e"
)
_FILE_ENDING_DOMAINS = ("sh", "rs", "md", "cc", "tf", "py")
_MACHINE_WORD = re.compile(
    r"(?i)(?:^|-)(?:prod|staging|stage|db|web|srv|server|host|node|worker|vm|box|ip|ec2)(?:-|\d)"
)
_PORT = r"(?::\d{2,5}\b)"
_REST = r"(?:[/?][^\s<>()\"'“”]*(?<![.,;:!?]))?"
_FILLER = r"(?i:\b(?:the|an?) )?"  # "the /srv/data folder" must not become "the a path folder"


def _stand_in(words: str, match: Match) -> str:
    opens_sentence = re.search(r"(?:^|[.!?] )$", before(match, 2))
    return words[0].upper() + words[1:] if opens_sentence else words


def _account(match: Match) -> str:
    is_version = re.fullmatch(r"v?\d+(?:\.[\dx]+){0,2}(?:-[\w.]+)?|latest|next|beta|canary|main|master", match["host"])
    return match[0] if is_version or re.fullmatch(r"\dx\.\w+", match["host"]) else _stand_in(ADDRESS, match)


def _ip(match: Match) -> str:
    try:
        ipaddress.ip_address(match["ip"])
    except ValueError:
        return match[0]
    is_name = not re.search(r"\d", match["ip"])  # As in Face::add
    return match[0] if is_name or before(match).lower().endswith("version ") else _stand_in(HOST, match)


def _dotted(match: Match) -> str:
    name, labels = match["name"], match["name"].lower().split(".")
    if _NOT_A_HOST.fullmatch(name) or after(match, 1) == "(" or not labels[-1][0].isalpha():
        return match[0]
    if _FILE.fullmatch(name):
        is_host = labels[-1] in _FILE_ENDING_DOMAINS and labels[0] in ("www", "api") and len(labels) > 2
    else:
        is_host = bool(match["port"] or _DOMAIN.fullmatch(labels[-1]) or _MACHINE_WORD.search(labels[0]))
    return _stand_in(HOST, match) if is_host else match[0]


def _bare(match: Match) -> str:
    name = match["name"]
    is_numbered = re.search(r"\d", name) and "-" in name and _MACHINE_WORD.search(name)
    return _stand_in(HOST, match) if name.lower() == "localhost" or match["port"] or is_numbered else match[0]


def _path(match: Match) -> str:
    path = match["path"]
    parts = [part for part in re.split(r"[/\\]", path) if part.strip(".~")]
    if not parts or not any(character.isalpha() for character in path):
        return match[0]
    article = match[0].removesuffix(path)
    if _FILE.fullmatch(parts[-1].partition(":")[0]):
        return article + parts[-1]  # A file's own name tells what was worked on, and not where
    if len(parts) == 1 and path[0] not in "~\\":  # A slash command, or one folder's name
        return match[0] if path[-1] != "/" else article + parts[0]
    is_rooted = re.match(r"[/\\~.$%]|[A-Za-z]:|[\w.-]+:[/~]", path)
    is_choice = len(parts) == 2 or 2 * sum(bool(_CHOICE.fullmatch(part)) for part in parts) > len(parts)
    is_path = is_rooted or "\\" in path or path[-1] == "/" or _FOLDER.fullmatch(parts[0]) or not is_choice
    return _stand_in(PATH, match) if is_path else match[0]


_reword = Rewrite(
    (rf"{_FILLER}\b[A-Za-z][A-Za-z\d+]{{1,15}}://[^\s<>\"'“”]*(?<![.,;:!?)])", lambda match: _stand_in(LINK, match)),
    (rf"{_FILLER}(?<![\w.+'-])\w[\w.+'-]*+@(?P<host>[\w-]++(?:\.[\w-]++)*+)(?::[\w~/.-]*[\w/])?", _account),
    (rf"{_FILLER}(?<![\w.])(?P<ip>\d{{1,3}}(?:\.\d{{1,3}}){{3}})(?!\w|\.\d){_PORT}?{_REST}", _ip),
    (rf"{_FILLER}(?<![\w:])\[?(?P<ip>(?:[\da-fA-F]{{0,4}}:){{2,7}}[\da-fA-F]{{1,4}})(?!\w)(?:\]{_PORT}?)?", _ip),
    (rf"{_FILLER}(?<![\w./\\-])(?:\*\.)?(?P<name>[\w-]++(?:\.[\w-]++)++)(?P<port>{_PORT})?{_REST}", _dotted),
    (
        rf"{_FILLER}(?<![\w./\\-])(?P<name>[A-Za-z][\w-]*+)(?!\.\w)(?P<port>:(?:\d{{4,5}}|80|443)\b)?{_REST}",
        _bare,
    ),
    (
        rf"{_FILLER}(?<![\w.~@$%:+/\\<-])(?P<path>(?=[\w.~@$%:+-]*+[/\\])[\w.~@$%:+\[\]{{}}/\\-]+(?<![.:]))",
        _path,
    ),
)


def reword(text: str, machines: Iterable[str] = ()) -> str:
    """`machines` are names known to be hosts, though nothing in their shape may say so."""
    text = _reword(text)
    for machine in filter(None, machines):
        name = re.escape(machine.partition(".")[0])
        # A machine called "build" or "test" must not take that word out of every sentence.
        lead = r"(?:(?<=\bon )|(?<=\bat )|(?<=\bfrom )|(?<=\bhost ))" if name.isalpha() else r"(?<![\w-])"
        text = re.sub(rf"(?i){lead}{name}(?![\w-]|\.\w)", lambda match: _stand_in(HOST, match), text)
    return text
