"""What holds for every message."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narrator.events import BAD_NEWS
from narrator.summary.offline.fit import fit
from narrator.summary.offline.summarize import summarize
from narrator.text.markdown import MAX_COLUMNS, blocks

PIECES = [
    *("\n", "\n\n", "\n- ", "\n  - ", "\n1. ", "\n## ", "\n> ", "\n```\n", "\n| a | b |\n|---|---|\n| ", "\n- [ ] "),
    *("**", "`", '"', "(", ")", "[", "](x)", ": ", ":\n", ". ", "? ", ", ", " — ", "; ", " → ", "❌", "✅", "§", "~"),
    *("I fixed the parser", "but ", "the build failed", "I couldn't push", "Which one", "Want me to", " or ", " and "),
    *("Option 1", "Here's the plan", "Done", "All tests pass", "Both parts are done", "Please run", "this ", "not "),
    *(
        "API Error: 500 ",
        "High",
        "Not done",
        "`a1b2c3d`",
        "the cache is stale",
        "x" * 320,
        "word " * 40,
        "好",
        "\ud83d",
    ),
]
messages = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=40).map("".join)
KEY_BODY = "Zq8" + "Xv3Lm9Tr2Kp7Wd4Hn6Bs"
SECRETS = ["ghp_" + KEY_BODY, "sk-ant-" + KEY_BODY, f"password={KEY_BODY}", f"https://bob:{KEY_BODY}@db.example.com"]


def assert_within_limits(text, max_words=35, max_chars=300):
    assert len(text.split()) <= max_words
    assert len(text) <= max_chars


@settings(max_examples=600)
@given(messages | st.text())
def test_any_text_gives_a_briefing_within_the_limits(message):
    summary = summarize(message).summary
    assert summary.encode()
    assert_within_limits(summary)


@settings(max_examples=200)
@given(messages, st.sampled_from(SECRETS), messages)
def test_a_planted_secret_is_never_said(before, secret, after):
    assert KEY_BODY[4:16].lower() not in summarize(f"{before} {secret} {after}").summary.lower()


@given(messages, st.integers(1, 40), st.integers(1, 300))
def test_fit_keeps_any_limits(text, max_words, max_chars):
    assert_within_limits(fit(text, max_words, max_chars), max_words, max_chars)


@given(st.integers(0, 12), st.integers(0, 12))
def test_bad_news_is_told_wherever_it_is_buried(before, after):
    def changes(count):
        return "".join(f"- Moved the module number {number} into the core package\n" for number in range(count))

    briefing = summarize(f"Split the monolith.\n\n{changes(before)}\nThe deploy did not complete.\n\n{changes(after)}")
    assert briefing.outcome in BAD_NEWS
    assert "The deploy did not complete." in briefing.summary


@pytest.mark.parametrize(
    "unit", ["a", "word ", "It moved. ", "- item\n", "| a | b |\n", "[", "[a](", "((", "`a", "> ", "**a *", " ", "\n"]
)
def test_a_megabyte_keeps_its_opening_and_its_end(unit):
    middle = unit * ((1 << 20) // len(unit))
    briefing = summarize(f"Rebuilt the search index.\n\n{middle}\n\nThe push failed. Should I retry?")
    assert briefing.summary.startswith("Rebuilt the search index.")
    assert briefing.summary.endswith("The push failed. Should I retry?")
    assert (briefing.outcome, briefing.needs_user) == ("partial", True)


def test_a_code_block_that_spans_the_unread_middle_stays_code():
    log = "the build failed\n" * 20_000
    briefing = summarize(f"Archived the old logs.\n\n```\n{log}```\n\nAll tests pass.")
    assert (briefing.outcome, briefing.summary) == ("done", "Archived the old logs. All tests pass.")


def test_windows_line_ends_and_colours_change_nothing():
    message = "Added paging.\n\n## Testing\n\n- Two tests fail\n- Lint is clean"
    assert summarize("\ufeff\x1b[32m" + message.replace("\n", "\r\n")) == summarize(message)


def test_what_follows_a_deep_list_is_still_read():
    nested = "".join(f"{'  ' * depth}- item\n" for depth in range(15))
    assert blocks(f"{nested}\nThe end.")[-1].text == "The end."


@pytest.mark.parametrize(("columns", "kind"), [(MAX_COLUMNS, "row"), (MAX_COLUMNS + 1, "paragraph")])
def test_a_table_too_wide_to_parse_quickly_is_prose(columns, kind):
    assert blocks(f"{'|a' * columns}|\n{'|-' * columns}|\n|b|")[-1].kind == kind
