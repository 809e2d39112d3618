"""A message as the rules read it."""

import re
from bisect import bisect_right

from engine.details import Detail, find_details
from engine.details.spelling import COVER, respell
from engine.text import HAN, covered, has_han

_SENTENCE_END = (
    r"[。！？!?；;\n]|(?<!\b[MD]r)(?<!\bM[sx])(?<!\bMrs)(?<!\b[NnS][ot])(?<!\b[ap]\.m)(?<![Rr]ef)\.(?=\s+\D|\s*\Z)"
)
_SENTENCES = re.compile(_SENTENCE_END)
_CLAUSES = re.compile(rf"{_SENTENCE_END}|[，、—]|,(?!\d| (?:19|20)\d\d\b)| - | (?:and|but) |(?<=[{HAN}]) (?=[{HAN}])")
# A run-on sentence is read only this far on each side of a position.
_REACH = 200


class Passage:
    """`respelt` is the text in the rules' spelling, with its personal details covered."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.details = find_details(text)
        self.respelt = respell(text)
        self.traditional = any(a != b and has_han(a) for a, b in zip(text, self.respelt, strict=True))
        # A long number that nothing explains may yet be a reference.
        self.respelt = covered(self.respelt, [(d.start, d.end) for d in self.details if d.kind != "number"], COVER)
        self._sentence_breaks = [match.span() for match in _SENTENCES.finditer(self.respelt)]
        self._clause_breaks = [match.span() for match in _CLAUSES.finditer(self.respelt)]

    def sentence(self, position: int) -> tuple[int, int]:
        return self._between(self._sentence_breaks, position)

    def clause(self, position: int) -> tuple[int, int]:
        return self._between(self._clause_breaks, position)

    def details_in(self, start: int, end: int) -> list[Detail]:
        first = bisect_right(self.details, start, key=lambda detail: detail.end)
        return self.details[first : bisect_right(self.details, end - 1, key=lambda detail: detail.start)]

    def _between(self, breaks: list[tuple[int, int]], position: int) -> tuple[int, int]:
        index = bisect_right(breaks, (position, 0))
        start = min(position, breaks[index - 1][1]) if index else 0
        end = breaks[index][0] if index < len(breaks) else len(self.text)
        return max(start, position - _REACH), min(end, position + _REACH)
