"""status and history."""

import time
from typing import TYPE_CHECKING, Annotated, Any

import typer

from narrator import client, spool, switch
from narrator.cli import output
from narrator.errors import NarratorError

if TYPE_CHECKING:
    from narrator.events import Briefing

app = typer.Typer()
_STATE_ORDER = ("waiting", "working", "done", "idle")


@app.command()
def status(as_json: output.Json = False) -> None:
    """Show who is waiting, and why the last event was or was not heard."""
    from narrator.events import agent_name

    report = gather()
    if as_json:
        output.print_json(report)
        return
    until = f" until {_clock(report['off_until'])}" if report["off_until"] else ""
    facts = [
        ("Narration", f"{'on' if report['on'] else 'off'}{until} ({report['state_file']})"),
        ("Daemon", _daemon(report["daemon"])),
        ("Summaries", report["model"] or "offline"),
    ]
    for model, used in report["usage"].items():
        tokens = f"{used.input_tokens:,} tokens in, {used.output_tokens:,} out"
        facts.append(("Spent", f"${used.dollars:.4f} on {model}: {used.calls:,} calls, {tokens}"))
    if room := report["room"]:
        reach = f"port {room['port']}{' of the LAN' if room['lan'] else ''}"
        shared = ", ".join(room["projects"] or ["every project"])
        facts.append(("Room", f"open until {_clock(room['closes_at'])} on {reach}, sharing {shared}"))
    if report["microphone"] and not room:
        facts.append(("Held", f"{report['microphone']} is using the microphone"))
    if report["spooled"]:
        facts.append(("Spool", f"{report['spooled']} events wait for a daemon"))
    if last := report["last"]:
        facts.append(("Last", describe(last)))
    output.print_table([*facts, *(("Problem", problem) for problem in report["problems"])])
    if report["sessions"]:
        print()
        rows = [
            (each["project"] + (f" on {each['host']}" if each["host"] else ""), agent_name(each["agent"]),
             each["state"], _clock(each["since"]), each["summary"])
            for each in report["sessions"]
        ]  # fmt: skip
        output.print_table([("PROJECT", "AGENT", "STATE", "SINCE", "BRIEFING"), *rows])


@app.command()
def history(
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, max=10**9, help="How many to list.")] = 20,
    as_json: output.Json = False,
) -> None:
    """List briefings, newest first, with what became of each."""
    from narrator.history import History

    briefings = History().recent(limit)
    if as_json:
        output.print_json(briefings)
    elif not briefings:
        print("There are no briefings yet.")
    else:
        rows, replay_number = [("REPLAY", "TIME", "FROM", "FATE", "BRIEFING")], 0
        for briefing in briefings:
            replay_number += briefing.is_replayable
            number = str(replay_number) if briefing.is_replayable else ""
            rows.append((number, _clock(briefing.time), _source(briefing), briefing.fate, _words(briefing)))
        output.print_table(rows)


def gather() -> dict[str, Any]:
    """Works with no daemon, and with any of the files broken."""
    from narrator.config import file

    daemon = _ask_daemon()
    problems: list[str] = daemon.pop("problems", []) if daemon else []
    report: dict[str, Any] = {
        "on": switch.is_on(),
        "off_until": None,
        "state_file": switch.path(),
        "daemon": daemon,
        "microphone": daemon.pop("microphone", None) if daemon else None,
        "spooled": len(spool.waiting()),
        "model": None,
        "sessions": [],
        "last": None,
        "room": None,
        "usage": {},
    }
    for read in (_snooze, _stored, lambda: {"model": file.load().summary.model or None}):
        try:
            report |= read()
        except NarratorError as error:
            problems.append(str(error))
    return report | {"problems": list(dict.fromkeys(problems))}


def _ask_daemon() -> dict[str, Any] | None:
    try:
        return {**client.ask("status"), "answering": True}
    except OSError:
        pid = client.daemon_pid()
        return {"pid": pid, "answering": False} if pid else None


def _snooze() -> dict[str, Any]:
    until = switch.off_until()
    return {"off_until": until if 0 < until < float("inf") else None}


def _stored() -> dict[str, Any]:
    import psutil

    from narrator.history import History, Usage
    from narrator.policy.sessions import Session, Sessions
    from narrator.room import sharing

    stored, now = History(), time.time()
    sessions = Sessions(stored.notes("session", Session) if switch.is_on() else {})
    over = set(sessions.over(now, psutil.pid_exists))
    shown = [each for key, each in sessions.by_key.items() if key not in over and each.matters(now)]
    shown.sort(key=lambda each: (_STATE_ORDER.index(each.state), each.since))
    room = stored.notes(sharing.NOTE_TOPIC, sharing.Room).get(sharing.NOTE_KEY)
    return {
        "room": room.describe() if room and now < room.closes_at else None,
        "sessions": [each.card() for each in shown],
        "last": next(iter(stored.recent(1)), None),
        "usage": stored.notes("usage", Usage),
    }


def _daemon(daemon: dict[str, Any] | None) -> str:
    if not daemon:
        return "not running; the next event starts it"
    if not daemon["answering"]:
        return f"process {daemon['pid']} does not answer; if that lasts, run `narrator daemon stop`"
    return f"process {daemon['pid']}, {daemon['queued']} queued"


def describe(briefing: "Briefing") -> str:
    return f"{_clock(briefing.time)} {_source(briefing)}, {briefing.fate}: {_words(briefing)}"


def _source(briefing: "Briefing") -> str:
    from narrator.policy import wording

    return wording.name(wording.who(briefing), (), with_agent=True) or briefing.event


def _words(briefing: "Briefing") -> str:
    return f"{briefing.summary} [{briefing.reason}]".strip() if briefing.reason else briefing.summary


def _clock(moment: float) -> str:
    is_today = time.localtime(moment)[:3] == time.localtime()[:3]
    return time.strftime("%H:%M:%S" if is_today else "%b %d %H:%M", time.localtime(moment))
