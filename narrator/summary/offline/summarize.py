"""A briefing from an agent's message, by rules alone."""

from narrator.events import Summary
from narrator.summary.offline import language
from narrator.summary.offline.fit import fit
from narrator.text.markdown import blocks
from narrator.text.readable import readable
from narrator.text.redact import redact


def summarize(message: str) -> Summary:
    text = redact(message)[:8000]
    asks = language.asks(text)
    if not language.is_english(text):
        return Summary(summary=language.ASK if asks else language.NO_ASK, outcome="answer", needs_user=asks, by="offline")
    prose = " ".join(readable(block.text) for block in blocks(text) if block.kind in ("paragraph", "item"))
    summary = fit(prose) or "The agent ended its turn."
    return Summary(summary=summary, outcome="answer", needs_user=asks, by="verbatim" if summary == prose else "offline")
