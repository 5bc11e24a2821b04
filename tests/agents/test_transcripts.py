import json
import threading
import time
import tracemalloc

import pytest

from narrator.agents import registry, transcript
from narrator.errors import NarratorError
from narrator.events import AgentEvent
from tests.agents.recordings import TRANSCRIPTS, records, write_records

BLOCKS = "First final block.\n\nSecond final block."


def prompt(turn="now"):
    return {"type": "user", "promptId": turn, "message": {"content": "Fix it"}}


def reply(text, block="text", stop_reason="end_turn", **fields):
    message = {"id": text, "stop_reason": stop_reason, "content": [{"type": block, block: text}]}
    return {"type": "assistant", "message": message, **fields}


EARLIER_TURN = [prompt("earlier"), reply("Stale."), {"type": "system", "subtype": "turn_duration"}]
TOOL_RESULT = {"type": "user", "message": {"content": [{"type": "tool_result", "content": "Output."}]}}


def turn_end(path, age_s=60, turn="now"):
    moment = time.time() - age_s
    return AgentEvent(agent="claude", session="s", kind="turn_end", time=moment, transcript=str(path), turn=turn)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("claude/multi_block", BLOCKS),
        ("claude/interactive", "Default reply."),
        ("codex/exec", "Second final block."),
        ("gemini/multi_step", "First final block.Second final block."),
        ("gemini/interactive", "The subagent finished."),
    ],
)
@pytest.mark.parametrize(
    "saved",
    [
        lambda raw: raw,
        lambda raw: b"\xef\xbb\xbf" + raw.replace(b"\n", b" \r\n\r\n"),
        lambda raw: raw.rstrip(),
        lambda raw: raw + b'\xff\x00\n[1]\n{"type": "assistant", "message": {"content": "half',
    ],
    ids=["clean", "Windows", "no final line break", "torn"],
)
def test_the_final_message_of_a_recording(name, text, saved, home):
    (home / "t").write_bytes(saved((TRANSCRIPTS / f"{name}.jsonl").read_bytes()))
    assert registry.final_message(home / "t") == text


def test_an_older_gemini_keeps_one_json_document(home):
    (home / "t").write_text(json.dumps({"messages": records("gemini", "interactive")}, indent=2))
    assert registry.final_message(home / "t") == "The subagent finished."


@pytest.mark.parametrize(
    "this_turn",
    [
        [],
        [prompt()],
        [prompt(), reply("Private.", "thinking")],
        [prompt(), reply("Let me look.", stop_reason="tool_use")],
        [prompt(), reply("Let me look.", stop_reason="tool_use"), TOOL_RESULT],
        [prompt(), reply("A subagent's.", isSidechain=True)],
        [prompt(), {**reply("Bookkeeping."), "type": "api-request-blob"}],
    ],
)
def test_nothing_stands_in_for_this_turns_missing_text(this_turn, home):
    assert registry.read_final(turn_end(write_records(home / "t", EARLIER_TURN + this_turn))).text == ""


def test_without_a_turn_id_an_earlier_turn_is_known_by_its_time(home):
    dated = [{**record, "timestamp": "2026-01-01T00:00:00Z"} for record in EARLIER_TURN]
    event = turn_end(write_records(home / "t", dated), turn="")
    assert registry.read_final(event, turn_started=event.time - 5).text == ""
    assert registry.read_final(event, turn_started=1).text == "Stale."


@pytest.mark.parametrize("turn", ["now", ""], ids=["with the turn's id", "an older client"])
@pytest.mark.parametrize("flushed", [0, 3, 4])
def test_text_that_is_flushed_after_the_hook_is_waited_for(flushed, turn, home, monkeypatch):
    for module in (registry, transcript):
        monkeypatch.setattr(module, "FLUSH_WAIT_S", 60)
    lines = [*EARLIER_TURN, prompt(), reply("Fresh.")]
    if flushed:
        write_records(home / "t", lines[:flushed])
    threading.Timer(0.05, write_records, (home / "t", lines)).start()
    assert registry.read_final(turn_end(home / "t", 0, turn)).text == "Fresh."


def test_a_transcript_without_a_message_is_an_error_that_says_why(home):
    (home / "notes").write_text("hello")
    for path, why in [
        (home / "missing", "there is no transcript at"),
        (home, "there is no transcript at"),
        (home / "notes", "holds no conversation"),
        (TRANSCRIPTS / "claude/subagent.jsonl", "holds no conversation"),
        (write_records(home / "t", [*EARLIER_TURN, prompt()]), "has no final message"),
    ]:
        with pytest.raises(NarratorError, match=why):
            registry.final_message(path)


def test_a_message_longer_than_a_block_is_whole(home):
    text = "日本語 é " * 50_000
    (home / "t").write_text(json.dumps(reply(text), ensure_ascii=False))
    assert registry.final_message(home / "t") == text


@pytest.mark.parametrize("name", ["claude/multi_block", "codex/exec", "gemini/multi_step"])
def test_only_the_end_of_a_huge_transcript_is_read(name, home):
    """Nobody could read through this file's terabyte of holes."""
    recorded = (TRANSCRIPTS / f"{name}.jsonl").read_bytes()
    with open(home / "t", "wb") as file:
        file.seek(1 << 40)
        file.write(b"\n" + recorded * 50)
    tracemalloc.start()
    try:
        assert registry.final_message(home / "t") == registry.final_message(TRANSCRIPTS / f"{name}.jsonl")
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()
