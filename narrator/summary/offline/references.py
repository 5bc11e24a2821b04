"""Rewrites what a message points at, such as commands and commits, the way that it is named in conversation."""

import re
from collections import Counter

from narrator.text.rewrite import Rewrite

_COMMAND = re.compile(r"(?:[$!] )?(?:env )?(?:[A-Z_]+=\S* )*([a-z][\w.-]*(?: [a-z][\w:-]*(?= |$)){0,2})((?: \S+)*)")
_RUN_THIS = re.compile(
    r"(.*\b(?:(?:re-?)?run|(?:by|try|recommend|suggest|after|before) running|try|use|using|execute|type|via|with"
    r"|(?:output|results?) (?:of|from)))"
    r"(?: the following\b[\w ]*)?():$"
    r"|(.*\b(?:(?:re-?)?run|(?:by|try) running|try|execute|type))"
    r"(?: this(?: command)?|(?<=running)(?= (?:in|from) ))"
    r"((?:,? (?:in|from|on|to|yourself|first|now|again|once|and|then)\b.*)?):$",
    re.I,
)
_REPLACES = re.compile(r"(?i)\b(?:replac|swap)\w* .*\bwith\W*$")  # What follows is text for a file
_CHECK_WITH_STATUS = re.compile(
    r"(`[^`]+`) \*?\(((?:fail|pass|timed out|not run|blocked)(?:[^()]|\([^()]*\))*)\)(?:\.?\*)?(?=\.?$)"
)
_POINTS_BELOW = re.compile(
    r"(?i)\b(do|add|paste|put|use|apply|set|submit|enter|run|type|try) (?:this|these|the following)"
    r"(?=\W*$| — | (?:in|into|to|on|at|from|now|first|once|again)\b)"
)
_NAMES_BELOW = re.compile(
    r"(?i)\b(?:this|these|the following) ((?:[\w-]+ ){0,2}(?:commands?|steps?|script|query|lines?|snippet))\b"
)
_COUNTS_BELOW = re.compile(r"\b((?:do|need) (?:one|two|three|four|a few) (?:\w+ ){0,2}(?:things?|steps?))(?=\.$)")
_ON_THE_PAGE = re.compile(
    r"\b(the (?:\S+ ){0,2}(?:commands?|steps?|lines?|code|text|plan|content|list|options?|table"
    r"|errors?|output|panic|trace|message|log)) (?:above|below)\b(?! (?:the|an?|\d))"
)
_ASKS = re.compile(r"(?i)(?:can|could|would) you ")
_MENU_PATH = re.compile(
    r"(?i:\b(?:go to|open|under|in|click|use|choose|select|navigate to)) [^→,;]{1,70} → \W{0,2}[A-Z].{0,200}"
    r"|(?<=[a-zA-Z*`)]) → [*`]{0,2}[A-Za-z][^→.;]{0,60} → \W{0,2}[A-Za-z].{0,200}"
)
_ARROW_BEFORE_CLAUSE = re.compile(r" → (?=(?:I|we|you|it|[a-z]+s (?:at|to|the|an?|in))\b)")
_ARROW_AFTER_COMMAND = re.compile(r"(`[a-z][\w.-]* [^`]*`) → (?=\**(?:\d+ [a-z]|all |no |pass|fail|clean|green|ok\b))")
_TYPED_ARROW = re.compile(r"(`[^`]*`)| -> ")
_CITED_FILE = re.compile(r':codex-file-citation\{[^{}]{0,200}?path="([^"]{1,300})"[^{}]{0,300}\}')
_RESULTS = re.compile(r"(?!.*\b(?:before|without|old|was))(?:\w+ ){0,3}(?:results?|output|summary)\W*:\W*$", re.I)
_FAILURES = re.compile(r"\b[1-9]\d* (?:tests? )?fail(?:ed|ing)\b")
_HASH = r"(?:\*\*`?[0-9a-f]{7,40}`?\*\*|`[0-9a-f]{7,40}`|\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,12}\b(?![`-]))"
_MAY_NAME_COMMIT = re.compile(r"[0-9a-f]{7}|, commit:$")
_LINKED_HASH = re.compile(rf"\[({_HASH})\]\([^()]*\)")
_HASH_BEFORE_TITLE = re.compile(r"`[0-9a-f]{7,40}` (?=[\"“])")
_HASH_AS_SUBJECT = re.compile(rf"(?<=[a-z]: ){_HASH}(?= (?:is|was) (?:now )?(?:on|pushed|merged|live)\b)")
_COMMITTED_AS = re.compile(
    rf" as (?:commit )?{_HASH}( (?:with (?:the )?message:? )?(?=[`*\"]))?|( as (?=`[0-9a-f]{{7,12}} \w))"
)
_COMMIT_NAMED = re.compile(
    r"(?<! in)(?<! as)(?<! at)(?<! to)(?<! of)(?<! on)(?<! with)(?<! from)(?<! has)(?<!shows)(?<!running)"
    rf"( commit|^Commit) {_HASH}(?!\*)"
)
_COMMIT_AS_STATUS = re.compile(rf"(?<= [—–-] )commit {_HASH}(?=\.|$)")
_NEEDLESS_HASH = re.compile(
    rf"(?:,| with) (?:merge )?commit \**{_HASH}\**(?=[.,;:]|$)"
    rf"|(?:(?<=ommitted)|(?<=ommitted\*\*)|(?<=ubmission)|(?<=evision)) {_HASH}(?=[.,;:]|$| on | —)"
    rf"|(?:(?<=ommitted)|(?<=ushed)) {_HASH}(?=[.:]|$| to | and [a-z]+ed\b)| at {_HASH},(?= in sync| up to date)"
    rf"|, (?:(?:ending|now|currently) at )?\**{_HASH}\**(?=[.;]|$)|(?<= on GitHub) at {_HASH}"
    rf"|(?<=commit), {_HASH},|, commit(?=:$)"
)
_DESCRIBED_HASH = re.compile(rf"(\bthe (?:old |new |\w+ed )?|\w['’]s )(?<![Ii]t['’]s ){_HASH}(?! commit)")
_ONLY_HASH = re.compile(
    rf"(?:^|(?<=\. )(?:Commit|(?:Latest|New) commit): |(?<=\w): ){_HASH}(?:\.?$)"
    r"|(?<=`)(?=[a-f]*\d)[0-9a-f]{7,12} (?=[A-Za-z])"
)
_HASH_AS_NEWS = Rewrite(
    (rf"\b((?:remains|stays|still(?: points)?) (?:at|on) )(?:commit )?{_HASH}", r"\1the same commit"),
    (rf"(\bnow (?:points )?(?:at|to) |\(now )(?:commit )?{_HASH}(?=[.,;)]|$)", r"\1a new commit"),
    (rf"\b((?:commit|hash) is ){_HASH}, (?=titled|local|on |pushed|not )", r"\1"),
    (rf"\b((?:commit|hash) is ){_HASH}(?=[.;]|$)", r"\1named in my reply"),
)
_FOLDER = re.compile(r"(\b(?:no|an?|new|empty) `[\w./~-]{1,200}/`)(?=[.,;:]|$| (?:yet|in|at|for|with|and|to|here)\b)")
_PATH = re.compile(r"`(?:[\w./~-]{0,200}?/)??(?:([\w.-]{1,60})/)?([\w-]{1,60}\.[a-z]{1,5})`")
_LINK_TO_SAME = re.compile(r"(#(\d{1,9})\b[^:#]{0,60}?)(?::\**| [—–-]| at) <?https?://\S{1,200}/\2\b>?")
_LINK_HERE = re.compile(r"\bhere:(?= <?https?://)")
_OPTION = re.compile(
    r"(^|\b(?:do|up|with|via|using|than|implement|or|pick|prefer) )\(([1-5a-e])\)"
    r"(?=[?.,]|$| (?:is|so|or|if|and|plus|first|now)\b)"
)


def in_words(markdown: str) -> str:
    if not markdown:  # As most labels are
        return ""
    text = _without_hashes(markdown) if _MAY_NAME_COMMIT.search(markdown) else markdown
    text = _CHECK_WITH_STATUS.sub(r"\1 \2", text)
    text = _ON_THE_PAGE.sub(r"\1 in my reply", _FOLDER.sub(r"\1 folder", text))
    text = _TYPED_ARROW.sub(lambda match: match[1] or " → ", _CITED_FILE.sub(r"`\1`", text))
    if "→" in text:
        text = _MENU_PATH.sub(_as_steps, text.replace(" → then ", ", then "))
        text = _ARROW_AFTER_COMMAND.sub(r"\1: ", _ARROW_BEFORE_CLAUSE.sub(": ", text))
    text = _LINK_HERE.sub("at", _LINK_TO_SAME.sub(r"\1", text))
    return _OPTION.sub(r"\1option \2", re.sub(r"`([^`]*)`", _briefly, _told_apart(text)))


def _without_hashes(markdown: str) -> str:
    text = _HASH_BEFORE_TITLE.sub("", _LINKED_HASH.sub(r"\1", markdown))
    text = _NEEDLESS_HASH.sub("", _HASH_AS_SUBJECT.sub("the commit", text))
    text = _HASH_AS_NEWS(text)
    text = _COMMITTED_AS.sub(lambda match: ": " if match.lastindex else "", text)
    text = _COMMIT_NAMED.sub(r"\1", _COMMIT_AS_STATUS.sub("committed", text))
    return _ONLY_HASH.sub("", _DESCRIBED_HASH.sub(r"\1commit", text))


def with_code(lead_in: str, code: str) -> str | None:
    """Finishes "Please run:" with the command in the block below it, and "Test results:" with any failures."""
    if _RESULTS.match(lead_in) and (failures := _FAILURES.search(code[-300:])):
        return f"{lead_in} {failures[0]}."
    lines = (line.strip(" \\") for line in code.split("\n", 10))
    first_line = next((line for line in lines if line and not line.startswith(("#", "cd ", "export "))), "")
    if not (frame := _RUN_THIS.fullmatch(lead_in.replace("**", ""))) or _REPLACES.search(lead_in):
        return None
    before, after = (part for part in frame.groups() if part is not None)
    command = _COMMAND.fullmatch(first_line[:300])
    if command and not command[2]:
        name = f"`{command[1]}`"
    elif command and " " in command[1] and command[1].split()[1] not in ("run", "i"):
        name = f"the `{command[1]}` command"
    elif command or re.search(r"(?i)\b(?:run|running|execute|of|from)$", before):
        name = "the command in my reply"
    else:
        return None
    return f"{before} {name}{after}{'?' if _ASKS.match(lead_in) else '.'}"


def without_pointing(lead_in: str) -> str:
    """The ear cannot look below "Add this to your profile:"."""
    lead_in = _NAMES_BELOW.sub(r"the \1 in my reply", lead_in)
    lead_in = _COUNTS_BELOW.sub(r"\1, which my reply describes", lead_in)
    lead_in = re.sub(r"\b(?:like this|as follows)(?=\.$)", "as my reply shows", lead_in)
    return _POINTS_BELOW.sub(lambda order: f"{order[1]} what my reply shows", lead_in)


def _as_steps(path: re.Match[str]) -> str:
    """An arrow is read as "to", which suits neither a menu nor the steps after it."""
    return re.sub(r" → (?=\W{0,2}[A-Z])", ", ", path[0]).replace(" → ", ", then ")


def _told_apart(text: str) -> str:
    """A path is said as its file's name, unless two files have the same."""
    names = Counter(name for _, name in set(_PATH.findall(text)))
    return _PATH.sub(lambda path: f"`{path[2]}` in `{path[1]}`" if path[1] and names[path[2]] > 1 else path[0], text)


def _briefly(span: re.Match[str]) -> str:
    """A long command goes by its first words, in a way that cannot be taken for all of it."""
    command = _COMMAND.fullmatch(span[1][:300])
    if not command or " " not in span[1]:
        return span[0]
    if len(span[1]) - command.start(1) <= 36 or not re.search(r" -|/", command[2]):
        return f"`{span[1][command.start(1) :]}`"
    is_named = re.search(r"(?i)\b(?:the|an?|my|your) \**$", span.string[max(span.start() - 8, 0) : span.start()])
    return f"`{command[1]}`" if is_named else f"the `{command[1]}` command"
