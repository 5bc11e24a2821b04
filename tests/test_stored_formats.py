"""What each released format holds must open, whole, in every later release."""

import contextlib
import shutil
import sqlite3

import pytest

from narrator import history, paths, spool, switch
from narrator.config import file, keys
from narrator.daemon.operations import Operations
from narrator.daemon.remote.outbox import Outbox
from narrator.daemon.server import Server
from narrator.text.lexicon import load_user_lexicon
from tests.daemon.desk import Desk
from tests.support.machine import ROOT

FORMATS = ROOT / "tests/fixtures/formats"
WRITTEN_AT = 1_800_000_000
every_format = pytest.mark.parametrize("samples", sorted(FORMATS.iterdir()), ids=lambda folder: folder.name)


def test_the_current_format_has_samples():
    assert (FORMATS / str(history.FORMAT_VERSION) / "history.sql").exists()


@every_format
def test_the_history_its_queue_and_the_spool_carry_on(samples):
    paths.private_dir(paths.state_dir())
    with contextlib.closing(sqlite3.connect(history.path())) as connection:
        connection.executescript((samples / "history.sql").read_text())
    spool.add((samples / "spooled.request").read_bytes())
    with contextlib.closing(Desk()) as desk:
        desk.now = WRITTEN_AT + 12
        server = Server(desk.parts.tasks, desk.parts.catch_up_with_files, pytest.fail)
        Operations(desk.parts, server, pytest.fail, pytest.fail)
        desk.do(server.read_spool)
        assert desk.hear() == ["api. Claude wants to push.", "docs. The build failed."]
        assert desk.wait(30) == [(20, "Claude in api is still waiting. Claude wants to push.")]
        assert (desk.rows()[0].summary, desk.fates()) == ("I fixed the login bug.", ["spoken"] * 4)
        assert desk.parts.ledger.history.notes("usage", history.Usage)["anthropic/claude-haiku-5-5"].input_tokens == 200
        [unsent] = Outbox(desk.parts.ledger, "desk", 1).waiting.values()
        assert unsent.message.summary == "The tests pass."


@every_format
def test_the_files_that_users_type_mean_the_same(samples):
    shutil.copytree(samples, paths.config_dir())
    settings = file.load()
    assert (settings.voice, settings.speed, settings.summary.deadline_s) == ("bf_emma", 1.2, 4)
    assert (settings.quiet.microphone_ignore, settings.projects["scratch"].muted) == (("dictate",), True)
    assert settings.events["session_start"].mode == "earcon"
    assert (keys.get("anthropic"), load_user_lexicon()) == ("made-up", {"kubectl": "cube control"})
    assert switch.off_until() == 4_102_444_800
