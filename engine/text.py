"""Small facts about text that several parts share."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from typing import Literal

import opencc

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HAN = re.compile(f"[{HAN}]")
# Accents are not word characters, and nor are emoji. Two half-width kana marks are.
_MANY_MARKS = re.compile(r"((?:[^\w\s\x00-\x7f]|[\uff9e\uff9f]){30})")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def has_han(text: str) -> bool:
    return _HAN.search(text) is not None


@cache
def _to_simplified() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


def normalised(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Python sorts the accents on one letter in quadratic time, so a pile of them is taken a few at a time."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize(form, piece) for piece in _MANY_MARKS.split(text))


def fold(text: str) -> str:
    """One spelling for comparing: lower case, half-width and Simplified."""
    text = normalised("NFKC", text).casefold().replace("’", "'")
    return _to_simplified().convert(text) if has_han(text) else text


class CharacterMap(dict[int, str]):
    """For `str.translate`: it changes one character for one, so that a position also holds in the text as typed."""

    def __init__(self, change: Callable[[str], str]) -> None:
        self._change = change

    def __missing__(self, code: int) -> str:
        changed = self._change(chr(code))
        character = changed if len(changed) == 1 else chr(code)
        # Leaving out the rare planes keeps the table small, whatever is typed.
        if code <= 0xFFFF:
            self[code] = character
        return character


def covered(text: str, spans: Iterable[tuple[int, int]], mark: str) -> str:
    """With the mark for each character of these spans, so that all positions hold."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [text[done:start], mark * (end - max(start, done))]
            done = end
    return "".join(pieces) + text[done:]


def storable(text: str) -> str:
    """PostgreSQL refuses NUL and lone surrogates."""
    return _UNSTORABLE.sub("", text)


def squeeze(text: str) -> str:
    """One line, with single spaces."""
    return " ".join(text.split())
