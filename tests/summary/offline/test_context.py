"""A briefing must make sense to someone who has not seen the message."""

import pytest

from narrator.summary.offline.clauses import wordings
from narrator.summary.offline.summarize import summarize

FILLER = (
    "\n\n" + "".join(f"- Moved the {part} into a module of its own\n" for part in ("reader", "writer", "queue")) + "\n"
)


def said(message):
    return summarize(message).summary


@pytest.mark.parametrize(
    ("ask", "ending"),
    [
        ("Run this in your terminal:\n\n```\nmake deploy\n```", "Run make deploy in your terminal."),
        ("Can you run:\n\n```\ndocker logs web --tail 50\n```", "Can you run the docker logs web command?"),
        ("Please add this to your profile:\n\n```\nA=1\n```", "Please add what my reply shows to your profile."),
        ("Please run these two commands:\n\n```\nA\nB\n```", "Please run the two commands in my reply."),
        (
            "Please open Settings → Keys → New and paste the key here.",
            "open Settings, Keys, New and paste the key here.",
        ),
        ("Please go to Projects → Deployments → click Redeploy.", "go to Projects, Deployments, then click Redeploy."),
        ("Please make the file look like this:\n\n```\nA=1\n```", "make the file look as my reply shows."),
        ("You'll need to either:\n\n- Grant write access\n- Copy the file", "to grant write access or copy the file."),
        (
            "You can do either of these:\n\n**Option A: delete it on the web.** Open the settings.\n\n"
            "**Option B: give me the permission.** Run the login again.",
            "delete it on the web, or give me the permission.",
        ),
        ("Should I commit it now? Or wait for the review?", "Should I commit it now? Or wait for the review?"),
    ],
)
def test_an_ask_does_not_point_at_the_page(ask, ending):
    assert said(f"I couldn't deploy the site.{FILLER}{ask}").endswith(ending)


def test_a_question_about_something_unsaid_says_where_to_look():
    code = "```sql\nALTER TABLE orders DROP COLUMN legacy_total;\n```"
    briefing = said(f"The orders table has a column that nothing reads.\n\n{code}\n\nShall I go ahead?")
    assert briefing.endswith("Shall I go ahead with what my reply describes?")


@pytest.mark.parametrize(
    ("message", "unsaid"),
    [
        ("Added the key to the settings.\n\n```\n.env\n```\n\nThat file is already ignored by git.", "That file"),
        (f"Split the importer.{FILLER}**The part that took longest.**\n\nThe writer had no tests.", "The part"),
        (f"Split the importer.{FILLER}Done so far:\n\n- Moved the cache too", "Done so far"),
        ("Changed the sign-up flow to exactly:\n\n1. **Log in**\n2. **Pick a name**", "to exactly."),
        (f"Added a name check.{FILLER}It now shows a spinner → then a tick.", "to then"),
        (
            "A plan is one of two things.\n\n- **A:** A plan is shared by all sites.\n- **B:** A plan is for one site.",
            "B:",
        ),
        (f"Added archives.{FILLER}The list now shows corrupted files like this:\n\n```\nx !BAD\n```", "like this"),
        (f"There are uncommitted changes.{FILLER}These changes are still uncommitted.", "still uncommitted"),
        (f"Split the importer.{FILLER}Build caches—including `dist/` and `out/`—were not removed.", "Build caches."),
    ],
)
def test_what_cannot_stand_alone_is_left_out(message, unsaid):
    assert unsaid not in said(message)


@pytest.mark.parametrize(
    ("message", "opening"),
    [
        ("Removed:\n\n- The search box\n- The zoom buttons", "Removed: the search box and the zoom buttons."),
        (
            "Created a short guide for contributors at:\n\n- [GUIDE.md](GUIDE.md)",
            "Created a short guide for contributors.",
        ),
        ("# ✅ Release fixes completed\n\n| Fix | State |\n|---|---|\n| Login | ✅ |", "Release fixes completed."),
        ("Installed the tool at `C:\\Program Files\\Git Tools\\gt.exe`.", "Installed the tool at gt.exe."),
        ("Committed with `3f9a1c2`.", "Committed."),
        ("Committed `3f9a1c2`. Nothing else changed.", "Committed. Nothing"),
        ("Pushed the draft to PR #6, commit `3f9a1c2`.", "Pushed the draft to PR #6."),
    ],
)
def test_the_opening_is_said_whatever_its_shape(message, opening):
    assert said(message).startswith(opening)


def test_a_labelled_sentence_is_not_cut_before_its_main_clause():
    said = wordings("Your run:\xa0before you stopped it, it had moved the files, and it had written the log.")
    assert "Your run:\xa0before you stopped it." not in [wording.text for wording in said]


def test_the_bad_half_of_a_blocker_is_never_cut():
    result = "Added " + ", ".join(f"a {part} for the billing page" for part in ("filter", "chart", "table", "footer"))
    briefing = said(f"{result}.\n\nBlocker:\n\n- The second push reached the server but was rejected with a 403.")
    assert "was rejected" in briefing


def test_an_answer_that_is_an_order_stays_first():
    rest = "This works the same way for tables and for images, since each is wrapped in a container of its own."
    assert said(f"Yes — wrap it in the centering helper:\n\n```\ncenter(x)\n```\n\n{rest}").startswith("Yes")


def test_an_offer_is_said_when_there_is_room():
    message = "Two commits created:\n\n- `0dfad2a` — Add a guide\n- `62a63c8` — Add a licence\n\nWant me to push these?"
    assert said(message).endswith("Want me to push these?")


@pytest.mark.parametrize(
    ("closing", "ask"),
    [
        ("I could also cache the parsed files. Want me to do that?", "Want me to cache the parsed files?"),
        (
            "I can raise the limit. I can also add a warning. Want either?",
            "Want me to raise the limit or add a warning?",
        ),
    ],
)
def test_an_offer_takes_in_what_it_offers(closing, ask):
    assert said(f"Split the importer.{FILLER}{closing}").endswith(f". {ask}")


@pytest.mark.parametrize(
    ("listed", "ask"),
    [
        ("It knows two commands:\n\n- `RS` restarts the game\n- `MD` prints the memory", "Which would you prefer?"),
        ("I compared the totals:\n\n| Month | Gap |\n|---|---|\n| Jan | 0 |\n| Feb | 12 |", "Which date should count?"),
        ("Plan:\n\n1. Add a field\n2. Switch the clients over", "Which is less bad for you?"),
        ("To sign in:\n\n1. Open the login page\n2. Enter the code", "Choose your work account."),
    ],
)
def test_facts_and_steps_are_not_offered_as_a_choice(listed, ask):
    assert " or " not in said(f"I couldn't finish the report.\n\n{listed}\n\n{ask}")


def test_a_shortened_command_cannot_be_taken_for_the_whole():
    assert "the git push origin command" in said("Please run `git push origin --delete release/2031-spring-freeze`.")


@pytest.mark.parametrize(
    ("message", "heard"),
    [
        ("**Critical issue found**: the disk is full. That is why the build hangs." + FILLER, "disk is full"),
        ("Pushed the branch." + FILLER + "**Next step (I can't do this without `gh`):** open the PR.", "can't do this"),
        ("The bundle is stale." + FILLER + "If you say yes, I'll do three things:\n\n```\nA\n```", "my reply"),
    ],
)
def test_an_announcement_is_not_said_in_place_of_its_news(message, heard):
    assert heard in said(message)


def test_things_are_not_counted_without_one_being_said():
    causes = "\n\n".join(f"{n}. **It may be a {cause}.** {FILLER.strip()}" for n, cause in ((1, "draft"), (2, "lock")))
    assert "causes" not in said(f"The page asks visitors to log in.\n\nTwo likely causes, and the fix:\n\n{causes}")


def test_a_numbered_list_goes_on_after_text_that_was_not_indented():
    options = (f"{n}. **{name}**:\n```\nlayout\n```\nThe apps call it." for n, name in ((1, "Library"), (2, "Service")))
    briefing = said("You have two options:\n\n" + "\n\n".join(options) + "\n\nWhich approach fits you?")
    assert briefing.lower().endswith("library or service?")


def test_the_agent_s_own_steps_are_not_given_as_orders():
    steps = "- create the skill folder\n- add the reference pages\n- update the workflow\n- validate both skills"
    briefing = said(f"I can't edit files in plan mode.\n\nOnce you switch modes, I'll carry out the plan:\n\n{steps}")
    assert "Create the skill" not in briefing


@pytest.mark.parametrize(
    ("warning", "heard"),
    [
        ("**Rotate that mail key now.** It was pasted into a prompt.", "Rotate that mail key"),
        ("**The database password is in this session's transcript:** I read the file.", "password is in"),
        ("The deploy token was exposed by the debug page.", "token was exposed"),
    ],
)
def test_a_secret_that_got_out_is_said_before_any_other_caveat(warning, heard):
    caveats = "- **The graph is still unfinished:** it isn't built.\n- I didn't run the slow tests on the new importer."
    assert heard in said(f"Split the importer.{FILLER}Things you should know:\n\n- {warning}\n{caveats}")


def test_a_step_that_failed_over_a_leaked_secret_is_still_a_setback():
    message = f"Split the importer.{FILLER}The push was rejected because a token was exposed by the fixture."
    assert summarize(message).outcome == "partial"


def test_counted_things_that_failed_are_news():
    assert "Two steps for the release failed" in said(f"Split the importer.{FILLER}Two steps for the release failed.")


def test_the_opening_keeps_its_own_objection():
    opening = "I connected the queue to the new page and wrote the report, but the queue has not been run end to end."
    assert "not been run" in said(f"{opening}{FILLER}What's left:\n\n- Deployment, which needs the database address.")
