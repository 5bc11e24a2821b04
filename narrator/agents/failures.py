"""Names the kind of an API error. Its own words are full of URLs and JSON, and can echo a key."""

import re

from narrator.events import agent_name

_MAX_CLUE_CHARS = 2000
# The first match wins: providers send some specific errors under a general status.
_KINDS = (
    (r"billing|credit balance|insufficient.?(quota|funds|credit)|\b402\b", "on a billing problem"),
    (r"usage.?limit|quota|hit your (\w+ )?limit", "at its usage limit"),
    (r"context.?(window|length|overflow)|(prompt|input) is too long", "because the conversation is too long"),
    (r"max.?output|output.?(length|token)", "because its reply grew too long"),
    (r"rate.?limit|too many requests|resource.?exhausted|\b429\b", "on a rate limit"),
    (r"authenticat|unauthori[sz]ed|ProviderAuth|api.?key|/login|\b40[13]\b", "because its login or key was refused"),
    (r"overloaded|high demand|\b529\b", "because the service is overloaded"),
    (r"server.?error|unavailable|bad gateway|\b50[0-4]\b", "on a server error"),
    (r"connect|timed? ?out|network|fetch failed", "because the connection failed"),
    (r"model.?not.?found|\b404\b", "because its model was not found"),
    (r"invalid.?(request|argument)|bad.?request|\b400\b", "because the API refused its request"),
)


def sentence(agent: str, *clues: object, verb: str = "stopped") -> str:
    evidence = " ".join(str(clue)[:_MAX_CLUE_CHARS] for clue in clues)
    kind = next((words for pattern, words in _KINDS if re.search(pattern, evidence, re.IGNORECASE)), "on an API error")
    return f"{agent_name(agent)} {verb} {kind}."
