"""The `narrator` command."""

import importlib
import os
import sys
from types import ModuleType
from typing import Annotated

import typer

from narrator.cli import output
from narrator.errors import NarratorError

# A command's module is imported only when it may be needed, which keeps the quick commands quick.
_MODULES = {
    "setup": ("setup",),
    "demo": ("demo",),
    "install": ("install", "uninstall", "service"),
    "switch": ("on", "off", "toggle", "snooze", "skip"),
    "speaking": ("say", "notify", "replay", "brief"),
    "summarize": ("summarize",),
    "status": ("status", "history"),
    "doctor": ("doctor",),
    "room": ("room",),
    "remote": ("remote",),
    "voices": ("voices", "engines"),
    "packs": ("packs",),
    "settings": ("config", "keys", "cache"),
    "daemon": ("daemon",),
}
# typer loads pydantic to parse a command line, which takes longer than these commands do. Bare, they need no parsing.
_QUICK = ("on", "off", "toggle", "skip", "replay", "status", "history")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"narrator {version('agent-narrator')}")
        raise typer.Exit


def _options(
    verbose: output.Verbose = False,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Spoken briefings from your coding agents. Start with `narrator setup`."""


def build(command: str = "") -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in _modules_for(command):
        app.add_typer(module.app)
    return app


def _modules_for(command: str) -> list[ModuleType]:
    names = [name for name, commands in _MODULES.items() if command in commands] or _MODULES
    return [importlib.import_module(f"narrator.cli.{name}") for name in names]


def _run(command: str = "", *arguments: str) -> None:
    if command in _QUICK and not arguments:
        getattr(_modules_for(command)[0], command)()
    else:
        build(command)(prog_name="narrator")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads spin as they start
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        _run(*sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # As after `narrator history | head`
        os._exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except NarratorError as error:
        sys.exit(f"narrator: {error}")
    except OSError as error:
        sys.exit(f"narrator: {error.filename}: {error.strerror}" if error.filename else f"narrator: {error}")
