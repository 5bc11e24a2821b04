"""The slash commands in `commands/`, which are written for Claude Code, in each other client's format."""

import json
from dataclasses import dataclass
from pathlib import Path

from narrator import paths
from narrator.install.changes import OWNED_MARK


@dataclass(frozen=True)
class Command:
    name: str
    source: str

    @property
    def description(self) -> str:
        return self.source.partition("\ndescription: ")[2].partition("\n")[0]

    @property
    def prompt(self) -> str:
        """Its first word is what the hook looks for. The rest reaches a model only if no hook ran."""
        return self.source.partition("\n---\n")[2]

    def as_gemini_command(self) -> str:
        return f"# {OWNED_MARK}\ndescription = {json.dumps(self.description)}\nprompt = {json.dumps(self.prompt)}\n"

    def as_cursor_command(self) -> str:
        return f"{self.prompt}\n<!-- {OWNED_MARK} -->\n"

    def as_codex_skill(self) -> dict[str, str]:
        return {
            "SKILL.md": self.source.replace("\ndescription: ", f"\nname: {self.name}\ndescription: "),
            # Keeps the skill out of the model's context.
            "agents/openai.yaml": f"# {OWNED_MARK}\npolicy:\n  allow_implicit_invocation: false\n",
        }


def shipped() -> list[Command]:
    files = sorted(Path(paths.shipped("commands")).glob("*.md"))
    return [Command(file.stem, file.read_text(encoding="utf-8-sig")) for file in files]
