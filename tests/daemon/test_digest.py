from narrator.config import file
from narrator.policy.digest import MAX_WORDS


def digest(desk, since_s=None):
    desk.now += 1
    return desk.do(lambda: desk.parts.requests.digest(since_s))


def test_who_waits_comes_first_then_failures_then_finished_work(desk):
    desk.event("turn_end", "I fixed the login bug.", session="a", project="shop")
    desk.event("turn_end", "The build failed.", session="b", project="api")
    desk.event("decision", "Claude wants to push.", session="c", project="docs")
    desk.now += 300
    assert digest(desk).summary == (
        "Waiting for you. docs, for 5 minutes: Claude wants to push. "
        "Problems. api: The build failed. Finished. shop: I fixed the login bug."
    )


def test_it_covers_the_time_since_the_last_one_but_always_who_waits(desk):
    desk.event("turn_end", "I fixed the login bug.")
    assert len(digest(desk).finished) == 1
    assert digest(desk).summary == "Nothing new, and nobody is waiting."
    assert len(digest(desk, since_s=600).finished) == 1
    desk.event("decision", "Claude wants to push.")
    assert len(digest(desk).waiting) == len(digest(desk).waiting) == 1


def test_a_failure_that_was_mended_is_not_news(desk):
    desk.event("turn_end", "The build failed.")
    desk.event("turn_end", "I fixed the build.")
    made = digest(desk)
    assert (made.failed, [item.summary for item in made.finished]) == ([], ["I fixed the build."])


def test_muted_projects_stay_out(desk):
    file.set_value("projects.secret.muted", "true")
    desk.event("turn_end", "The build failed.", project="secret")
    assert "secret" not in digest(desk).summary


def test_fifty_sessions_fit_in_half_a_minute_and_keep_the_bad_news(desk):
    for number in range(50):
        desk.event(
            "turn_end",
            "I added paging to the orders list and all tests pass.",
            session=str(number),
            project=f"app{number}",
        )
    desk.event("turn_end", "The deploy failed because the disk is full.", session="x", project="infra")
    desk.event("turn_end", "Which database should I use?", session="y", project="store")
    summary = digest(desk).summary
    assert len(summary.split()) <= MAX_WORDS
    assert summary.index("Which database") < summary.index("disk is full") < summary.index("43 more")
