"""The sentence for a decision: a tool's permission request, a question or a plan.

Whatever comes from the agent is redacted before it is cut, since half a secret no longer looks like one.
"""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from narrator.agents.transcript import mappings, string
from narrator.events import agent_name
from narrator.text.redact import redact

_COMMAND_WORDS = 14
_RISK_WORDS = 6
_MAX_RISKS = 3
_QUESTION_WORDS = 30
_CHARS_PER_WORD = 9
_MAX_FILES = 3
# Up to the next `&&`, `;` or line break outside quotes.
_STEP = re.compile(r"""(?:'[^']*+'|"(?:[^"\\]|\\.)*+"|\\.|[^;\n&]|(?<!&)&(?!&))++""")
_RISK = re.compile(
    r"""(?<![\w.-])(?:
        (?:sudo|doas)\s | (?:rm|rmdir|shred|dd|truncate|chmod|chown|kill|pkill|killall|mkfs[.\w]*)\s
        | (?:reboot|shutdown|rmtree|--delete|-delete|--force[\w-]*|--no-verify)\b
        | git\s(?:-[cC]\s\S{1,200}\s)?
            (?:push|reset|clean|rebase|restore|checkout\s(?:--\s|\.)|branch\s-D|stash\s(?:drop|clear))
        | (?:drop\s(?:table|database|schema)|delete\sfrom|dropdb|flushall)\b
        | (?:[\w-]{1,20}\s){1,2}(?:destroy|delete|prune|publish|deploy|uninstall)\b
        | (?:terraform|kubectl)\sapply | -X\s?DELETE
    ) | \|\s?(?:sudo\s)?(?:ba|z)?sh\b | >\s?(?:/etc/|/dev/(?:sd|nvme|disk)|~/\.)""",
    re.IGNORECASE | re.VERBOSE,
)
_PATCHED_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)$", re.MULTILINE)
_FILE_VERBS = {"edit": "edit", "multiedit": "edit", "notebookedit": "edit", "write": "write", "read": "read"}


def permission(agent: str, tool: str, arguments: dict[str, Any]) -> str:
    return f"{agent_name(agent)} wants to {_action(tool, arguments)}."


def is_instant(tool: str) -> bool:
    """Whether the tool's result follows its approval at once, and so shows that the user has answered."""
    return tool.lower() in (*_FILE_VERBS, "apply_patch")


def question(agent: str, questions: object) -> str:
    asked = mappings(questions)
    if not asked or not string(asked[0].get("question")).strip():
        return f"{agent_name(agent)} has a question."
    opening = "asks:" if len(asked) == 1 else f"has {len(asked)} questions. First:"
    labels = [_cut(string(option.get("label")), 5).rstrip(".") for option in mappings(asked[0].get("options"))]
    options = _listed([label for label in labels if label], "or")
    room = _QUESTION_WORDS - len(f"{opening} {options}".split())
    if room < _QUESTION_WORDS // 3:
        options, room = f"There are {len(labels)} options", _QUESTION_WORDS - 8
    words = _question_within(string(asked[0].get("question")), room)
    return f"{agent_name(agent)} {opening} {words}" + (f" {options}." if options else "")


def plan(agent: str, markdown: object = None) -> str:
    heading = re.match(r"#+ +(?:(?:implementation )?plan\b[: -]*)?(.*)", redact(string(markdown)).strip(), re.I)
    title = _cut(heading[1], 12).rstrip(".") if heading else ""
    return f"{agent_name(agent)} has a plan that awaits your approval" + (f": {title}." if title else ".")


def _action(tool: str, arguments: dict[str, Any]) -> str:
    command, path, url = (string(arguments.get(name)) for name in ("command", "file_path", "url"))
    path = path or string(arguments.get("notebook_path"))
    if tool == "apply_patch":
        return _patch(command)
    if tool.startswith("mcp__"):
        server, _, name = tool.removeprefix("mcp__").partition("__")
        return f"use {_spaced(name)} from {_spaced(server)}" + (f", to {_run(command)}" if command.strip() else "")
    if command.strip():
        return _run(command)
    if path and tool.lower() in _FILE_VERBS:
        return f"{_FILE_VERBS[tool.lower()]} {_file(path)}"
    if host := re.match(r"\w+://(?:[^/]*@)?([\w.-]+)", redact(url)):
        return f"fetch a page from {_cut(host[1], 8)}"
    if tool.lower() == "websearch":
        return "search the web"
    if tool == "external_directory":
        return "work outside the project" + (f", on {_file(path)}" if path else "")
    if tool == "doom_loop":
        return "repeat the same tool call again"
    return f"use {_spaced(tool) or 'a tool'}"


def _run(command: str) -> str:
    """The command in its own words, never the agent's description. If it is long, its risky parts are kept."""
    parts = [" ".join(part.split()) for part in _STEP.findall(redact(command).replace("\\\n", " "))]
    parts = [part for part in parts if part]
    if len(parts) > 1 and re.fullmatch(r"cd [\w./~'\" -]+", parts[0]):
        del parts[0]
    if _fits(" then ".join(parts), _COMMAND_WORDS):
        return "run " + (", then ".join(map(_code, parts)) or "a command")
    risks = list(dict.fromkeys(risk for part in parts for risk in _risks(part)))
    if not risks:
        return f"run a long command that starts with {_code(_cut(parts[0], _RISK_WORDS + 2))}"
    named = [_code(risk) for risk in risks[:_MAX_RISKS]]
    more = ["more risky steps"] if len(risks) > _MAX_RISKS else []
    return f"run a long command that includes {_listed(named + more, 'and')}"


def _risks(part: str) -> list[str]:
    found: list[str] = []
    position = 0
    while len(found) <= _MAX_RISKS and (risk := _RISK.search(part, position)):
        found.append(_shortened(part[risk.start() : risk.start() + 200], _RISK_WORDS))
        position = risk.start() + len(found[-1])
    return found


def _patch(patch: str) -> str:
    changes = _PATCHED_FILE.findall(patch)
    actions = []
    for verb, kinds in (("delete", ("Delete",)), ("edit", ("Add", "Update"))):
        if paths := [path for kind, path in changes if kind in kinds]:
            files = _listed(list(map(_file, paths)), "and") if len(paths) <= _MAX_FILES else f"{len(paths)} files"
            actions.append(f"{verb} {files}")
    return ", and ".join(actions) or "edit files"


def _question_within(text: str, words: int) -> str:
    """Background goes before the question itself does."""
    sentences = re.split(r"(?<=[.!?]) ", " ".join(redact(text).split()))
    if not _fits(" ".join(sentences), words):
        sentences = [sentence for sentence in sentences if "?" in sentence] or sentences
    kept = _shortened(" ".join(sentences), words)
    return kept if kept.endswith((".", "?", "!")) else kept.rstrip(",:;") + "?"


def _file(path: str) -> str:
    return _code(_cut(PurePosixPath(redact(path)).name or "/", 8))


def _spaced(name: str) -> str:
    return _shortened(re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", redact(name)), 6)


def _code(text: str) -> str:
    return "`" + text.replace("`", "'") + "`"


def _fits(text: str, words: int) -> bool:
    return len(text) <= words * _CHARS_PER_WORD and len(text.split()) <= words


def _cut(text: str, words: int) -> str:
    return _shortened(redact(text), words)


def _shortened(redacted: str, words: int) -> str:
    kept = redacted.split(maxsplit=words)[:words]
    while len(kept) > 1 and not _fits(" ".join(kept), words):
        kept.pop()
    return " ".join(kept)[: words * _CHARS_PER_WORD]


def _listed(items: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
