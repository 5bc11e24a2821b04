"""Recordings with parts swapped for anything at all give a result or a NarratorError, and never a crash."""

import copy
import json
from contextlib import suppress
from pathlib import Path

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from narrator import hook
from narrator.agents import notify, registry
from narrator.errors import NarratorError
from narrator.events import AgentEvent, Report
from tests.agents.recordings import PAYLOADS, records, write_records

ODD = [None, True, -1, 1e300, 10**30, "", " ", "\0", "é" * 5000, "0001-01-01T00:00:00", [], [None], [[]], {}, [{}]]
PAYLOAD_SAMPLES = [(file.parent.name, json.loads(file.read_text())) for file in sorted(PAYLOADS.glob("*/*.json"))]
TRANSCRIPT_SAMPLES = [
    (agent, records(agent, name)[-10:])
    for agent, name in [("claude", "multi_block"), ("codex", "exec"), ("gemini", "multi_step")]
]


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


@st.composite
def mutated(draw, samples, values):
    agent, sample = copy.deepcopy(draw(st.sampled_from(samples)))
    places = list(places_in(sample))
    for index in draw(st.lists(st.integers(0, len(places) - 1), min_size=1, max_size=1 + len(places) // 10)):
        container, key = places[index]
        container[key] = draw(st.sampled_from(values) | st.text(max_size=5))
    return agent, sample


def assert_can_be_sent(event):
    assert msgspec.json.decode(msgspec.json.encode(event), type=AgentEvent | None) == event


@settings(max_examples=300)
@given(mutated(PAYLOAD_SAMPLES, ODD))
def test_payloads(sample):
    agent, payload = sample
    hook.command_in(payload)
    with suppress(NarratorError):
        assert_can_be_sent(registry.interpret(Report(id="", time=0, agent=agent, payload=hook.forwarded(payload))))
    with suppress(NarratorError):
        assert_can_be_sent(notify.from_arguments(agent, None, None, payload, "/", 0))


@given(mutated(TRANSCRIPT_SAMPLES, [*ODD, "\ud83c"]))
def test_transcripts(sample):
    agent, lines = sample
    path = write_records(Path.home() / "transcript.jsonl", lines)
    event = AgentEvent(agent=agent, session="", kind="turn_end", time=0, transcript=path)
    assert_can_be_sent(registry.read_final(event))
    registry.silent_ending(agent, path, 0)
    with suppress(NarratorError):
        assert registry.final_message(path).encode()
