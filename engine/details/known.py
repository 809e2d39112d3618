"""Details that were found once, to be found again where no cue word stands beside them."""

import re
from collections.abc import Iterator

from engine.details.numbers import DIGIT_RUN
from engine.details.spans import DetailKind, Span
from engine.details.spelling import digits_of, respell
from engine.text import squeeze

# A shorter value would match by chance. A longer one is a key, which needs no cue.
_SHORTEST, _LONGEST = 4, 120
# The end of a phone number is the same with or without its country code.
_PHONE_END = 8
_STARTS = re.compile(r"(?<![a-z0-9])(?<![0-9][-/.:,])\S|[^\x00-\x7f]")
_GOES_ON = re.compile(r"(?<=[a-z0-9])[a-z0-9]|(?<=[0-9])[-/.:,][0-9]")
_COMPARABLE = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ\n", "abcdefghijklmnopqrstuvwxyz ")


class KnownDetails:
    def __init__(self) -> None:
        self._kinds: dict[str, DetailKind] = {}
        self._lengths_by_start: dict[str, set[int]] = {}
        self._numbers: dict[str, DetailKind] = {}

    def add(self, kind: DetailKind, value: str) -> None:
        value = _comparable(value).strip()
        for spelling in {value, squeeze(value)}:
            if _SHORTEST <= len(spelling) <= _LONGEST:
                self._kinds.setdefault(spelling, kind)
                self._lengths_by_start.setdefault(spelling[:_SHORTEST], set()).add(len(spelling))
        if DIGIT_RUN.fullmatch(value) and len(digits := digits_of(value)) >= 6:
            self._numbers.setdefault(digits[-_PHONE_END:] if kind == "phone" else digits, kind)

    def find(self, text: str) -> Iterator[Span]:
        if self._kinds:
            text = _comparable(text)
            yield from self._same_spelling(text)
            yield from self._same_digits(text)

    def _same_spelling(self, text: str) -> Iterator[Span]:
        for match in _STARTS.finditer(text):
            start = match.start()
            for length in self._lengths_by_start.get(text[start : start + _SHORTEST], ()):
                end = start + length
                if end <= len(text) and (kind := self._kinds.get(text[start:end])) and not _GOES_ON.match(text, end):
                    yield Span(kind, start, end)

    def _same_digits(self, text: str) -> Iterator[Span]:
        for run in DIGIT_RUN.finditer(text):
            digits = digits_of(run[0])
            if kind := self._numbers.get(digits) or self._numbers.get(digits[-_PHONE_END:]):
                yield Span(kind, *run.span())


def _comparable(text: str) -> str:
    return respell(text).translate(_COMPARABLE)
