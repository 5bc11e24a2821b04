"""Shortens plain prose."""

from narrator.events import MAX_SUMMARY_CHARS, MAX_SUMMARY_WORDS


def fit(text: str, max_words: int = MAX_SUMMARY_WORDS, max_chars: int = MAX_SUMMARY_CHARS) -> str:
    return " ".join(text.split()[:max_words])[:max_chars]
