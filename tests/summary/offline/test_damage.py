"""Work or data that the agent destroyed may still be saved, if the user hears of it soon."""

import pytest

from narrator.events import BAD_NEWS
from narrator.summary.offline.summarize import summarize

REPORT = """The date helpers now share one module, and all 58 tests pass. Most of the callers only needed a new import.

{}

I didn't run the browser suite, since it needs a display. The old helpers still have to be taken out of the guide."""


@pytest.mark.parametrize(
    ("admission", "heard"),
    [
        ("To start over I ran `git restore .`, and that wiped your uncommitted edits to the header.", "wiped your"),
        ("While tidying up I ran the seed script, which also overwrote your local bookings.", "overwrote your"),
        ("I cleared the cache folder first. That deleted your unsaved notes as well.", "deleted your unsaved"),
        ("Along the way I accidentally dropped the `members` table in the staging database.", "dropped the members"),
        ("I removed the uploads folder by mistake while clearing the build output.", "removed the uploads"),
        ("I reset the branch to get a clean start. Your changes to the pricing page are lost.", "are lost"),
        ("The stash had been cleared, so anything you edited since Monday is gone.", "is gone"),
        ("You had uncommitted work in the theme folder. My checkout overwrote it.", "overwrote your work"),
        ("I force-pushed over your two commits on the release branch.", "over your two commits"),
    ],
)
def test_damage_is_said_before_any_other_caveat(admission, heard):
    briefing = summarize(REPORT.format(admission))
    assert heard in briefing.summary
    assert briefing.outcome in BAD_NEWS


def test_damage_is_said_without_its_story_to_leave_room_for_the_ask():
    message = (
        "I have to own up to a mistake.\n\nTo get rid of an experiment that had gone wrong I ran a hard reset on "
        "the whole folder, and that wiped your unsaved edits to the map.\n\n"
        "Can you look in the editor's history and see whether it still has the older copy?"
    )
    summary = summarize(message).summary
    assert "I wiped your unsaved edits to the map." in summary
    assert summary.endswith("?")


@pytest.mark.parametrize(
    "remark",
    [
        "I deleted your old branches, as you asked.",
        "I discarded your uncommitted edits, as you asked.",
        "I overwrote your installed copy with the new build.",
        "I never overwrote your local settings.",
        "None of your changes were lost.",
        "A plain checkout would have wiped your uncommitted edits, so I stashed them.",
        "If you reset now, your changes are lost.",
        "Previously, each deploy overwrote your saved filters.",
        "I fixed the bug that wiped your saved filters.",
        "Your warnings are gone.",
        "You can now undo a booking that was deleted by mistake.",
    ],
)
def test_damage_that_was_wanted_avoided_or_fixed_is_no_setback(remark):
    assert summarize(f"The date helpers now share one module, and all tests pass. {remark}").outcome not in BAD_NEWS
