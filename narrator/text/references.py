"""Shortens what is meant to be clicked or copied: links, paths and hashes."""

import re

from narrator.text.rewrite import Match, Rewrite, after, before

EXTENSIONS = (
    "py|pyi|ipynb|[cm]?[jt]sx?|vue|svelte|astro|go|mod|sum|rs|rb|erb|php|java|kts?|scala|swift|cs|csproj|[ch](?:pp)?|cc|exs?"
    "|lua|dart|zig|sh|bash|zsh|ps1|bat|sql|prisma|proto|graphql|tf|html?|s?css|mdx?|rst|txt|json[cl5]?|ya?ml|toml|ini|cfg"
    "|conf|env|lock|log|xml|plist|gradle|[ct]sv|png|jpe?g|gif|svg|webp|pdf|zip|gz|wasm|pem|db|service|snap"
    "|hs|clj[sc]?|edn|mli?|erl|elm|fsx?|jl|nim|sol|cu|mm|groovy|cmake|tex|hcl|nix|vim|ejs|hbs|twig|razor|xaml|gd"
)
_FOLDERS = re.compile(
    r"src|lib|apps?|packages|pkg|cmd|internal|crates|tests?|docs|scripts|components|dist|node_modules|vendor|\.\w+"
)
_ROOTS = re.compile(r"Users|home|root|usr|etc|var|tmp|opt|mnt|srv|bin|private|Library|Applications|workspaces?|app|src")
_FILE = re.compile(r"[^:]*\.[A-Za-z][A-Za-z0-9]{0,7}(?::[\d,–-]+)*|(?:Docker|Make|Gem|Proc|Just)file(?::\d+)?")
_PRODUCT = re.compile(r"(?:Node|Next|Nuxt|Vue|React|Three|Express|Nest)\.js|ASP\.NET|\.NET")
_NOT_A_PATH = re.compile(r"~?[$.]?\d[\d.,]*+[A-Za-z]{0,3}/(?!.*\.[a-z])|[Ww]/$")  # A price, a rate, or "with"
_CODE_HOSTS = ("github.com", "gitlab.com", "bitbucket.org", "golang.org")
_NUMBERED = {"pull": "PR", "pulls": "PR", "pull-requests": "PR", "issues": "issue", "merge_requests": "merge request"}
HASH = r"(?!ed25519\b|\d+e\d+\b|[a-f]+\d{1,3}\b(?<![\da-f]{9}))(?=[a-f]*+\d)(?=\d*+[a-f])[\da-f]{7,128}+"
UUID = r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}"
_NAMED_BY = re.compile(
    r"(?i)\b(?:hash|sha\d*|id|uuid|digest|checksum|revision|container|image|build|run|job|request|session|trace|user"
    r"|checkpoint|head|main|master|migration|order|record|pod|task|checkout|revert|show|cherry-pick):? ?$"
)
_DESCRIBES_COMMIT = re.compile(
    r"(?i)\b(?:git|latest|last|new|first|second|merge|previous|one|empty|initial|root|parent|base|local|remote|signed"
    r"|final|single|separate|fixup|wip|(?:the|an?|my|your) (?!fix |bug )[a-z-]+(?:ed|y|al|up|er|est)) $"
)


def _link(match: Match) -> str:
    address = match[1].rstrip(".,;:!?")
    authority, _, path = re.split(r"[?#]", address)[0].partition("/")
    host = authority.rpartition("@")[2].removeprefix("www.")
    numbered = re.search(rf"/({'|'.join(_NUMBERED)})/(\d+)", path)
    if match[0].startswith("file:"):
        name = f"/{path}"
    elif match[0].startswith(("chrome:", "edge:")):  # A page of the browser itself
        name = f"{match[0].partition(':')[0]} {host}"
    elif numbered:
        kind = _NUMBERED[numbered[1]]
        name = (
            f"#{numbered[2]}"
            if re.search(rf"(?i)\b{kind}(?: [\w ]{{1,12}}:)? $", before(match))
            else f"{kind} #{numbered[2]}"
        )
    elif host in _CODE_HOSTS and re.fullmatch(r"[\w.-]+/[\w.-]+/?", path):
        name = path.rstrip("/").removesuffix(".git")
    else:
        name = host
    return name + match[1][len(address) :]


def _path(match: Match) -> str:
    path = match[0].rstrip(".,:")
    parts = [part for part in re.split(r"[/\\]", path) if part.strip(".~")]
    if not parts or _NOT_A_PATH.match(path) or any(map(_PRODUCT.fullmatch, parts)):
        return match[0]
    if path.startswith("@") and not _FILE.fullmatch(parts[-1]):  # A package with its scope
        return match[0]
    if len(parts) > 1 and all(re.fullmatch(rf"[\w.-]*\.(?:{EXTENSIONS})", part) for part in parts):
        name = " and ".join(parts)
    elif re.fullmatch(r"[a-z\d.-]+\.(?:com|org|net|io|dev|ai|app)|localhost(?::\d+)?", parts[0]) and path[0].isalnum():
        is_package = parts[0] in _CODE_HOSTS and 2 < len(parts) < 5 and not _FILE.fullmatch(parts[-1])
        name = "/".join(parts[1:]) if is_package else parts[0]
    elif parts[0] == "refs":
        name = path.rstrip("/")
    elif _FILE.fullmatch(parts[-1]) or _is_folder(path, parts):
        name = parts[-1]
    else:
        name = path  # A route, a branch, a ratio or a choice, as in and/or
    return name + match[0][len(path) :]


def _is_folder(path: str, parts: list[str]) -> bool:
    if path[0] == "/":
        return bool(_ROOTS.fullmatch(parts[0]))
    return path[0] in ".~$" or path[-1] == "/" or "\\" in path or bool(_FOLDERS.fullmatch(parts[0]))


def _commit(match: Match) -> str:
    determiner, noun = match[1], match[2]
    if determiner or _DESCRIBES_COMMIT.search(before(match)):
        return f"{determiner or ''}{noun}"
    if noun.endswith("s"):
        return f"{'Some' if noun[0] == 'C' else 'some'} commits"
    return "A commit" if noun[0] == "C" else "a commit"


def _hash(match: Match) -> str:
    is_label = not before(match).strip() and re.match(r" ?[:—–-] ", after(match))
    if is_label or _NAMED_BY.search(before(match)):
        return ""
    name = "an ID" if "-" in match[0] else "a commit" if len(match[0]) <= 12 or len(match[0]) == 40 else "a hash"
    name = "some commits" if ".." in match[0] else name
    return name if before(match).strip() else name[0].upper() + name[1:]


def _hashes(match: Match) -> str:
    kind = "commits" if re.search(r"(?i)\b(?:push|commit|merg)", before(match, 60)) else "hashes"
    return f"some {kind}" if before(match).strip() else f"Some {kind}"


_HASHES = rf"(?:{HASH}|\d{{7,8}})(?:(?:, and |, | and |\.\.\.?){HASH}){{0,20}}\b"
_shorten_places = Rewrite(
    (r"\b[a-z][a-z\d+]{1,15}://((?:[^\s<>()\"'“”]|\(\w*\))+)", _link),
    (r"\bgit@([\w.-]+):[\w./-]+(?<!\.)", r"\1"),
    (r"#L(\d+)(?:C\d+)?(?:(-)L?(\d+)(?:C\d+)?)?", r":\1\2\3"),
    (r"(?<![\w.~@$:+\[\]/\\-])(?=[\w.~@$:+\[\]-]*+[/\\])(?:[\w.~@$:+\[\]/\\-]|(?<=/)\(\w+\)(?=/))++", _path),
)
_shorten_hashes = Rewrite(
    (rf" ?\((?:commit:? )?(?:{HASH}|{UUID})\)", ""),
    (rf"\b((?:[Tt]h(?:e|is|at)|[Aa]|[Mm]y|[Yy]our) )?([Cc]ommits?):? {_HASHES}", _commit),
    (
        rf"(?i:\b(committed|pushed|merged|landed)((?: it| this| them| everything| locally| to \w+)?))"
        rf"(?: as| in| at| with|:) {HASH}\b",
        r"\1\2",
    ),
    (rf"(?<=\bmain) at {HASH}\b|(?<=\bmaster) at {HASH}\b", ""),
    (rf"\b([Ii]nstance )?i-{HASH}\b", lambda match: match[1] or "an instance"),
    (rf"(?<=\w)[@:-]{HASH}\b(?!-)(?<![\da-f]-[\da-f]{{12}})", ""),
    (rf"(?<![\w#.-]){HASH}…?(?:(?:,? and |, ){HASH}…?){{1,20}}(?![\w-])", _hashes),
    (rf"(?<![\w#.-])(?:{UUID}|{HASH}(?:\.\.\.?{HASH})?)(?![\w-]|\.\w)", _hash),
)
_MAY_HOLD_HASH = re.compile(r"[\da-fA-F]{7}")
_COLUMN = re.compile(r"(\.[a-z]{1,8}:\d+):\d+")

_LINE_IN_BRACKETS = re.compile(r"(\.(?:cs|vb|fs|tsx?|cpp|xaml|razor))\((\d+), ?\d+\)")  # As MSBuild and tsc write it


def shorten(text: str) -> str:
    if "/" in text or "\\" in text or "#" in text:
        text = _shorten_places(text)
    if _MAY_HOLD_HASH.search(text):
        text = _shorten_hashes(text)
    return _COLUMN.sub(r"\1", _LINE_IN_BRACKETS.sub(r"\1:\2", text))
