"""Bare corrections, such as "Sorry, Hanna.", which mend the last thing said."""

import re
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher

from engine.language.numbers import SPELLED
from engine.language.patterns import fold_each, pattern, words
from engine.learning.anchors import ANCHOR
from engine.learning.clauses import Clause
from engine.learning.cues import Cue
from engine.learning.dates import RESOLVED, resolve_dates
from engine.text import has_han


@dataclass(frozen=True, slots=True)
class Correction:
    text: str
    wrong: str  # What it replaces, if the user said.
    last_day: date | None


_CORRECTION = pattern(
    r"^(?:(?:it(?:'s| is) spel(?:led|t)|it's|it is|that's|make that|it should be|that should be|"
    r"(?:her|his|its) name is|(?:he|she)(?: is|'s)(?: called)?) )?"
    r"(?P<right>(?!(?:i|my|we|not)\b)\w[\w:'-]*(?: (?!not\b)[\w:'-]+){0,2})(?:,? not (?P<wrong>[\w :'-]{1,30}))?$",
    r"^(?:[他她佢它]?(?:应该)?(?:[是系]|叫))(?P<right_han>[^,]{1,8}?)(?:先啱|才对)?"
    r"(?:,?(?:不是|唔系|不叫|唔叫)(?P<wrong_han>.{1,8}))?$",
)
_NOT_A_VALUE = pattern(
    words(
        "thanks thank sorry what about that nothing never mind ok okay please really problem worries way idea bye "
        "yes no"
    )
)
_NUMBER = pattern(r"\d+(?:[.:]\d+)?", words(" ".join(SPELLED)), r"[两二三四五六七八九十]+(?=[个只岁点])")
_YEAR = pattern(r"\b(?:19|20)\d\d\b")
_NAME = re.compile(r"(?<=[ ])[A-Z][a-zà-ÿ]+(?: [A-Z][a-zà-ÿ]+)*|(?<=叫)\w+|(?<=住[在喺])\w+")


def read_correction(clause: Clause, cue: Cue, today: date) -> Correction | None:
    found = _CORRECTION.match(fold_each(clause.text))
    signalled = cue is Cue.CORRECTS and (clause.lead or (found and found.lastgroup != "right"))
    if not found or not (signalled or "actually" in clause.lead) or _NOT_A_VALUE.search(found[0]):
        return None
    suffix = "_han" if found["right_han"] else ""
    right, wrong = (clause.text[slice(*found.span(group + suffix))] for group in ("right", "wrong"))
    dated = resolve_dates(right, today)
    return Correction(dated.text, wrong, dated.last_day)


def amend(memory: str, correction: Correction) -> str | None:
    """The memory with the wrong part replaced. None unless exactly one part could be meant."""
    right, folded = correction.text, fold_each(ANCHOR.sub("", memory))
    undated = RESOLVED.sub(lambda found: "#" * len(found[0]), folded)
    if RESOLVED.fullmatch(fold_each(right)):
        places = list(RESOLVED.finditer(folded))
    elif _YEAR.fullmatch(right):
        places = list(_YEAR.finditer(folded))
    elif correction.wrong:
        places = list(pattern(rf"(?<![a-z0-9]){re.escape(fold_each(correction.wrong))}(?![a-z0-9])").finditer(folded))
    elif number := _NUMBER.match(fold_each(right)):
        places, right = list(_NUMBER.finditer(undated)), right[: number.end()]
    else:
        places = [name for name in _NAME.finditer(memory[: len(folded)]) if "#" not in undated[slice(*name.span())]]
        is_name = has_han(right) or right.istitle() or any(_looks_alike(name[0], right) for name in places)
        places, right = places if is_name else [], right.title()
    if len(places) != 1:
        return None
    return memory[: places[0].start()] + right + memory[places[0].end() :]


def _looks_alike(name: str, typed: str) -> bool:
    return SequenceMatcher(None, name.lower(), typed.lower()).ratio() >= 0.7
