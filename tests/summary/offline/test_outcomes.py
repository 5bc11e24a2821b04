"""What came of the turn, and whether the user is needed."""

import pytest

from narrator.events import BAD_NEWS
from narrator.summary.offline.summarize import summarize

OUTCOMES = {
    "failed": [
        "The build failed.",
        "Failed.",
        "3 tests failed.",
        "CI is red.",
        "That didn’t work.",
        "The build still fails when I run it.",
        "The tests don't pass.",
        "The server crashed on startup.",
        "npm install exited with code 1.",
        "Error: no such file or directory",
        "Still broken. The same error appears after clearing the cache.",
        "I tried three approaches, and none of them fixed the leak. I've reverted my changes.",
        "The upgrade isn't possible: `sharp` has no build for Node 23. I rolled everything back.",
        "I apologize, but I'm having trouble editing the file.",
        "I read the logs. I compared the two environments. I could not determine the cause.",
    ],
    "blocked": [
        "Permission denied.",
        "There's no `billing` folder in this checkout. Which branch has it?",
        "The linter isn't installed. Run this in your terminal:\n\n```\npip install ruff\n```",
        "I need your approval to continue.",
        "I can't reach the database. Is the VPN on?",
        "The sandbox is read-only, so I can't write any files.",
    ],
    "partial": [
        "Done, but two tests fail.",
        "Fixed 3 of 5 lint errors.",
        "I wrote the parser. Test status: 45/52 passing.",
        "Committed the change. The push was rejected. All tests now pass.",
        "Fixed the date bug. 3 tests failed. The other 40 now pass.",
        "Implemented the CSV export. The PDF export needs a new library, so I left that for later.",
        "Updated the schema. I wasn't allowed to run the migration.",
        "Cleaned up the imports. mypy now reports 7 errors.",
        "Started the server. The health check returns a 500.",
        "I changed the query, but now the dashboard shows no data.",
        "I've made the edits. The pre-commit hook rejected the commit.",
        "Added paging.\n\n## Testing\n- `pytest` (fails: missing dependency)",
        "Added the button.\n\n**Verification**\n- `npm test` could not start",
        "Added the cache.\n\n| Check | Result |\n|---|---|\n| Unit | ✅ |\n| Integration | ❌ |",
        "Ported the app.\n\n- [x] Login\n- [ ] Windows installer",
        "Ported the app.\n\n## Still to do\n- Code signing",
        "Fixed the first race, which exposed a second one: shutdown deadlocks.",
        "Login and logout are implemented. Password resets aren't.",
        "Converted 41 files. Three with dynamic imports are left as they were written.",
        "Opened the PR. CI came back with a failure on Windows.",
        "Deployed the endpoint. My smoke test got a 401.",
        "Added the model. The tool wanted to wipe your data, so no migration exists.",
        "Added the page.\n\n- Tests: 31 pass\n- Push: remote returned 403",
        "Updated the parser.\n\nTest results:\n\n```\n2 failed, 31 passed\n```",
        "Wrote the handler. Before it can go live, set the secret in the dashboard.",
        "Committed the change. `git push` returned `Could not resolve host`.",
        "Wrote the script. It hasn't touched the bucket because there are no credentials.",
        "Ported the suite. Seven that rely on timers are skipped.",
        "Implemented the refresh flow. Revocation is a stub.",
        "Restarted nginx. The browser gives the same handshake error.",
    ],
    "done": [
        "Done.",
        "All 12 tests pass, no failures",
        "0 failed, 40 passed.",
        "It works now.",
        "The build no longer fails.",
        "Fixed the failing test.",
        "I added a retry for failed uploads.",
        "Added validation, so the form shows an error when the upload fails.",
        "The login bug is fixed. The refresh was failing because a check was inverted.",
        "Fixed the crash on launch. The app crashed because a folder didn't exist.",
        "The tests failed on a stale snapshot. I regenerated it, and all 58 pass.",
        "Wrote a regression test. It fails on the old code and passes with the fix.",
        "Added a health check. It returns 503 while the database is down.",
        "Added three tests:\n\n1. Login succeeds\n2. Login fails with a wrong password\n3. Logout works",
        "Renamed the flag. Four tests fail, but those failures are pre-existing.",
        "Updated the docs.\n\n## Blockers\n\nNone.",
        'Changed the message to "The build failed."',
        "Added a request ID, so support can look up which call failed.",
        "Removed the old handlers. Nothing else used them, and I didn't need to touch the router.",
        "Added an index. It doesn't lock the table, and the old queries still work.",
        "Added a guard so the worker doesn't start twice.",
        "Renamed the class. I left the table alone, as you asked.",
        "Built the gate, but nothing is committed or pushed.",
        "Released 2.4. The first upload timed out, but the retry went through.",
        "Fixed. The map had no lock, and the race detector failed on it. It has a mutex now.",
        "API error handling is now in one middleware.",
    ],
    "answer": [
        "Yes.",
        "The build fails when `NODE_ENV` is unset, because the loader reads it eagerly.",
        "The flag tells git to fail at once.",
        "I reviewed the diff and found no problems.",
    ],
    "plan": ["Here's my plan:\n\n1. Add a column\n2. Backfill the rows\n\nShall I start?"],
}
NEEDED = [
    "Which one?",
    "Opened the PR. Who should I add as a reviewer?",
    "The tag is missing. Create it on the server and I'll publish.",
    "Proceed? (y/n)",
    "Committed. My edit to the README never applied. Want me to fix it in another commit?",
    "I can't edit files in plan mode. Switch to build mode and I'll apply it.",
    "I won't start the server myself. Run it in your own terminal.",
    "That link is dead. Send a working one.",
    "Postgres or SQLite?",
    "The tool isn't on this shell's PATH. Run this in your terminal:\n\n! make deploy",
    "The mirror is down.\n\nPlease approve by replying: “use the backup”.",
    "Two fonts would do. The options are:\n\n1. Keep Times\n2. Buy Minion\n\nWhat would you like to do?",
    "Wired up the webhook.\n\n**Your move:** add the signing secret in the dashboard.",
    "Waiting for your input.",
    "Installed the client. Authenticate with:\n\n```\n! acme login --web\n```",
    "The export holds no key. I would need either:\n\n1. The file's URL\n2. A valid key",
    "I found 14 unused files. Confirm and I'll delete them.",
    "I can use a trigger or application code. Tell me which you prefer.",
    "Your session has expired. Run `aws sso login` and I'll retry.",
    "I've added the OAuth flow. You'll need to register the redirect URL before it works.",
    "Updated the test. Please rerun:\n\n```\nmake e2e\n```",
    "The parser drops the last row. Would you like me to fix it?",
    "Added the index. Should I commit it separately, or squash it into the last commit?",
]
NOT_NEEDED = [
    "Fixed the pager. Want me to open a PR?",
    "Added the dark theme. Let me know if you'd like any tweaks!",
    "All set! Is there anything else you'd like me to help with?",
    "Deployed. Have a look and let me know what you think!",
    "Renamed the flag. If that matters to a script, let me know and I can add an alias.",
    "Renamed the class, and the tests pass. Say OK and I'll commit it.",
    "Hello! How can I help you today?",
    "I corrected the import. Do you have any other tasks for me?",
    "Why is it slow? Because every row triggers its own query.",
    "Two links are stale. If you want, I can update them.",
    'Changed the prompt to "Are you sure?"',
    "Added the check:\n\n```js\nconst name = user?.name ?? ask('Who are you?')\n```",
]


@pytest.mark.parametrize(("outcome", "message"), [(name, text) for name, texts in OUTCOMES.items() for text in texts])
def test_outcome(outcome, message):
    assert summarize(message).outcome == outcome


@pytest.mark.parametrize(
    "doubt",
    [
        "Memory still grows, just more slowly.",
        "The layout is the same, though six snapshots differ.",
        "Deleted files aren't dropped from the index.",
        "The GPU column is empty.",
    ],
)
def test_work_with_an_unexplained_doubt_is_not_called_done_and_the_doubt_is_said(doubt):
    edits = "".join(f"- Moved the {part} into a module of its own\n" for part in ("reader", "writer", "cache", "queue"))
    briefing = summarize(f"Reworked the file watcher.\n\n{edits}\n{doubt}")
    assert briefing.outcome == "answer"
    assert doubt in briefing.summary


def test_work_that_waits_for_the_user_is_not_called_done():
    briefing = summarize("I added logging. Can you trigger the bug again and share the output?")
    assert briefing.needs_user
    assert briefing.outcome != "done"


def test_a_failure_that_is_only_a_list_s_first_value_is_said():
    briefing = summarize(
        "The motors are off on both arms. No further motion was made.\n\n"
        "- **Outcome:** Failed; the carton slipped.\n- **Elapsed:** 15 minutes.\n\n"
        "Updated the lessons on grip depth, joint tracking and shutdown, and committed them with the day's report."
    )
    assert briefing.outcome in BAD_NEWS
    assert "the carton slipped" in briefing.summary


def test_a_hint_about_the_next_step_is_no_bad_news():
    assert (
        summarize("Pushed. Because the upstream isn't set yet, git may ask for a branch name.").outcome not in BAD_NEWS
    )


@pytest.mark.parametrize("message", NEEDED + NOT_NEEDED)
def test_needs_user(message):
    assert summarize(message).needs_user == (message in NEEDED)


@pytest.mark.parametrize(
    ("message", "outcome", "needs_user", "summary"),
    [
        (
            'API Error: 529 {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}',
            "failed",
            False,
            "The turn stopped on API error 529: Overloaded.",
        ),
        (
            "Invalid API key · Please run /login",
            "blocked",
            True,
            "The turn stopped on an authentication error: Invalid API key. Please run the login command.",
        ),
        (
            "[API Error: Please send a new prompt to continue.]",
            "blocked",
            True,
            "The turn stopped on an API error. Please send a new prompt to continue.",
        ),
        (
            "Your account has been disabled · Ask your admin to enable it",
            "blocked",
            True,
            "Your account has been disabled. Ask your admin to enable it.",
        ),
        ("You've hit your usage limit. Buy more credits.", "blocked", False, "You've hit your usage limit."),
        ("You've hit your limit · resets 3pm", "blocked", False, "You've hit your usage limit. It resets at 3pm."),
    ],
)
def test_a_client_s_own_error_is_put_into_words(message, outcome, needs_user, summary):
    briefing = summarize(message)
    assert (briefing.outcome, briefing.needs_user, briefing.summary) == (outcome, needs_user, summary)


def test_an_open_row_in_a_table_of_steps_is_bad_news():
    table = "Migration complete.\n\n| Step | Result |\n|---|---|\n| Convert views | Done |\n| Drop the shim | {} |"
    assert summarize(table.format("Skipped: one file has no types")).outcome == "partial"
    assert summarize(table.format("Done")).outcome == "done"


def test_waiting_for_a_word_from_the_user_is_an_ask():
    assert summarize("The next step drops a table, and I won't do that without a go-ahead from you.").needs_user
