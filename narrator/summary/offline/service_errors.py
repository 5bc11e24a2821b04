"""Messages that are not the agent's words, but its client's report of an API, login or quota error."""

import re

from narrator.events import Summary
from narrator.summary.offline.fit import fit
from narrator.summary.offline.grammar import with_stop
from narrator.text.readable import readable

MAX_ERROR_CHARS = 1500

_ERROR = re.compile(
    r"\W*(?:please run /login|api error|(?:invalid|missing|incorrect) api key|not logged in|oauth token|credit balance"
    r"|(?:claude (?:ai )?)?(?:usage|session|weekly|\d+-hour|\w+ weekly) limit (?:reached|exceeded)"
    r"|you(?:['’]ve| have) (?:hit|reached|exceeded|exhausted) your|you['’]re out of|prompt is too long"
    r"|your (?:organization|account) (?:has (?:been )?disabled|does not have access)"
    r"|request timed out|stream (?:error|disconnected)|unexpected status \d|exceeded retry limit|quota exceeded"
    r"|rate limit (?:reached|exceeded)|error\": ?[{\"]|type\": ?\"error\""
    r"|(?:error: )?[45]\d\d (?:\{|status|unauthorized|forbidden|too many|internal|bad|service)"
    r"|context (?:window|length|limit) (?:exceeded|reached)|connection error|overloaded\W*$)",
    re.I,
)
# "API error handling is now in one place" is a report.
_AGENT_SPEAKS = re.compile(
    r"^\W*(?:\w+ ){2,3}(?:handling|messages?|responses?)\b|\b(?:is|are) now\b|\bI(?:['’]ve)? \w+ed\b"
)
_LOGIN = re.compile(r"/login|\b401\b|unauthori[sz]ed|authenticat|api key|logged in|oauth|token (?:has )?expired", re.I)
_NO_ACCESS = re.compile(r"\W*your (?:organization|account)", re.I)
_CREDIT = re.compile(r"credit|billing|\b402\b|insufficient.quota", re.I)
_LIMIT = re.compile(r"(?:usage|session|weekly|hour|your|spend) limit|out of .*usage|daily quota", re.I)
_TOO_LONG = re.compile(r"too long|context (?:window|length|limit)", re.I)
_DUTY = re.compile(
    r"(?:Please (?!try again|retry|wait)|You(?:['’]ll| will)? (?:need to|must) )[^\"\n]+?\.(?=[\s\"\]]|$)"
)
_DETAIL = re.compile(r"message\\*\": ?\\*\"([^\"\\{]{3,300})")


def service_error(message: str) -> Summary | None:
    if len(message) > MAX_ERROR_CHARS or not _ERROR.match(message) or "\n\n" in message.strip():
        return None
    if _AGENT_SPEAKS.search(message):
        return None
    detail = _detail(message)
    if _NO_ACCESS.match(message):
        return _blocked(with_stop(readable(message).replace(" · ", ". ")))
    if _LOGIN.search(message):
        remedy = "run the login command" if "/login" in message else "check your login or API key"
        kind = "API" if "api error" in message.lower() else "authentication"
        return _blocked(f"The turn stopped on an {kind} error{detail} Please {remedy}.")
    if _LIMIT.search(message):
        reset = re.search(r"(?:resets?|try again) (at |in |on )?([\w :,]{1,30}\w)", message, re.I)
        when = f" It resets {reset[1] or 'at '}{reset[2]}." if reset else ""
        return Summary(summary=f"You've hit your usage limit.{when}", outcome="blocked", needs_user=False, by="offline")
    if _CREDIT.search(message):
        return _blocked(f"The turn stopped on a billing error{detail} Please check your credit.")
    if _TOO_LONG.search(message):
        return _blocked("The prompt is too long for the model's context. Please compact or clear the conversation.")
    if duty := _DUTY.search(message):
        return _blocked(f"The turn stopped on an API error{_detail(message.replace(duty[0], ''))} {readable(duty[0])}")
    status = re.search(r"\b[45]\d\d\b", message)
    error = f"API error {status[0]}" if status else "an API error"
    return Summary(
        summary=fit(f"The turn stopped on {error}{detail}"), outcome="failed", needs_user=False, by="offline"
    )


def _blocked(summary: str) -> Summary:
    return Summary(summary=fit(summary), outcome="blocked", needs_user=True, by="offline")


def _detail(message: str) -> str:
    """The provider's own reason, as the end of a sentence."""
    quoted = _DETAIL.search(message)
    prose = re.sub(
        r"(?i)please run /login|api error|\b[45]\d\d\b|\{.*|https?://\S+", "", quoted[1] if quoted else message
    )
    reason = re.split(r"\.\s|\n| · ", re.sub(r" \(\w+\)", "", prose).strip(" ·:()[]\n"))[0]
    reason = readable(": ".join(reason.split(": ")[-2:])).strip(" .:")
    return f": {fit(reason, 18, 160).rstrip('.')}." if re.search(r"\w\w", reason) else "."
