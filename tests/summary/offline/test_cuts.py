"""Every way to shorten or reword a sentence must be one that a colleague could have said."""

import pytest

from narrator.summary.offline.clauses import wordings
from narrator.summary.offline.pointers import with_pointer
from narrator.summary.offline.sentences import read


def ways_to_say(markdown, anchor=""):
    (sentence,) = read(markdown)
    return [" ".join(wording.text.split()) for wording in wordings(sentence.plain, anchor)]


@pytest.mark.parametrize(
    ("sentence", "ending"),
    [
        ("I tested by restarting the server with many clients attached.", "I tested."),
        ("This error happens because the table is created twice.", "happens."),
        ("Every input has a visible, associated label.", "a visible."),
        ("All the new tests pass, along with the old suite.", "along."),
        ("The type checker still reports nine errors, all in the plugin loader.", ", all."),
        ("The jobs never started, and the log says why: the account has no minutes left.", "says why."),
        ("Deep links are set up, and on the debug build, tapping an invite opens the app.", "debug build."),
        ("It watches the folder, and whenever a scan appears, it renames the file.", "appears."),
        ("The migration fixed both faults, added the index, and reran the suite.", "faults, added the index."),
        ("Two glitches remain: the avatar is clipped, and the menu opens too far left.", "is clipped."),
        ("Removed the flag, which has been at full rollout since spring.", "rollout."),
        (
            "I removed the debug prints, the scratch script, and the sleep I added for the race.",
            "prints, the scratch script.",
        ),
        ("The six agents have no `model:` field, so they inherit it.", "no model."),
        ("Switched to cursor paging, keyed on `(created_at, id)` (`events.rs:74`).", "keyed on."),
        ("The config in the repo points at a storage bucket that no longer exists.", "bucket."),
        ("Two rows are blank, as the vendor's sheet ends before that section.", "ends."),
        ("You could go back to streaming via (2), but it is more work.", "via, but it is more work."),
        ("Say the word and I'll drop the old remote.", "the word."),
        ("Paste the text of the page here, or", ", or."),
        ("The figure is my guess for typical U.S. rooftops.", "U.S."),
    ],
)
def test_a_sentence_is_not_cut_before_its_point(sentence, ending):
    said = ways_to_say(sentence)
    assert said
    assert not [text for text in said if text.endswith(ending)]


def test_a_lone_mark_does_not_end_a_sentence():
    assert len(read("The earlier ! command had no effect.")) == 1


def test_a_series_that_is_cut_gets_its_and_back():
    said = ways_to_say("The worker fetched the file, resized the image, and stored the result.")
    assert "The worker fetched the file and resized the image." in said


def test_a_clause_is_not_cut_from_its_subject():
    said = ways_to_say("The server took the login but refused the push.", "refused the")
    assert "Refused the push." not in said


@pytest.mark.parametrize(
    ("sentence", "said"),
    [
        ("It's committed on the release branch as 415809a.", "It's committed on the release branch."),
        ("Fixed and pushed as **3f9a1c2**.", "Fixed and pushed."),
        ("The stage is merged into main, ending at `51a3ce4`.", "The stage is merged into main."),
        ("The merge sits on top of upstream's `397d3d1`.", "The merge sits on top of upstream's commit."),
        ('I committed it as **`3f9a1c2` "Add a guide"**.', 'I committed it as "Add a guide".'),
        ("The push worked: 415809a is on the server.", "The push worked: the commit is on the server."),
        ("**Committed** `133a5cb` — four files changed.", "Committed — four files changed."),
        ("Wrote the tests after the code was in place ❌", "Wrote the tests after the code was in place: failed."),
        ("Done — commit `da1eeaf`.", "Done — committed."),
        ("Both are now one commit, `9c95d75`, on the main branch.", "Both are now one commit on the main branch."),
        ("I pushed, so `b2c6d94` and `56ce9a7` are upstream.", "I pushed, so some commits are upstream."),
        ("I opened PR #10 against main: https://github.com/acme/shop/pull/10", "I opened PR #10 against main."),
        ("The preview is live here: https://shop.example.com/a/1", "The preview is live at shop.example.com."),
        ("The repository https://github.com/acme/shop.git is empty.", "The repository acme/shop is empty."),
        ("Use File → Open Folder to see it.", "Use File, Open Folder to see it."),
        ("`pytest` *(fails: it is not installed).*", "Pytest fails: it is not installed."),
        ("Pushed the branch. Latest commit: `cc96f68`.", "Pushed the branch."),
        ("1.1 The merge never started.", "The merge never started."),
        ("The build is red — here's the breakdown of the errors.", "The build is red."),
        ("Open chrome://inspect and look at the worker.", "Open chrome inspect and look at the worker."),
        ("Still backward → I fix the axis first.", "Still backward: I fix the axis first."),
        ("Developer Portal → Bot → enable the intent → Save.", "Developer Portal, Bot, then enable the intent, Save."),
    ],
)
def test_what_is_only_for_the_eye_leaves_a_whole_sentence(sentence, said):
    assert ways_to_say(sentence)[0] == said


@pytest.mark.parametrize(
    ("ask", "pointing"),
    [
        ("Approve this plan?", "Approve the plan in my reply?"),
        ("Run this one-time cleanup to clear the sheet.", "Run the one-time cleanup in my reply to clear the sheet."),
        ("Want me to do that, or stop here?", "Want me to do what my reply describes, or stop here?"),
        ("Which of these is easiest for you?", "Which of the options in my reply is easiest for you?"),
        ("Which way?", "Which of the options in my reply do you want?"),
        ("Then restart the terminal.", "After the steps in my reply, restart the terminal."),
        ("Shall I apply these two fixes?", "Shall I apply the two fixes in my reply?"),
        ("Once you've done that, send me the URL.", "After the steps in my reply, send me the URL."),
        ("Run those in your terminal.", "Run the commands in my reply in your terminal."),
        ("Should I export this session?", ""),
        ("Want me to commit these changes?", ""),
        ("Is that your config?", ""),
        ("Tell me and I'll do it.", ""),
        ("Should I commit all of these?", ""),
        ("Run the command in my reply, then do that again.", ""),
    ],
)
def test_an_ask_that_points_can_say_where_to_look(ask, pointing):
    assert with_pointer(ask) == pointing


@pytest.mark.parametrize(
    ("sentence", "misleading"),
    [
        (
            "It is not ready to merge: the lint passes, but two audits are red.",
            "It is not ready to merge: the lint passes.",
        ),
        ("The loader drops and recreates the table on every run.", "The loader drops."),
        ("Say yes and I'll carry out the first two.", "Say yes."),
        ("Linked files, such as the logs, stay where they are.", "Linked files."),
        ("I only have the test account, plus the admin key that you sent.", "I only have the test account."),
        ("Would you like to start by merging the two lexers, or wait?", "Would you like to start, or wait?"),
        (
            "The note says that the retry limit exists to spare the mail server.",
            "The note says that the retry limit exists.",
        ),
    ],
)
def test_no_cut_leaves_half_a_point(sentence, misleading):
    assert misleading not in ways_to_say(sentence)
