"""summarize: print a briefing without speaking it."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from narrator import wire
from narrator.cli import output
from narrator.errors import NarratorError

if TYPE_CHECKING:
    from narrator.config.settings import Settings
    from narrator.events import Summary

app = typer.Typer()


@app.command()
def summarize(
    file: Annotated[Path | None, typer.Argument(help="A message, in Markdown. Standard input by default.")] = None,
    transcript: Annotated[Path | None, typer.Option(help="Summarize this transcript's final message.")] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Use no model.")] = False,
    model: Annotated[str, typer.Option(help="Use this model, in place of summary.model.")] = "",
    as_json: output.Json = False,
    jsonl: Annotated[bool, typer.Option("--jsonl", help='Map lines of {"text": ...} to one briefing each.')] = False,
) -> None:
    """Print the briefing for a message, without speaking."""
    import msgspec

    from narrator.config import file as settings_file

    if offline and model:
        raise NarratorError("--offline and --model contradict each other; give one")
    if transcript and (file or jsonl):
        raise NarratorError("--transcript takes the place of FILE and --jsonl; give one")
    settings = settings_file.load()
    chosen = msgspec.structs.replace(settings.summary, model="" if offline else model or settings.summary.model)
    summaries = _summaries(_messages(file, transcript, jsonl), msgspec.structs.replace(settings, summary=chosen))
    for summary in summaries:
        if as_json or jsonl:
            output.print_json({key: value for key, value in msgspec.structs.asdict(summary).items() if value != ""})
        else:
            print(output.printable(summary.summary))
            if summary.reason:
                output.note(f"The model's summary was not used: {summary.reason}")


def _summaries(messages: Iterator[str], settings: "Settings") -> Iterator["Summary"]:
    from narrator.summary.offline.summarize import summarize as summarize_offline

    if not settings.summary.model:
        yield from map(summarize_offline, messages)
        return
    import asyncio

    from narrator.daemon import spoken
    from narrator.history import Recorder
    from narrator.summary.summarizer import Summarizer

    summarizer = Summarizer(settings.summary, on_usage=Recorder().count_usage)
    language = spoken.language_of(spoken.voice_for(settings))
    with asyncio.Runner() as runner:
        for message in messages:
            if (summary := summarize_offline(message)).by != "verbatim":
                runner.run(summarizer.warm())
            yield runner.run(summarizer.summarize(message, summary, language))


def _messages(file: Path | None, transcript: Path | None, jsonl: bool) -> Iterator[str]:
    if transcript:
        from narrator.agents.registry import final_message

        yield final_message(str(transcript))
        return
    with sys.stdin.buffer if file is None or str(file) == "-" else file.open("rb") as source:
        if jsonl:
            yield from _lines(source)
        elif (message := _text(source.read(wire.MAX_PAYLOAD_BYTES + 1))).strip():
            yield message
        else:
            raise NarratorError("the message is empty")


def _lines(source: BinaryIO) -> Iterator[str]:
    import json

    for number, line in enumerate(iter(lambda: source.readline(wire.MAX_PAYLOAD_BYTES + 1), b""), 1):
        if not (text := _text(line)).strip():
            continue
        try:
            fields = json.loads(text)
            message = {name.strip().lower(): value for name, value in fields.items()}["text"]
        except (ValueError, AttributeError, KeyError, RecursionError):
            message = None
        if not isinstance(message, str):
            raise NarratorError(f'line {number} is not a JSON object with a "text" string')
        yield message


def _text(content: bytes) -> str:
    if len(content) > wire.MAX_PAYLOAD_BYTES:
        raise NarratorError(f"the message is over {wire.MAX_PAYLOAD_BYTES >> 20} MB")
    if b"\0" in content[:2]:  # Such UTF-16 is also valid UTF-8
        raise NarratorError("the input is not UTF-8 text; save it as UTF-8")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise NarratorError(f"the input is not UTF-8 text (at byte {error.start}); save it as UTF-8") from None
