"""What the index keeps of a text. It keeps none of the words themselves."""

import re
from collections.abc import Iterator, Sequence
from enum import IntFlag, auto
from typing import NamedTuple

from engine.language.dates import FULL_MONTH, SHORT_WEEKDAY, WEEKDAY, YEAR
from engine.recall.talk import is_question, is_small_talk, sentences
from engine.recall.terms import hashed, keywords, standard_form
from engine.text import has_han
from engine.tokens import estimate_tokens


class Trait(IntFlag):
    """These are stored, like the terms: a change to them needs a new `EDITION`."""

    ASKS = auto()
    ONLY_ASKS = auto()
    SMALL_TALK = auto()
    CHINESE = auto()
    OF_SELF = auto()
    DATED = auto()
    NUMBERED = auto()
    NAMING = auto()


class Passage(NamedTuple):
    """A short message or a memory, or a piece of a long one."""

    start: int
    stop: int
    tokens: int
    traits: int
    terms: bytes


SELF = re.compile(r"\b(?:i|my|me|we|our)\b|我", re.I)
_DATE = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|(?:last|next|this|past) (?:\w+ )?(?:night|morning|"
    rf"week|weekend|month|year|spring|summer|autumn|fall|winter)|last {SHORT_WEEKDAY}|{WEEKDAY}|(?!may){FULL_MONTH}|"
    rf"{YEAR}|years|months|weeks)\b|[昨今明前后][天晚]|[去今明前]年|[上下这]个?(?:月|周|星期)|"
    r"\d[年月日号]|最近",
    re.I,
)
_NUMBER = re.compile(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twice)\b|[两三四五六七八九十][个次只年岁天]", re.I
)
_NAME = re.compile(r"[a-z] [A-Z][a-z]|[\"“《「]|叫")


def as_asked(term: str) -> str:
    """A term in a question is also kept in this form, since the next message is likely to answer it."""
    return f"?{term}"


def passages(pieces: Sequence[str]) -> Iterator[Passage]:
    """`pieces` join to give the text."""
    start = 0
    for piece in pieces:
        parts = sentences(standard_form(piece))
        asked = keywords(" ".join(filter(is_question, parts)))
        held = hashed([*keywords(piece), *map(as_asked, asked)]).tobytes()
        yield Passage(start, start + len(piece), estimate_tokens(piece), _traits(parts), held)
        start += len(piece)


def _traits(parts: list[str]) -> int:
    whole, told = " ".join(parts), " ".join(part for part in parts if not is_question(part))
    marks = {
        Trait.ASKS: any(map(is_question, parts[-2:])),
        Trait.ONLY_ASKS: told != whole and is_small_talk(told),
        Trait.SMALL_TALK: is_small_talk(whole),
        Trait.CHINESE: has_han(whole),
        Trait.OF_SELF: SELF.search(told),
        Trait.DATED: _DATE.search(told),
        Trait.NUMBERED: _NUMBER.search(told),
        Trait.NAMING: _NAME.search(told),
    }
    return sum(trait.value for trait, present in marks.items() if present)
