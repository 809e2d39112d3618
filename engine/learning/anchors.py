"""Marking a memory such as "Is 34 years old" with when it was said."""

import re
from datetime import date

from engine.language.dates import MONTHS
from engine.language.patterns import fold_each, pattern, words
from engine.text import has_han

# These name no one date, but they mean something else in a year's time.
_DRIFTING = pattern(
    r"\b(?:last|next|this) (?:spring|summer|autumn|fall|winter|christmas|easter|term|semester)\b",
    words("ago recently lately soon (?:years?|months?)_old"),
    r"\b(?:has|have) .*\bfor (?:\w+ ){1,3}(?:years|months|weeks)\b",
    r"最近|前几[年个天]|几年前|岁(?![时嗰那开])",
)
ANCHOR = re.compile(r" \(as of \w+ \d{4}\)$|（截至\d+年\d+月）$")


def anchored(text: str, today: date) -> str:
    """Add when it was said, if the meaning hangs on that."""
    if not _DRIFTING.search(fold_each(text)):
        return text
    if has_han(text):
        return f"{text}（截至{today.year}年{today.month}月）"
    return f"{text} (as of {MONTHS[today.month - 1].title()} {today.year})"
