"""What a memory claims, in a form that can be compared with another's."""

import re
from dataclasses import dataclass
from functools import cached_property

from engine.language.patterns import fold_each, han, pattern, words
from engine.learning.anchors import ANCHOR
from engine.learning.dates import RESOLVED
from engine.learning.people import CHINESE_TIE, ENGLISH_TIE, ties
from engine.learning.rubric import Assessment, assess
from engine.learning.slots import firm_slots, loose_slots, name_slot
from engine.learning.terms import is_negative, is_number, names, phrases, terms
from engine.learning.verbs import ADVERB, FINITE
from engine.learning.wording import as_memory
from engine.text import squeeze

_TIE_FIRST = pattern(
    rf"^(?:(?:her|his) )?(?:(?!{FINITE}|\w+s )[\w-]+ ){{0,2}}{ENGLISH_TIE}(?:'s {ENGLISH_TIE})?(?![\w-])",
    rf"^[只个]?[大小二]?{CHINESE_TIE}(?:[的嘅]?{CHINESE_TIE})?",
)
_HAS_A_TIE = pattern(
    rf"^(?:has|owns|keeps|adopted|got) (?:an?|one) (?P<tie>(?:[\w-]+ ){{0,2}}?{ENGLISH_TIE})"
    r"(?=$|,| called| named| who| in )",
    rf"^(?:有|养[了咗]?)一?[个只条]?(?P<han>{CHINESE_TIE})",
)
_NAME_FIRST = pattern(
    rf"^(?!{FINITE}|{ADVERB}|(?:doctor|gp|name|birthday|job|favou?rite|home|car|no)\b)(?P<name>\w+)(?:'s \w+)? "
    rf"(?:{ADVERB} )?{FINITE}(?! (?:their|my) fav)"
)
_CALLED = re.compile(rf"(?i:{ENGLISH_TIE}),? (?:called |named )?([A-Z]\w+)")
_ENDED = pattern(
    r"(?<!is )(?<!get )(?<!got )\bused to\b",
    words(
        r"""no_longer any_?more quit stopped gave_up given_up sold cancell?ed called_off got_rid_of gone_off came_off
        left(?=_(?:their|the|my)_|_\w+$) lost(?=_(?:their|my)_job) formerly (?:broke|split)_up resigned"""
    ),
    r"^(?:lived|worked)\b|\bwhen (?:they|i) w",
    han("不再 以前 曾经 戒[了咗掉]? 辞[职了咗掉]+ 卖[了咗掉]+ 取消 停[了咗用]+ 分[咗了]?手 小时候 细个"),
)
_LEFT_WORK = pattern(r"^(?:has )?(?:(?:quit|left|lost) their job|resigned)$", r"^(?:已经)?辞[了咗]?[职工]了?$")
_DIED = pattern(words("died passed_away"), han("去世 过世 过身 死[了咗]"))
_REPLACED = pattern(
    r"(?:instead of|rather than|, not) (?P<a>.+)",
    r"\b(?:switched|changed|moved)(?: \w+){0,3}? from (?P<b>.+?)(?= to )",
    r",(?:不是|唔系)(?P<c>.+)",
    r"[从由](?P<d>.+?)(?=[换改转搬])",
)
_COMPARES = pattern(words("prefers? than"), "比|多过")
_ONE_OF_A_KIND = terms("mother father wife husband partner girlfriend boyfriend boss")
_CATEGORY = pattern(r"favou?rite \w+(?= is| are|$)")
PASTIMES = terms("play eat drink watch listen read go")
LINKING = terms("take eat drink go use")


@dataclass(frozen=True)
class Claim:
    text: str

    @cached_property
    def _wording(self) -> str:
        return as_memory(ANCHOR.sub("", self.text))

    @cached_property
    def _folded(self) -> str:
        return fold_each(self._wording)

    @cached_property
    def _undated(self) -> str:
        return squeeze(RESOLVED.sub(" ", self._folded))

    @cached_property
    def phrases(self) -> list[tuple[str, ...]]:
        """Less dates, words such as "quit", and whatever follows "instead of"."""
        return phrases(_REPLACED.sub(",", _DIED.sub(",", _ENDED.sub(self._kept_verb, self._undated))))

    @staticmethod
    def _kept_verb(ending: re.Match[str]) -> str:
        return ending[0] if ending[0] in ("lived", "worked") else ","

    @cached_property
    def order(self) -> list[str]:
        return [term for phrase in self.phrases for term in phrase]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self.order)

    @cached_property
    def numbers(self) -> list[str]:
        return [term for term in self.order if is_number(term)]

    @cached_property
    def names(self) -> frozenset[str]:
        return names(self._wording) & self.terms

    @cached_property
    def dates(self) -> list[tuple[str, ...]]:
        return [tuple(term for (term, *_) in phrases(found)) for found in RESOLVED.findall(self._folded)]

    @cached_property
    def subject(self) -> frozenset[str]:
        """Who it is about. Empty for the user."""
        if found := _TIE_FIRST.match(self._undated):
            return terms(found[0])
        if found := _HAS_A_TIE.match(self._undated):
            return frozenset(ties(found[0]))
        found = _NAME_FIRST.match(self._undated)
        return terms(found["name"]) if found and "favo" not in self._undated else frozenset()

    @cached_property
    def called(self) -> frozenset[str]:
        """The name that tells this friend or son from another."""
        found = _CALLED.search(self._wording)
        return terms(found[1]) if found and self.subject else frozenset()

    @cached_property
    def is_having(self) -> bool:
        """Such as "Has a dog", which is about the user as well."""
        return _HAS_A_TIE.match(self._undated) is not None

    @cached_property
    def is_of_one(self) -> bool:
        """Whether there can be only one such person."""
        return self.subject <= _ONE_OF_A_KIND

    @cached_property
    def ended(self) -> bool:
        return _ENDED.search(self._folded) is not None

    @cached_property
    def left_work(self) -> bool:
        return _LEFT_WORK.search(self._undated) is not None

    @cached_property
    def died(self) -> bool:
        return _DIED.search(self._folded) is not None

    @cached_property
    def holds(self) -> bool:
        """False for what is denied or over."""
        return not (self.ended or self.died or is_negative(_REPLACED.sub("", self._folded)))

    @cached_property
    def liked(self) -> frozenset[str]:
        """What it says is liked: chess, in both "Enjoys playing chess" and "Favourite game is chess"."""
        if "like" not in self.terms or not self.holds:
            return frozenset()
        return terms(_CATEGORY.sub(",", self._undated)) - PASTIMES - {"like"}

    @cached_property
    def compares(self) -> bool:
        return _COMPARES.search(self._folded) is not None

    @cached_property
    def replaced(self) -> frozenset[str]:
        """What the user says that this takes the place of."""
        found = _REPLACED.search(self._undated)
        return terms(found[found.lastgroup or 0]) - LINKING if found else frozenset()

    @cached_property
    def slots(self) -> dict[str, str]:
        named = self.is_of_one and set(ties(self._folded)) <= self.subject
        name = name_slot(self._undated, own=not self.subject) if named else {}
        return firm_slots(self._undated, dated=bool(self.dates)) | name

    @cached_property
    def loose_slots(self) -> dict[str, str]:
        return loose_slots(self._undated) | self.slots

    @cached_property
    def assessment(self) -> Assessment:
        return assess(self._wording)


def gist(text: str) -> str:
    """The same for most rewordings of one claim."""
    claim = Claim(text)
    order = claim.order if claim.compares else sorted(claim.terms)
    return repr((order, claim.numbers, claim.dates, claim.holds)) if order else fold_each(text)
