import itertools
import random
import shutil
from pathlib import Path
from typing import get_args

import pytest

from narrator.config import schema
from narrator.config.sound import EventName, Mode
from narrator.events import BAD_NEWS, Briefing, Outcome
from narrator.packs.router import Router
from tests.packs.making import categories, chime_pack, write_manifest, write_tone

EVENTS = {
    "agent_yield": ["done", "ready"], "agent_yield.codex": ["codex"], "decision_required": ["ask"],
    "error_retry": ["oops"], "session_start": ["hello"], "nudge": ["wait"], "nudge.again": ["still"],
}  # fmt: skip
LOOSE = ["build_complete", "tests_failed", "no_errors", "leak"]


@pytest.fixture
def pack(tmp_path):
    phrases = dict.fromkeys([*itertools.chain(*EVENTS.values()), *LOOSE], 1) | {"done": 2, "oops": 3}
    return chime_pack(tmp_path / "pack", EVENTS, phrases)


def router(pack="", routes=(), mode="clip_then_speech", **events):
    table = {"pack": {"path": str(pack), "routes": list(routes), "mode": mode}, "events": events}
    return Router(schema.validate(table), random.Random(0))


def briefing(event="turn_end", **fields):
    usual = {"id": "1", "time": 0, "agent": "claude", "session": "s", "project": "shop", "by": "offline"}
    summary = "" if event in ("session_start", "prompt", "session_end") else "I fixed it."
    return Briefing(**usual | {"event": event, "summary": summary, "outcome": "done", "needs_user": False} | fields)


def phrase(cue):
    return Path(cue.clips[0]).stem.rpartition("-")[0] if cue.clips else None


def test_without_a_pack_news_is_spoken_and_the_rest_is_silent():
    plain = router()
    assert [event for event in get_args(EventName) if plain.is_silent(event)] == [
        "session_start",
        "prompt",
        "session_end",
    ]
    cue = plain.route(briefing())
    assert (cue.mode, cue.text, cue.earcon, cue.clips) == ("speech", "I fixed it.", "done", ())
    assert plain.route(briefing("prompt")).mode == "silent"


def test_a_pack_replaces_the_summary_only_when_asked(pack):
    cue = router(pack).route(briefing(agent="codex"))
    assert (cue.mode, cue.text) == ("clip_then_speech", "I fixed it.")
    assert cue.why == "the pack's list for turn_end.codex, phrase codex, file codex-1.wav"
    assert router(pack, mode="clip").route(briefing()).mode == "clip"
    assert router(pack, mode="clip", turn_end={"mode": "speech"}).route(briefing()).clips == ()


def test_a_pack_voices_only_the_quiet_events_that_it_has(pack):
    routed = router(pack, [{"phrases": ["leak"]}])
    assert not routed.is_silent("session_start") and routed.is_silent("prompt")
    assert routed.route(briefing("session_start")).mode == "clip"
    assert phrase(router(pack, [{"phrases": ["leak"], "events": ["prompt"]}]).route(briefing("prompt"))) == "leak"


@pytest.mark.parametrize("off", [{"enabled": False, "mode": "clip", "template": "Hi."}, {"mode": "silent"}])
@pytest.mark.parametrize("event", get_args(EventName))
def test_off_means_off(pack, event, off):
    routed = router(pack, [{"phrases": ["oops"], "events": [event]}], **{event: off})
    assert routed.is_silent(event) and routed.route(briefing(event)).mode == "silent"


@pytest.mark.parametrize("occasion", ["say", "brief"])
def test_what_was_asked_for_is_plain_speech(pack, occasion):
    cue = router(pack, [{"phrases": ["done"]}], "clip").route(briefing(occasion))
    assert (cue.mode, cue.text, cue.clips) == ("speech", "I fixed it.", ())


def test_templates_fill_in_known_names_once():
    template = "{agent} in {Project}: {summary} {nope} {summary.__class__} {"
    cue = router(turn_end={"template": template}).route(briefing(summary="Use {agent}."))
    assert cue.text == "Claude in shop: Use {agent}. {nope} {summary.__class__} {"
    assert router(prompt={"template": "Aye."}).route(briefing("prompt")).text == "Aye."
    assert router(session_start={"mode": "speech"}).route(briefing("session_start")).text == "Claude is ready."


@pytest.mark.parametrize("news", [{"outcome": "failed"}, {"outcome": "partial"}, {"needs_user": True}])
def test_a_fixed_template_does_not_hide_bad_news_or_a_question(news):
    routed = router(turn_end={"template": "All done."})
    assert routed.route(briefing()).text == "All done."
    assert routed.route(briefing(summary="Not yet.", **news)).text == "Not yet."


def test_the_first_fitting_route_wins(pack):
    routes = [
        {"pattern": "build", "phrases": []},
        {"pattern": "LEAK", "case_sensitive": True, "phrases": ["leak"]},
        {"pattern": "build", "events": ["error"], "phrases": ["oops"]},
        {"pattern": r"\p{Cyrillic}|build", "phrases": ["build_complete"]},
        {"agents": ["Gemini"], "outcomes": ["answer"], "phrases": ["hello"]},
    ]
    routed = router(pack, routes)
    assert routed.warnings == []
    assert phrase(routed.route(briefing(), "The BUILD has a LEAK")) == "leak"
    assert routed.route(briefing(), "The BUILD has a leak").why.startswith("route 4, phrase build_complete")
    assert phrase(routed.route(briefing(summary="Готово"))) == "build_complete"
    assert phrase(routed.route(briefing(), "x" * 1_000_000 + " build")) == "build_complete"
    assert phrase(routed.route(briefing(agent="gemini", outcome="answer"))) == "hello"
    assert phrase(routed.route(briefing(agent="gemini"))) in ("done", "ready")


def test_trouble_never_sounds_cheerful(pack):
    cheerful = {"done", "ready", "codex", "hello", "build_complete", "no_errors"}
    routes = [
        {"phrases": ["done"], "outcomes": sorted(BAD_NEWS)},
        {"pattern": "tests? failed", "phrases": ["build_complete", "no_errors"], "outcomes": ["failed"]},
        {"phrases": ["codex", "build_complete"], "agents": ["codex"]},
        {"pattern": "no errors|complete", "phrases": ["no_errors", "build_complete"], "outcomes": ["done"]},
        {"pattern": "build (complete|failed)", "phrases": ["build_complete"]},
        {"pattern": "complete", "phrases": ["build_complete"], "events": ["turn_end", "decision", "error"]},
    ]
    cases = itertools.product(
        ["turn_end", "decision", "error", "nudge"], get_args(Outcome), [True, False], ["codex", "x"]
    )
    routers = [router(pack, routes, turn_end={"mode": mode}) for mode in get_args(Mode)]
    texts = ["Build complete", "Build failed, as a test failed"]
    for (event, outcome, needs_user, agent), routed, text in itertools.product(cases, routers, texts):
        if event != "turn_end" or outcome in BAD_NEWS or needs_user:
            cue = routed.route(briefing(event, outcome=outcome, needs_user=needs_user, agent=agent), text)
            assert cue.earcon != "done"
            assert not cheerful & {Path(clip).stem.rpartition("-")[0] for clip in cue.clips}


@pytest.mark.parametrize(
    ("route", "event"),
    [
        ({"pattern": "tests", "phrases": ["tests_failed"]}, "turn_end"),
        ({"pattern": r"\d+ tests? failed", "phrases": ["leak"], "events": ["turn_end"]}, "turn_end"),
        ({"outcomes": ["failed"], "phrases": ["leak"]}, "turn_end"),
        ({"events": ["error"], "phrases": ["leak"]}, "error"),
    ],
)
def test_a_route_meant_for_trouble_is_followed(pack, route, event):
    cue = router(pack, [route]).route(briefing(event, outcome="failed"), "3 tests failed")
    assert [phrase(cue)] == route["phrases"]


def test_a_route_that_is_passed_over_is_named(pack):
    cue = router(pack, [{"phrases": ["done"]}]).route(briefing(outcome="failed"))
    assert cue.why.startswith("route 1 has only cheerful clips; the pack's list for error, phrase oops")


@pytest.mark.parametrize(("mode", "heard"), [("earcon", "earcon"), ("clip", "clip"), ("clip_then_speech", "speech")])
def test_a_roll_call_keeps_to_the_users_mode(pack, mode, heard):
    cue = router(pack, turn_end={"mode": mode}).route_roll_call(
        briefing("brief", summary="Three are done."), "turn_end"
    )
    assert (cue.mode, cue.text) == (heard, "Three are done.")


def test_a_failure_is_spoken_when_the_pack_has_only_cheer(tmp_path):
    routed = router(chime_pack(tmp_path, {"agent_yield": ["done"]}, {"done": 1}), mode="clip")
    cue = routed.route(briefing(outcome="failed"))
    assert (cue.mode, cue.earcon) == ("speech", "error")


def test_choice_is_random_without_an_immediate_repeat(pack):
    routed = router(pack)
    rounds = [(routed.route(briefing()), routed.route(briefing("error"))) for _ in range(60)]
    phrases, variants = [phrase(done) for done, _ in rounds], [error.clips[0] for _, error in rounds]
    assert len({done.clips[0] for done, _ in rounds}) == 3
    assert all(one != other for one, other in (*itertools.pairwise(phrases), *itertools.pairwise(variants)))
    assert len(set(itertools.pairwise(variants))) == 6
    assert len(set(rounds[0][1].clips)) == 3  # The others stand in


def test_first_and_repeated_waiting_are_counted_by_session(pack):
    routed = router(pack)
    steps = [("nudge", "a"), ("nudge", "b"), ("nudge", "a"), ("decision", "a"), ("nudge", "a"), ("nudge", "b")]
    heard = [phrase(routed.route(briefing(event, session=session))) for event, session in steps]
    assert heard == ["wait", "wait", "still", "ask", "wait", "still"]


def test_openpeon_categories(tmp_path):
    files = {"task_error": "error-1.wav", "resource_limit": "limit-1.wav", "input_required": "ask-1.wav"}
    table = categories(**{name: [write_tone(tmp_path / file).name] for name, file in files.items()})
    routed = router(write_manifest(tmp_path / "openpeon.json", table))
    assert phrase(routed.route(briefing("error", summary="Claude hit its usage limit."))) == "limit"
    assert [phrase(routed.route(briefing(event))) for event in ("error", "nudge", "turn_end")] == ["error", "ask", None]


@pytest.mark.parametrize(
    "pattern",
    ["(", "a{99999999999}", "((a{999}){999}){999}", "(?x)(a{9 99}) {9 99}", "(" * 900 + ")" * 900, "a" * 3000],
    ids=range(6),
)  # fmt: skip
def test_a_bad_pattern_or_a_dangling_phrase_costs_only_its_route(pack, pattern):
    routed = router(pack, [{"pattern": pattern, "phrases": ["hello"]}, {"phrases": ["gone"]}, {"phrases": ["leak"]}])
    assert phrase(routed.route(briefing(), "aaa")) == "leak"
    first, second = routed.warnings
    assert first.startswith(f"route 1: the pattern '{pattern[:20]}") and "route 2 names the phrase 'gone'" in second


@pytest.mark.timeout(20)
@pytest.mark.parametrize("pattern", ["(a|aa)+$", "(a+)+(b|c)$|(.*a){20}x"])
def test_a_pathological_pattern_is_cut_off(pack, pattern):
    routed = router(pack, [{"pattern": pattern, "phrases": ["hello"]}, {"phrases": ["leak"]}])
    assert {phrase(routed.route(briefing(), "a" * 5000 + "!")) for _ in range(1000)} == {"leak"}
    assert ["cut off" in warning for warning in routed.warnings] == [True]


def test_many_pathological_patterns_share_one_limit(pack):
    routed = router(pack, [*[{"pattern": "(a|aa)+$", "phrases": ["hello"]}] * 200, {"phrases": ["leak"]}])
    assert phrase(routed.route(briefing(), "a" * 5000 + "!")) == "leak"
    assert 0 < len(routed.warnings) < 50


def test_a_pack_may_vanish_and_return(pack):
    routed = router(pack)
    shutil.rmtree(pack)
    assert routed.route(briefing()).mode == "speech" and "not in use" in routed.warnings[0]
    chime_pack(pack, {"agent_yield": ["new"]}, {"new": 1})
    assert phrase(routed.route(briefing())) == "new" and routed.warnings == []
