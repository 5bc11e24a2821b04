"""`narrator summarize`, as a script runs it."""

import json

import pytest

from narrator import wire
from tests.summary.messages import DONE, TROUBLE
from tests.support.product import Product


@pytest.fixture
def summarize(home):
    def run(content, *options, check=True):
        (home / "input").write_bytes(content)
        return Product().run("summarize", home / "input", *options, check=check)

    return run


def test_a_file_saved_on_windows_gives_the_same_briefing_as_standard_input(summarize):
    briefing = Product().json("summarize", input=TROUBLE)
    assert (briefing["outcome"], briefing["needs_user"], briefing["by"]) == ("partial", True, "offline")
    assert summarize(TROUBLE.replace("\n", "\r\n").encode("utf-8-sig")).stdout == briefing["summary"] + "\n"


def test_each_line_gives_one_briefing(summarize):
    lines = [json.dumps({"id": 1, "text": DONE}), "", json.dumps({"Text": TROUBLE}), '{"text": ""}']
    printed = summarize("\r\n".join(lines).encode("utf-8-sig"), "--jsonl").stdout
    assert [json.loads(line)["outcome"] for line in printed.splitlines()] == ["done", "partial", "answer"]


@pytest.mark.parametrize(
    ("content", "options", "why"),
    [
        (b" \n", [], "is empty"),
        (DONE.encode("utf-16"), [], "not UTF-8"),
        (DONE.encode("utf-16-le"), [], "not UTF-8"),
        (b'{"text": "Done."}\n{"text": 3}', ["--jsonl"], "line 2"),
        (b"x" * (wire.MAX_PAYLOAD_BYTES + 1), [], "is over"),
        (b"Done.", ["--offline", "--model", "tiny"], "contradict"),
    ],
    ids=["empty", "utf-16", "utf-16 without a mark", "line", "huge", "options"],
)
def test_bad_input_is_named(summarize, content, options, why):
    result = summarize(content, *options, check=False)
    assert result.returncode and why in result.stderr
