"""A need or a setback counts, however much good news stands around it."""

import pytest

from narrator.summary.offline.summarize import summarize

REPORT = """I moved the retry logic into `client.py`, so a slow server no longer holds up the worker pool.

- `send()` now backs off three times
- The settings are read once at start
- Each attempt is logged with its delay

"""
WRAP_UP = " The unit tests pass, and the changes are committed on your branch."


@pytest.mark.parametrize(
    ("closing", "said"),
    [
        ("I'm holding off on the push until you've had a look.", "until you"),
        ("I won't run the migration until you give the OK.", "until you"),
        ("Over to you for the merge.", "Over to you"),
        ("The redirect has to be registered first, and only you can do that.", "only you"),
        ("Type **yes** to continue.", "Type yes"),
        ("Check the column names before I run the import.", "column names"),
        ("Standing by for the staging password.", "staging password"),
        ("It's your call whether we keep the old endpoint.", "your call"),
        ("I'd like your OK before deleting the old bucket.", "your OK"),
        ("I need a yes or no on dropping the column.", "yes or no"),
        ("I can't go further without the sample file.", "sample file"),
        ("Give me a shout when the runner is back up.", "runner"),
        ("Let me know how you'd like to handle the duplicates.", "duplicates"),
        ("Test it on your phone and report what happens.", "phone"),
        ("Tick the rows to keep and I'll delete the rest.", "Tick the rows"),
        ("Plug the board in. I'll flash it after that.", "Plug the board"),
        ("The last step is yours: point the docs record at the new host.", "point the docs record"),
        ("Download a fresh key and put it in `app/`; I'll send a test message then.", "fresh key"),
        ("All that's left is for you to merge the PR.", "merge the PR"),
    ],
)
def test_the_agent_says_that_it_waits(closing, said):
    briefing = summarize(f"{REPORT}All 31 tests pass.\n\n{closing}")
    assert briefing.needs_user
    assert briefing.outcome != "done"
    assert said in briefing.summary


@pytest.mark.parametrize(
    "closing",
    [
        "The script pauses until you press Enter.",
        "The dialog now asks users to type yes to continue.",
        "Only you can see drafts, since they are private by default.",
        "The CLI waits for your confirmation before deleting anything.",
        "Nothing is left for you to do.",
        "I checked the column names before I ran the import.",
        "I'll carry on by myself once the emulator has booted.",
        "Deploy kicked off. I'll check it in a minute.",
        "Let me know if the log is too chatty and I'll trim it.",
        "I held off on renaming the module, as you asked.",
    ],
)
def test_other_talk_of_waiting_needs_nobody(closing):
    assert not summarize(f"{REPORT}All 31 tests pass.\n\n{closing}").needs_user


@pytest.mark.parametrize(
    ("setback", "said"),
    [
        ("The deploy didn't take.", "didn't take"),
        ("The CSV export didn't make it in.", "didn't make it"),
        ("The push bounced because the branch is protected.", "bounced"),
        ("The memory leak is still there.", "still there"),
        ("Login is broken on Safari as a side effect.", "broken"),
        ("Response times got worse, from 80 ms to 140 ms.", "worse"),
        ("Coverage dropped below the 80% gate.", "below"),
        ("I skipped the mobile part.", "skipped"),
        ("I commented out two tests to get there.", "commented out"),
        ("The end-to-end run never finished.", "never finished"),
        ("The merge has conflicts in two files.", "conflicts"),
    ],
)
def test_a_commit_does_not_mend_what_went_wrong_before_it(setback, said):
    briefing = summarize(REPORT + setback + WRAP_UP)
    assert briefing.outcome != "done"
    assert said in briefing.summary


def test_a_test_that_fails_on_the_old_code_is_good_news():
    assert summarize(f"{REPORT}The new test fails on the old code and passes now.{WRAP_UP}").outcome == "done"


@pytest.mark.parametrize(
    "setback",
    [
        "The PDF export doesn't open anymore.",
        "Search doesn't return any results anymore.",
        "I can't push to the remote anymore.",
        "Users can't sign in with Google anymore.",
        "I couldn't reproduce the crash again, so the fix is a guess.",
    ],
)
def test_a_denial_that_could_tell_of_a_fix_is_not_taken_for_one(setback):
    assert summarize(f"{REPORT}The unit tests pass. {setback}").outcome != "done"
