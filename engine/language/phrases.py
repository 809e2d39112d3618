"""Lists of English and Chinese phrases, matched against folded text."""

import re
from collections.abc import Sequence

from engine.text import fold, has_han

_DROPPED = re.compile("['`´‘\u200b-\u200d\ufeff*_]")
_BLANKS = re.compile(r"[^\S\n]+")


def unmarked(text: str) -> str:
    """Folded, with single spaces and no apostrophes or emphasis, so "don't" and "dont" are one phrase."""
    return _BLANKS.sub(" ", _DROPPED.sub("", fold(text)))


class Phrases:
    """Regular expressions for `unmarked` text. Repeats in them must be bounded, so that time is linear."""

    def __init__(self, *, english: Sequence[str], chinese: Sequence[str]) -> None:
        # With ASCII word boundaries an English phrase is found right beside a Chinese character.
        self._english = re.compile(rf"\b(?:{'|'.join(english)})\b", re.ASCII)
        self._chinese = re.compile("|".join(chinese))

    def found_in(self, text: str) -> bool:
        return bool(self._english.search(text) or (has_han(text) and self._chinese.search(text)))

    def removed_from(self, text: str) -> str:
        """A mark stays in each place, so that the words on its two sides don't join into a new phrase."""
        text = self._english.sub("~", text)
        return self._chinese.sub("~", text) if has_han(text) else text
