"""Values that a message names only to say that they are wrong."""

import re
from collections.abc import Iterator

from engine.details.spelling import whole
from engine.facts.passage import Passage
from engine.facts.values import find_values

FIGURE = re.compile(r"(?:[A-Z]{0,3}[$£€¥])?[A-Za-z\d]+(?:[-/.,][A-Za-z\d]+)*")
_BEFORE = re.compile(
    rf"(?:{whole('not|instead of|rather than|no longer|(?:changed|moved|rescheduled|postponed|up|down) from')}|"
    r"(?:is|was)n't|(?<![是系])[不唔][是系]|而非|并非|[写打讲说记]错?成|原[来本先][是系]?)(?: on)?[ #]{0,2}\Z",
    re.I,
)
_AFTER = re.compile(
    r" (?:is|was) (?:wrong|a typo|a mistake|incorrect)|[是系]错[的嘅]|[写打讲说记]错|改[成为做到]", re.I
)


def is_denied(passage: Passage, start: int, end: int) -> bool:
    return bool(_BEFORE.search(passage.respelt, max(0, start - 30), start) or _AFTER.match(passage.respelt, end))


def denied_spans(passage: Passage) -> Iterator[tuple[int, int]]:
    """Whole values first, then figures that have no cue."""
    values = [(mention.start, mention.end) for mention in find_values(passage)]
    figures = [match.span() for match in FIGURE.finditer(passage.respelt) if not match[0].isalpha()]
    return (span for span in dict.fromkeys([*values, *figures]) if is_denied(passage, *span))
