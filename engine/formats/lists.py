"""A plain list of memories, one a line."""

import csv
import re
from collections.abc import Iterator

from engine.formats.limits import MEMORY_CHARACTERS
from engine.formats.problems import BadFile, Cause, Reason
from engine.formats.records import Found, Remembered, Skipped
from engine.text import normalised, squeeze

NAME = "List"
_BULLET = re.compile(r"(?:[-*+–—]\s+|[•·◦▪●‣]\s*|\(?\d{1,4}[.)]\s+|\d{1,4}、\s*)(?:\[[ xX]\]\s+)?")
_HEADING = re.compile(r"#+\s.*|.*[:：]|(\*+|_+)[^*_]+\1|[\W_]*|```\w+")
_MARKS_AND_COLOURS = re.compile(r"\ufeff|\x1b\[[\d;]{0,20}m")


def tidied(text: str) -> str:
    """One line, spelt as it would be typed."""
    return squeeze(normalised("NFC", _MARKS_AND_COLOURS.sub("", text)))


def is_heading(line: str) -> bool:
    return len(line) <= MEMORY_CHARACTERS and _HEADING.fullmatch(line) is not None


def without_bullet(line: str) -> str:
    return line[found.end() :] if (found := _BULLET.match(line)) else line


def read(lines: list[str]) -> Iterator[Found]:
    filled = {number: _cell(line) for number, line in enumerate(lines, 1) if line.strip()}
    titles = _titles(filled)
    if 2 * sum(line.isdigit() for line in filled.values()) > len(filled):
        raise BadFile(Cause.NO_TEXT_COLUMN)
    for number, line in filled.items():
        if number in titles or is_heading(line):
            yield Skipped(Reason.HEADING)
        elif len(text := without_bullet(line)) > MEMORY_CHARACTERS:
            raise BadFile(Cause.LONG_MEMORY, line=number, most=MEMORY_CHARACTERS)
        elif text:
            yield Remembered(text=text)


def _cell(line: str) -> str:
    """A spreadsheet of one column quotes a line that holds a comma, and may add empty cells."""
    line = tidied(line).rstrip(",; ")
    if line.startswith('"') and line.endswith('"') and len(line) <= 2 * MEMORY_CHARACTERS:
        cells = next(csv.reader([line]))
        return cells[0].strip() if len(cells) == 1 and line.count('"') == 2 * cells[0].count('"') + 2 else line
    return line


def _titles(filled: dict[int, str]) -> set[int]:
    """Where most lines have a bullet, those above the first are a title."""
    bulleted = [number for number, line in filled.items() if _BULLET.match(line)]
    plain = sum(not is_heading(line) for line in filled.values())
    return {number for number in filled if number < bulleted[0]} if bulleted and 2 * len(bulleted) > plain else set()
