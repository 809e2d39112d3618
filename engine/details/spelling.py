"""The one spelling that the rules are written for."""

import re
import unicodedata

from engine.text import CharacterMap, fold, has_han

COVER = "¦"
SMALL_WORDS = (
    "a|an|the|my|our|your|his|her|their|this|that|and|or|but|of|on|in|at|to|for|from|by|with|up|down|off|into|along|"
    "across|over|is|was|are|were|it|i|we|you|he|she|they|more|other|different"
)

# Chinese stops stay as they are: unlike the ASCII ones, they never occur inside a number or a password.
_FIXED = {**{stop: stop for stop in "，；！？"}, **dict.fromkeys("‐‑‒–−﹣", "-"), "’": "'", "\t": " ", "\r": " "}


def _respell_character(char: str) -> str:
    if char.isdecimal():
        return str(int(char))
    return _FIXED.get(char) or (fold(char) if has_han(char) else unicodedata.normalize("NFKC", char))


_RESPELLING = CharacterMap(_respell_character)


def respell(text: str) -> str:
    """Half-width and Simplified, character for character, so that a position also holds in the text as typed."""
    return text.translate(_RESPELLING)


def whole(pattern: str) -> str:
    """A pattern for whole English words. Unlike `\\b`, it sees an edge beside Chinese or a digit."""
    return rf"(?<![A-Za-z])(?:{pattern})(?![A-Za-z])"


def blank(text: str, pattern: re.Pattern[str]) -> str:
    """Cover what the pattern matches, so that later rules skip it."""
    return pattern.sub(lambda match: COVER * len(match[0]), text)


def digits_of(text: str) -> str:
    return re.sub(r"[^0-9]", "", text)
