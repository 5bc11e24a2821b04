"""config, keys and cache."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from narrator import launch, paths
from narrator.cli import output
from narrator.errors import NarratorError

app = typer.Typer()
config = typer.Typer(help="Show and change settings.", no_args_is_help=True)
keys = typer.Typer(help="Keep API keys in narrator's own private file.", no_args_is_help=True)
cache = typer.Typer(help="Show or clear the audio cache.")
app.add_typer(config, name="config")
app.add_typer(keys, name="keys")
app.add_typer(cache, name="cache")


@config.command()
def show(as_json: output.Json = False) -> None:
    """Print every setting, defaults included."""
    import msgspec
    import tomlkit

    from narrator.config import file

    def without_unset(value: object) -> object:
        if isinstance(value, dict):
            return {key: without_unset(item) for key, item in value.items() if item is not None}
        return value

    settings = file.load()
    if as_json:
        output.print_json(settings)
    else:
        print(tomlkit.dumps(without_unset(msgspec.json.decode(msgspec.json.encode(settings)))), end="")  # type: ignore[arg-type]


@config.command()
def path(as_json: output.Json = False) -> None:
    """Print where the settings file is."""
    output.print_json({"path": paths.config_file()}) if as_json else print(paths.config_file())


@config.command()
def init() -> None:
    """Write a settings file to start from, unless there is one."""
    from narrator.config import file

    if file.path().exists():
        print(f"{file.path()} is already there, and was left as it is.")
    else:
        file.write(file.TEMPLATE)
        print(f"Wrote {file.path()}.")


@config.command()
def validate(as_json: output.Json = False) -> None:
    """Check the settings, the lexicon and the pack."""
    from narrator.daemon.configuration import Configuration

    configuration = Configuration()
    if as_json:
        errors, warnings = configuration.problems, configuration.router.warnings
        output.print_json({"valid": not errors, "errors": errors, "warnings": warnings})
    for warning in configuration.router.warnings:
        output.note(f"warning: {warning}")
    if configuration.problems:
        raise NarratorError("\n".join(configuration.problems))
    if not as_json:
        print("The settings are valid.")


@config.command("set", context_settings={"ignore_unknown_options": True})
def set_value(key: Annotated[str, typer.Argument(help="Such as voice or summary.model.")], value: str) -> None:
    """Change one setting. A running daemon picks it up."""
    from narrator.config import file
    from narrator.daemon import spoken
    from narrator.speech import engines

    file.set_value(key, value, spoken.check_voices)
    launch.wake()
    if key.strip().lower() == "speech.engine" and (command := engines.how_to_install(engines.canonical_name(value))):
        output.note(f"warning: {value} is not installed, so only earcons will play; run {command}")


@config.command()
def unset(key: str) -> None:
    """Return one setting to its default."""
    from narrator.config import file

    file.unset(key)
    launch.wake()


@config.command("import")
def import_settings(
    source: Annotated[Path | None, typer.Argument(metavar="[PATH]", help="By default, agent-chime's own file.")] = None,
) -> None:
    """Convert agent-chime's settings."""
    from narrator.config import agent_chime, file

    changes, notes = agent_chime.convert(source or agent_chime.find())
    file.update(changes)
    launch.wake()
    for note in notes:
        print(output.printable(note))
    print(f"Imported into {file.path()}.")


@keys.command("set")
def set_key(provider: Annotated[str, typer.Argument(help="Such as anthropic, openai or gemini.")]) -> None:
    """Store a key, asked for without echo or read from standard input."""
    from narrator.config import keys as store

    key = typer.prompt(f"{provider} key", hide_input=True) if sys.stdin.isatty() else sys.stdin.readline()
    store.save(provider, key)
    print(f"Stored the {provider} key in {store.path()}.")


@keys.command("list")
def list_keys(as_json: output.Json = False) -> None:
    """Name the providers that have a stored key."""
    from narrator.config import keys as store

    providers = sorted(store.stored())
    output.print_json(providers) if as_json else print("\n".join(providers) or "No keys are stored.")


@keys.command()
def remove(provider: str) -> None:
    """Forget a key."""
    from narrator.config import keys as store

    store.remove(provider)
    print(f"Removed the {provider} key.")


@cache.callback(invoke_without_command=True)
def cache_by_default(context: typer.Context, as_json: output.Json = False) -> None:
    if not context.invoked_subcommand:
        size(as_json)


@cache.command()
def size(as_json: output.Json = False) -> None:
    """Show how much the cache holds."""
    from narrator.audio import cache as audio_cache
    from narrator.config import file

    usage, limits, folder = audio_cache.usage(), file.load().cache, paths.audio_cache_dir()
    if as_json:
        held = {"path": folder, "entries": usage.entries, "megabytes": usage.megabytes}
        output.print_json(held | {"max_entries": limits.max_entries, "max_mb": limits.max_mb})
    else:
        print(
            f"{usage.entries} of {limits.max_entries} entries, {usage.megabytes} of {limits.max_mb:g} MB, in {folder}"
        )


@cache.command()
def clear() -> None:
    """Delete all cached audio."""
    from narrator.audio import cache as audio_cache

    audio_cache.clear()
    print("The audio cache is empty.")
