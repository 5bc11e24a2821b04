"""Removes secrets from text."""

import re

REDACTED = "[redacted]"
_SECRET = re.compile(r"\b(?:sk-|gh[pousr]_|github_pat_|AKIA|AIza|xox[abprs]-|eyJ)[\w.-]{16,}")


def redact(text: str) -> str:
    return _SECRET.sub(REDACTED, text)
