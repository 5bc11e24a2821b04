"""The words of a briefing."""

import pytest

from narrator.summary.offline.fit import fit
from narrator.summary.offline.summarize import summarize

DETAILS = """
## Details

- Imported `Clock` in `queue.ts`
- Added a `clock` prop to the `QueueProps` interface
- Updated the tests of the scheduler to pass a clock
- Removed two unused constants from the settings module

"""


def said(message):
    return summarize(message).summary


def test_a_short_message_is_said_as_it_is():
    briefing = summarize("`npm ci` is fine.\nThe **cache** was cold")
    assert (briefing.summary, briefing.by) == ("npm ci is fine. The cache was cold.", "verbatim")


def test_result_problem_and_ask_come_in_that_order_without_filler():
    message = (
        "Perfect! I've successfully moved the scheduler to a shared clock. Here's a summary:\n"
        f"{DETAILS}I couldn’t run the browser tests because Chrome isn't installed.\n\n"
        "Should I install Chrome, or skip those tests?"
    )
    assert said(message) == (
        "I've moved the scheduler to a shared clock. I couldn’t run the browser tests because Chrome isn't installed. "
        "Should I install Chrome, or skip those tests?"
    )


def test_plumbing_does_not_pad_a_result():
    assert said(f"The scheduler now uses one shared clock.\n{DETAILS}") == "The scheduler now uses one shared clock."


@pytest.mark.parametrize(
    ("message", "ending"),
    [
        (
            "Which store do you prefer?\n\n1. **Redis** - fast, but one more service\n2. **SQLite** - already here",
            "Which store do you prefer: Redis or SQLite?",
        ),
        (
            "## Option A: Polling\n\nIt is simple.\n\n## Option B: Webhooks\n\nThey are instant.\n\nWhich one?",
            "Which one: polling or Webhooks?",
        ),
        (
            "Would you like me to:\n1. Revert the change\n2. Keep debugging",
            "Want me to revert the change or keep debugging?",
        ),
        (
            "How should I proceed? A few options:\n\n- Patch the library\n- Wait for a release",
            "How should I proceed: patch the library or wait for a release?",
        ),
        (
            "Two options:\n\n**1. Rebase** — it is tidy.\n\n**2. Merge** — it is safe.\n\nWhich do you want?",
            "Which do you want: rebase or merge?",
        ),
        ("Changed the port. Please rerun:\n\n```sh\nmake smoke\n```", "Please rerun make smoke."),
    ],
)
def test_an_ask_takes_in_what_it_points_to(message, ending):
    assert said(message).endswith(ending)


def test_an_ask_and_a_setback_that_cannot_be_shortened_are_still_mentioned():
    words = " ".join(["very"] * 40)
    message = f"Added the shared scheduler clock. I could not {words} finish. Is it {words} urgent?"
    assert said(message) == "Added the shared scheduler clock. My reply describes a problem. I have a question for you."


def test_counted_parts_are_named():
    message = "Both features are done.\n\n## 1. Dark mode\n\nIt follows the system.\n\n## 2. CSV export\n\nIt streams."
    assert said(message) == "Both features are done: Dark mode and CSV export."


def test_a_list_of_named_changes_is_said_by_their_names():
    items = [f"- **{name}** — `run()` now handles this" for name in ("Retry limit", "Log rotation", "Cache expiry")]
    assert said("Done. Here's what changed:\n\n" + "\n".join(items)).endswith(
        "The changes: retry limit, log rotation, and cache expiry."
    )


def test_a_reply_of_only_lists_is_said_by_its_headings():
    message = "## Backend\n\n- Flask\n- SQLite\n\n## Frontend\n\n- Plain CSS"
    assert said(message) == "My reply covers Backend and Frontend."


def test_two_files_of_one_name_are_told_apart():
    assert said("`web/app.yaml` overrides `api/app.yaml`.") == "app.yaml in web overrides app.yaml in api."


@pytest.mark.parametrize(
    ("opening", "lead"),
    [
        ("Both files created successfully:", "Both files created successfully."),
        ("Created `guide.md`, covering:", "Created guide.md."),
        ("Login is now limited to five tries a minute.", "Login is now limited to five tries a minute."),
    ],
)
def test_the_writer_s_own_lead_beats_a_detail(opening, lead):
    details = "- The loader reads the settings once at startup\n- Each worker gets its own copy of them"
    assert said(f"{opening}\n\n{details}").startswith(lead)


def test_an_item_keeps_the_title_that_makes_it_bad_news():
    assert said("Ported the app.\n\n**Not done:**\n- Code signing") == "Ported the app. Not done: Code signing."


def test_a_review_leads_to_its_gravest_finding():
    message = (
        "**Findings**\n\n1. Low: the helper has an unclear name.\n2. High: the upload handler leaks a file descriptor."
        "\n\nThe rest of the diff reads well."
    )
    assert "upload handler leaks a file descriptor" in said(message)


@pytest.mark.parametrize(
    ("message", "unsaid"),
    [
        ("The cache is too small.\n\nWe could:\n- Drop the oldest entries first\n- Move it to disk", "Drop"),
        ("Tidied the parser.\n\n**Skipped:**\n- Merged the two lexers into a single one", "Merged"),
        ("Done. The fix reorders the checks so that:\n\n- **Guests** see the login page first", "so that"),
        ("Added a stub. It all builds successfully on:\n\n- **Linux** - as before\n- **BSD** - new", "builds on"),
        ("Added the audit log.\n\n- Tests: `bun test` (312 pass)", "bun test."),
        ("Sorted the output. It shows that:\n\n1. One session has a conflict\n2. One is new", "conflict"),
        ("The tests still fail because:\n\n1. **Timers**: too slow\n2. **Ports**: in use", "because."),
        ("Pushed the branch.\n\n::git-push{cwd=/repo}", "cwd"),
        ("Committed the rename. Commit: `3f9a1c2`.", "A commit"),
        ("Added the retry.\n\n```python\nraise Failure('gave up')\n```", "gave up"),
        ("`★ Insight ─────`\nA debounce merges events.\n`──────────`\n\nAdded a debounce to the search.", "merges"),
    ],
)
def test_what_would_mislead_or_mean_nothing_is_left_out(message, unsaid):
    assert said(message).endswith(".")
    assert unsaid not in said(message)
    assert "agent replied" not in said(message)


@pytest.mark.parametrize(
    ("message", "summary"),
    [
        ("", "The agent ended its turn."),
        ("```js\nlet a = 1\n```", "The agent replied with code."),
        ('{"status": "ok"}', "The agent replied with code."),
    ],
)
def test_a_message_without_prose_gets_a_notice(message, summary):
    assert said(message) == summary


def test_fit_leaves_what_fits():
    assert fit("Deployed  the site.\nAll is well") == "Deployed the site. All is well"


def test_fit_keeps_the_bad_news_and_the_question():
    text = f"Deployed the site. {'The logs are quiet and the graphs are flat. ' * 9}The backup failed. Retry it now?"
    assert fit(text, max_words=12) == "Deployed the site. The backup failed. Retry it now?"


def test_fit_cuts_at_a_clause():
    text = "I did not restart the workers, because the queue still holds jobs from the night before"
    assert fit(text, max_words=8) == "I did not restart the workers."


def test_fit_shows_where_it_had_to_break_off():
    assert fit("red green blue and the cyan magenta", max_words=5) == "red green blue…"


def test_a_sentence_that_leans_on_the_problem_comes_after_it():
    message = "| Job | State |\n|---|---|\n| api | ✅ deployed |\n| cron | ❌ down |\n\n"
    briefing = said(message + "The job can't read its secret in the new namespace. An admin has to copy it over.")
    assert briefing.startswith("The job can't read its secret")


def test_lettered_paragraphs_after_an_ask_are_its_options():
    message = "I need to know how you want old rows handled.\n\n**A.** Backfill them\n**B.** Leave them empty"
    assert said(message).lower().endswith("backfill them or leave them empty.")


def test_a_report_that_is_only_a_list_of_files_names_them():
    message = "### What changed\n- `parser.go`: handle CRLF\n- `lexer.go`: 3 new cases\n\n### Checks\n- `go test` ✅"
    assert "parser.go and lexer.go" in said(message)


def test_a_link_to_what_was_just_named_is_not_said_again():
    assert said("Created PR #88: https://example.com/acme/web/pull/88") == "Created PR #88."


@pytest.mark.parametrize(
    ("opening", "briefing"),
    [
        ("You're right—the cache key ignored the locale.", "The cache key ignored the locale."),
        ("Good to know. I switched the parser to streaming.", "I switched the parser to streaming."),
        ("I am truly sorry. I switched the parser to streaming.", "I switched the parser to streaming."),
        ("Committed `a1b2c3d` and pushed to main.", "Committed and pushed to main."),
        ("Merged PR #9 with merge commit `a1b2c3d`.", "Merged PR #9."),
        ("Fixed the flicker and pushed as commit [`a1b2c3d`](https://example.com/c).", "Fixed the flicker and pushed."),
        ('Wrote :codex-file-citation{path="out/report.pdf"} for the audit.', "Wrote report.pdf for the audit."),
        ("Moved the switch to Settings -> Privacy -> Camera.", "Moved the switch to Settings, Privacy, Camera."),
    ],
)
def test_manners_hashes_and_client_markup_leave_a_whole_sentence(opening, briefing):
    assert said(f"{opening}\n{DETAILS}").startswith(briefing)


@pytest.mark.parametrize(
    ("message", "briefing"),
    [
        (
            "Here's my plan for the search page:\n\n1. Add the index\n2. Build the endpoint\n\nShall I start?",
            "The plan for the search page: add the index and build the endpoint. Shall I start?",
        ),
        (
            "I recommend the queue because:\n\n- It needs no migration\n- It can be undone",
            "I recommend the queue because it needs no migration.",
        ),
        ("Release archive ready at `dist/app.zip`:\n\n- 14 files\n- 2.1 MB", "Release archive ready"),
        (
            "The report now includes:\n\n" + "".join(f"- Q{number} totals\n" for number in range(1, 9)),
            "The report now includes: Q1 totals, Q2 totals,",
        ),
    ],
)
def test_a_line_that_leads_into_a_list_is_the_result(message, briefing):
    assert said(message).startswith(briefing)


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("The release branch is now at `b41d7e9`.", "The release branch is now at a new commit."),
        ("Every command ends with the error above.", "Every command ends with the error in my reply."),
        ("I moved the message below the form.", "I moved the message below the form."),
        ("The tag remains at `b41d7e9`.", "The tag remains at the same commit."),
        ("The merge commit is `b41d7e9`, local only.", "The merge commit is local only."),
        ("The new hash is `b41d7e9`.", "The new hash is named in my reply."),
        ("The build from commit `b41d7e9` is live.", "The build from a commit is live."),
        ("There is no `docs/guides/` yet.", "There is no guides folder yet."),
        ("There is no `docs/guides/` directory.", "There is no guides directory."),
    ],
)
def test_a_sentence_still_tells_something_without_its_hash_path_or_page(message, words):
    assert said(message) == words


def test_a_lead_in_is_not_said_without_its_object():
    files = "- `Logo.tsx` — inline drawing\n- `Tour.tsx` — modal with a frame\n- `Card.tsx` — banner with a count"
    assert not said(f"Committed. The commit includes:\n\n{files}").endswith("includes.")


def test_questions_under_several_headings_are_counted_together():
    message = """Let me settle the format first.

## Format questions

1. Which encoding should a frame have?
2. Should each frame be compressed alone?

## Delivery questions

3. Should late viewers get earlier frames?
4. Do frames need a sequence number?"""
    assert "I have 4 questions. First, which encoding" in said(message)


def test_options_with_question_marks_are_still_options():
    message = """The migration failed because the table already exists.

Would you like to:
1. Inspect the table?
2. Adjust the migration?
3. Mark it as run?

Please specify how you'd like to proceed!"""
    assert "inspect the table, adjust the migration, or mark it as run?" in said(message)


def test_a_possible_cause_is_not_told_as_a_fact():
    message = """The remote doesn't exist, or you have no access to it. A few possible causes:

1. The repo hasn't been created yet
2. The name in the address is wrong

Once it exists, try pushing again."""
    assert "hasn't been created" not in said(message)


def test_a_sample_of_json_is_not_read_out():
    message = 'Update complete.\n\nA top-level section was added: `{"a": "kind of", "b": "part of"}`.\n' + DETAILS
    assert "{" not in said(message)
