"""Rewrites what a message points at, such as commands and commits, the way that it is named in conversation."""

import re
from collections import Counter

_COMMAND = re.compile(r"(?:[$!] )?(?:env )?(?:[A-Z_]+=\S* )*([a-z][\w.-]*(?: [a-z][\w:-]*(?= |$)){0,2})((?: \S+)*)")
_RUN_THIS = re.compile(
    r"\b(?:(?:re-?)?run|try|use|execute|(?:verified|tested|validated|it) with)(?=(?: th(?:is|ese)(?: \w+){0,4})?:$)",
    re.I,
)
_RESULTS = re.compile(r"(?!.*\b(?:before|without|old|was))(?:\w+ ){0,3}(?:results?|output|summary)\W*:\W*$", re.I)
_FAILURES = re.compile(r"\b[1-9]\d* (?:tests? )?fail(?:ed|ing)\b")
_HASH = r"`[0-9a-f]{7,40}`"
_COMMITTED_AS = re.compile(rf" as {_HASH}( (?:with (?:the )?message:? )?(?=`))?|( as (?=`[0-9a-f]{{7,12}} \w))")
_COMMIT_NAMED = re.compile(rf"(?<! in)(?<! as)(?<! at)(?<! to)(?<! of)(?<! on)( commit|^Commit) {_HASH}(?!\*)")
_DESCRIBED_HASH = re.compile(rf"(\bthe (?:old |new |\w+ed )?){_HASH}(?! commit)")
_ONLY_HASH = re.compile(
    rf"(?:^|(?<=\. )Commit: |(?<=\w): ){_HASH}(?:\.?$)|(?<=`)(?=[a-f]*\d)[0-9a-f]{{7,12}} (?=[A-Za-z])"
)
_PATH = re.compile(r"`(?:[\w./~-]{0,200}?/)??(?:([\w.-]{1,60})/)?([\w-]{1,60}\.[a-z]{1,5})`")
_LINK_TO_SAME = re.compile(r"(#(\d{1,9})\W{0,2}?)(?::| [—–-]| at) <?https?://\S{1,200}/\2\b>?")
_OPTION = re.compile(r"(^|\b(?:do|up|with|implement|or|pick) )\(([1-5a-e])\)(?=[?.,]|$| (?:is|so|or|first|now)\b)")


def in_words(markdown: str) -> str:
    text = _COMMIT_NAMED.sub(r"\1", _COMMITTED_AS.sub(lambda match: ": " if match.lastindex else "", markdown))
    text = _LINK_TO_SAME.sub(r"\1", text)
    text = _ONLY_HASH.sub("", _DESCRIBED_HASH.sub(r"\1commit", text))
    return _OPTION.sub(r"\1option \2", re.sub(r"`([^`]*)`", _briefly, _told_apart(text)))


def with_code(lead_in: str, code: str) -> str | None:
    """Finishes "Please run:" with the command in the block below it, and "Test results:" with any failures."""
    if _RESULTS.match(lead_in) and (failures := _FAILURES.search(code[-300:])):
        return f"{lead_in} {failures[0]}."
    lines = (line.strip(" \\") for line in code.split("\n", 10))
    first_line = next((line for line in lines if line and not line.startswith(("#", "cd ", "export "))), "")
    if (verb := _RUN_THIS.search(lead_in)) and (command := _COMMAND.fullmatch(first_line[:300])):
        is_named = " " in command[1] and command[1].split()[1] != "run"
        name = f"the `{command[1]}` command" if is_named else "the command in my reply"
        name = name if command[2] else f"`{command[1]}`"
        return f"{lead_in[: verb.end()]} {name}."
    return None


def _told_apart(text: str) -> str:
    """A path is said as its file's name, unless two files have the same."""
    names = Counter(name for _, name in set(_PATH.findall(text)))
    return _PATH.sub(lambda path: f"`{path[2]}` in `{path[1]}`" if path[1] and names[path[2]] > 1 else path[0], text)


def _briefly(span: re.Match[str]) -> str:
    """A long command goes by its first words."""
    command = _COMMAND.fullmatch(span[1][:300])
    is_long = command and (command.start(1) or (len(span[1]) > 36 and re.search(r" -|/", command[2])))
    return f"`{command[1]}`" if command and is_long and " " in span[1] else span[0]
