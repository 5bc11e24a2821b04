"""demo: a sample transcript through the real pipeline."""

import os
import time
from pathlib import Path

import typer

from narrator import client, switch
from narrator.cli import output, speaking
from narrator.errors import NarratorError

app = typer.Typer()
SAMPLE = Path(__file__).with_name("demo.jsonl")


@app.command()
def demo() -> None:
    """Narrate a sample transcript. No agent's settings are changed."""
    import textwrap

    from narrator.agents.registry import final_message
    from narrator.config import file

    if not switch.is_on():
        raise NarratorError("narration is off; run `narrator on` first")
    settings = file.load()
    speaking.fetch_model(settings)
    message = final_message(SAMPLE)
    print(f"Claude wrote {len(message.split())} words:\n\n{textwrap.indent(message, '    ')}\n", flush=True)
    was_running = client.is_answering()
    try:
        if settings.summary.model:
            client.request("warm")  # Or the model's library would still be loading at the deadline
        _narrate()
    finally:
        if not was_running:
            client.stop_daemon()


def _narrate() -> None:
    from concurrent.futures import ThreadPoolExecutor

    from msgspec.structs import replace

    from narrator.config import file
    from narrator.daemon.spoken import voice_for
    from narrator.events import AgentEvent
    from narrator.history import History

    event_id = os.urandom(8).hex()
    event = AgentEvent(
        agent="claude", session=event_id, kind="turn_end", time=time.time(), cwd="/demo", text=None,
        transcript=str(SAMPLE), pid=os.getpid(),
    )  # fmt: skip
    client.ensure_daemon()
    with ThreadPoolExecutor(1) as background:
        heard = background.submit(client.request, "notify", id=event_id, event=event, wait=True)
        while not heard.done() and event_id not in client.ask("status", None)["speaking"]:
            time.sleep(0.05)
        if briefing := History().get(event_id):
            print(f"narrator says ({briefing.by}):\n\n    {output.printable(briefing.summary)}\n", flush=True)
        result = heard.result()
    client.request("notify", id=os.urandom(8).hex(), event=replace(event, kind="session_end", attended=False))
    if briefing and speaking.NO_OUTPUT in result["reason"]:
        speaking.leave_in_file(briefing.summary, voice_for(file.load(), event.agent), result["reason"])
    elif result:
        speaking.report(result)
