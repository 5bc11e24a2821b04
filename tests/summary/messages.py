"""Messages that are long enough to go to a model, and a true briefing for each."""

DONE = """I added pagination to the orders endpoint.

- `GET /orders` now takes a cursor and a page size, which defaults to 50.
- The client library follows the cursor by itself, so callers need no change.
- The reference page describes both parameters.

All 214 tests pass, with no failures.
"""
DONE_BRIEFING = "I added pagination to the orders endpoint, and all 214 tests pass."

TROUBLE = """I moved the session store from memory to Redis in `src/auth/session.py`, and updated the login flow.

The refresh logic now lives in one place, and the old cleanup job is gone, since Redis expires the keys by itself.

However, 3 tests still fail in the billing suite, because they share one session between workers.

Should I rewrite those tests, or skip them for now?
"""
TROUBLE_BRIEFING = "I moved sessions to Redis, but 3 billing tests still fail. Should I rewrite them or skip them?"

NOT_PUSHED = """I upgraded the date library and replaced the deprecated calls in the report generator and the scheduler.

The tests pass, and the change is committed on the feature branch with a note in the changelog.

The push failed, because the remote rejected my credentials.
"""
