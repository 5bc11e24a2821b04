"""Asks whose matter is in a list, a block of code or an earlier option."""

import pytest

from narrator.summary.offline.options import with_option_named
from narrator.summary.offline.sentences import read
from narrator.summary.offline.summarize import summarize
from tests.summary.offline.test_wording import DETAILS, said

WORK = f"Moved the scheduler to a shared clock.\n{DETAILS}"
WAYS = """The importer stops on duplicates.

- **A. Skip them.** The first row wins, and the others are written to a report.
- **B. Merge them.** Later rows fill in the fields that earlier ones left empty.

How each affects the rest:

- **Speed:** skipping is about twice as fast on the sample file.
- **Audit:** merging needs a new history table.

"""


@pytest.mark.parametrize(
    ("message", "ask"),
    [
        ("Please fully restart the worker:\n```\npkill worker\n```", "Please fully restart the worker."),
        ("**Please run the following command:**\n```\nmake smoke\n```", "Please run make smoke."),
        ("Run this and tell me what it prints:\n```\nmake smoke\n```", "Run make smoke and tell me what it prints."),
        ("Please paste the output of:\n```\nlsblk -f\n```", "Please paste the output of the command in my reply."),
        (
            "Please replace the block with:\n```\nproxy_pass http://app;\n```",
            "Please replace the block with what my reply shows.",
        ),
        (
            "Since the timers in the billing worker and the report builder still read the wall clock and would each "
            "need a migration with a flag, a backfill and a staged rollout across all three regions, do you want "
            "the timers moved in this branch?",
            "Do you want the timers moved in this branch?",
        ),
        ("If the checks pass, should I merge the branch?", "If the checks pass, should I merge the branch?"),
    ],
)
def test_an_ask_is_said_in_words_that_need_no_page(message, ask):
    assert said(WORK + message).endswith(ask)


@pytest.mark.parametrize(
    ("closing", "words"),
    [
        ("Which way do you want to go?", "skip them or merge them?"),
        ("Which do you want for the importer — A or B?", "for the importer: skip them or merge them?"),
        ("Want me to go with B?", "go with the “Merge them” option?"),
    ],
)
def test_lettered_options_go_by_their_names(closing, words):
    assert said(WAYS + closing).endswith(words)


def test_an_open_question_keeps_its_options_though_it_says_or():
    message = "How should blank or broken rows be handled?\n\n1. Stop the import\n2. Skip the row\n3. Ask each time"
    assert said(message).endswith("handled: stop the import, skip the row, or ask each time?")


def test_a_choice_is_asked_once():
    message = "The upload is too large.\n\nShould I:\n\n1. Raise the limit\n2. Split the file\n\nWhich do you prefer?"
    assert said(message) == "The upload is too large. Should I raise the limit or split the file?"


def test_a_list_of_questions_is_counted():
    questions = [
        "Should a booking that is cancelled on the day itself still count towards the monthly allowance?",
        "Can a member hold two bookings for the same hour on different courts at the same club?",
        "Should the waiting list be told by email or by text message when a court becomes free?",
    ]
    opening = "I've read the booking rules.\n\nBefore I start, please clarify:\n\n"
    plain = "".join(f"1. {question}\n" for question in questions)
    titled = "".join(f"1. **{t}:** {q}\n" for t, q in zip(("Refunds", "Limits", "Alerts"), questions, strict=True))
    assert "I have 3 questions. First, should a booking that is cancelled" in said(opening + plain)
    assert said(opening + titled).lower().endswith("i have 3 questions, on refunds, limits, and alerts.")


def test_questions_that_were_written_for_a_page_are_not_the_agents():
    message = "Wrote the help page. It answers these questions:\n\n- Who can join?\n- What does it cost?\n- Can I quit?"
    assert "I have 3 questions" not in said(message)


def test_steps_go_by_their_aim_when_the_first_only_finds_the_place():
    message = (
        "The push failed because my terminal can't show a sign-in prompt.\n\nTo push it, use your editor:\n\n"
        "1. Open the sidebar.\n2. Choose the menu → Push → All branches.\n3. If it asks you to sign in, allow it."
    )
    assert said(message).endswith("To push it, use your editor. The steps are in my reply.")


def test_a_step_is_not_said_again_after_its_list():
    message = (
        "I can't sign the app without your team.\n\nTo add it:\n\n"
        "1. Go to the portal.\n2. Open Membership.\n3. Copy the team ID and paste it here."
    )
    assert said(message).lower().count("copy the team id") == 1


def test_an_offer_of_help_needs_no_answer():
    message = (
        "No, I run in the cloud.\n\nNothing is sent to your GPU.\n\nIs there something specific you'd like help with?"
    )
    assert not summarize(message).needs_user


def test_a_bare_go_ahead_names_what_the_agent_will_do():
    message = WORK + "I'll rewrite the billing timers on top of it. Want me to go ahead?"
    assert said(message).endswith("Want me to rewrite the billing timers on top of it?")


def test_a_list_of_work_done_is_not_offered_as_a_choice():
    message = (
        "Phase two is complete. We have established a baseline:\n\n"
        "- **Energy use**: in `energy.md`.\n- **Water use**: in `water.md`.\n\nHow would you like to proceed?"
    )
    assert " or " not in said(message)


def test_a_statement_does_not_stand_in_for_the_ask():
    message = (
        "I can't edit files while we are in Plan Mode. The plan is ready; once you switch me back to the default "
        "mode or ask again later, I'll carry it out.\n\nThe work will create the export module, update the "
        "settings page to remove the old toggle, update the guide, then validate both."
    )
    assert "switch me back" in said(message)


def test_a_closing_please_needs_the_user():
    assert summarize(WORK + "That is fixed in this build. Please install it and do another run.").needs_user


@pytest.mark.parametrize(
    ("message", "wrong"),
    [
        (
            "The tests can't start because Docker isn't running:\n```\ndocker ps -a\n```\nPlease start it.",
            "running the",
        ),
        ('`source "$HOME/.env" && make run`\n\nThe offset was wrong, and is now counted.', "The source command"),
    ],
)
def test_a_command_is_named_only_where_the_agent_says_to_run_it(message, wrong):
    assert wrong not in said(message)


def test_an_option_that_is_praised_goes_by_its_name():
    assert with_option_named("Option B is cleanest.", read(WAYS)) == "The “Merge them” option is cleanest."


def test_steps_for_trying_it_are_not_offered_as_a_choice():
    message = (
        "I can seed a small or a large club.\n\nTo try it:\n\n1. Start the server\n2. Open the admin page\n\nWhich one?"
    )
    assert "or open the admin page" not in said(WORK + message)


@pytest.mark.parametrize("lead_in", ["by running this in your terminal", "by running in your terminal"])
def test_a_command_goes_where_its_lead_in_points(lead_in):
    message = f"Please sign in {lead_in}:\n```\nfly auth login\n```"
    assert said(WORK + message).endswith("Please sign in by running fly auth login in your terminal.")


@pytest.mark.parametrize(
    "ask",
    [
        "I need your confirmation before sending the form, because that posts the notes publicly.",
        "Also, you still need to decide whether the weekly report stays. Push the branch only if you want it shared.",
    ],
)
def test_a_stated_need_stands_however_clean_the_work(ask):
    checks = "Checks passed:\n- Unit tests: 41/41\n- API tests: 12/12\n- Types, lint and formatting\n\n"
    briefing = summarize(f"Implemented and pushed the fix.\n{DETAILS}\n{checks}{ask}")
    assert briefing.needs_user


def test_a_legend_is_not_taken_for_steps():
    message = (
        "The chart has been saved as `load.png`.\n\nIn this chart:\n"
        "* **Red bars:** Show where the old server was slower.\n* **Blue bars:** Show where the new one was slower."
    )
    assert "next steps" not in said(message)
