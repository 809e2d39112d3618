"""Read what is asked: its meaning, its words, its time, and what sort of answer it wants."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from engine.recall.index import Floats
from engine.recall.passages import SELF, Trait
from engine.recall.periods import read_periods
from engine.recall.talk import is_question, sentences, substance
from engine.recall.terms import keywords, standard_form
from engine.text import has_han
from engine.tokens import estimate_tokens

# Of a longer query only the start and the end are read.
LONGEST = 2000
# From this many tokens on, the last sentences get a vector of their own, since the point tends to come last.
_LONG_TOKENS = 60
_ENDING_TOKENS = 20
_ENDING_WEIGHT = 0.5
_FOLLOW_UP_TOKENS = 25
_CONTEXT_WEIGHT = 0.6
_CONTEXT_TERM_WEIGHT = 0.6
_CONTEXT_CHARACTERS = 300

_LEANS_BACK = re.compile(
    r"^\W*(?:and|but|also|what about|how about|what else)\b|\b(?:it|that|there|then|one)\W*$"
    r"|^那|^还有|呢\W*$|那[个里次时]",
    re.I,
)
_PRONOUN = re.compile(r"\b(?:he|she|him|her|his|they|them|their|its)\b|(?<!其)[他她它]", re.I)
_ANTECEDENT = re.compile(r"\b[Mm]y\b|\w [A-Z][a-z]|我的")
# "Can you tell me…" is not a question about the one who is asked.
ASKING_FRAME = re.compile(
    r"\b(?:can|could|would|will) you\b|\byou (?:still )?(?:remember|recall|know|think)\b"
    r"|(?<!did )\byou (?:recommend|suggest)\b|\b(?:tell|told|remind|give|gave|for|to) me\b|"
    r"你还?(?:记不记得|记得|知不知道?|知道|觉得|能|可以)|(?:告诉|给|帮|跟)我",
    re.I,
)
YOU = re.compile(r"\byour?\b|[你您]", re.I)
_WANTS = {
    Trait.DATED: re.compile(
        r"\bwhen\b(?! i )|how long|(?:what|which) (?:year|month|day|date)|什么时候|几时|哪一?[天年]|多久", re.I
    ),
    Trait.NUMBERED: re.compile(r"\bhow (?:many|long|old|often|much)\b|\bnumber\b|多少|几[个岁次点号]|编号|号码", re.I),
    Trait.NAMING: re.compile(r"\b(?:names?|which|who|where|called|title)\b|叫|名字|谁|哪[里个儿家]", re.I),
}
_ABOUT_TALKING = re.compile(
    r"\b(?:sa(?:y|id)|t(?:ell|old)|talk|chat|discuss|mention|happen|remember|remind|recall|ask|spoke|speak|conversation)\w*"
    r"|记得|告诉|发生|讨论|事情|哪些|[聊说讲谈提做干问跟过些事到]",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Query:
    vector: Floats
    terms: dict[str, float]  # With their weights. Those that come from earlier turns weigh less than 1.
    now: float
    periods: list[tuple[float, float]]
    only_period: bool  # "What did we talk about yesterday?"
    speaker: int  # 1 if it is about the user, -1 if about the assistant.
    wants: Trait
    asks: bool
    chinese: bool


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[: LONGEST // 2]}\n{text[-LONGEST // 2 :]}"


def texts_to_embed(text: str) -> list[str]:
    """Those of `read_query` that do not depend on earlier turns."""
    text = shortened(text)
    return [text, *filter(None, [_ending(standard_form(text))])]


def read_query(text: str, before: Sequence[str], now: datetime, embed: Callable[[str], Floats]) -> Query:
    """`before` holds the turns that led to it, oldest first. `now` is in the user's time zone."""
    text = shortened(text)
    wording = standard_form(text)
    parts = sentences(wording)
    vector, weights = embed(text), dict.fromkeys(keywords(text), 1.0)
    if ending := _ending(wording):
        vector = vector + _ENDING_WEIGHT * embed(ending)
    elif before and _is_follow_up(wording):
        context = " ".join(turn[-_CONTEXT_CHARACTERS:] for turn in before[-2:])
        vector = vector + _CONTEXT_WEIGHT * embed(context)
        weights = dict.fromkeys(substance(standard_form(context)), _CONTEXT_TERM_WEIGHT) | weights
    periods, rest = read_periods(text, now)
    unframed = ASKING_FRAME.sub(" ", wording)
    return Query(
        vector=vector / np.linalg.norm(vector),
        terms=weights,
        now=now.timestamp(),
        periods=periods,
        only_period=bool(periods) and not substance(_ABOUT_TALKING.sub(" ", rest)),
        speaker=bool(SELF.search(unframed)) - bool(YOU.search(unframed)),
        wants=Trait(sum(trait for trait, cue in _WANTS.items() if parts and cue.search(parts[-1]))),
        asks=any(map(is_question, parts)),
        chinese=has_han(wording),
    )


def _is_follow_up(wording: str) -> bool:
    """It cannot be understood without the turns before it."""
    if estimate_tokens(wording) > _FOLLOW_UP_TOKENS:
        return False
    if _LEANS_BACK.search(wording):
        return True
    if pronoun := _PRONOUN.search(wording):
        return not _ANTECEDENT.search(wording, 0, pronoun.start())
    return not keywords(wording)


def _ending(wording: str) -> str:
    """Empty unless the text is long."""
    parts = sentences(wording)
    if len(parts) < 2 or estimate_tokens(wording) <= _LONG_TOKENS:
        return ""
    first = len(parts) - 1
    while first > 1 and estimate_tokens(" ".join(parts[first:])) < _ENDING_TOKENS:
        first -= 1
    return " ".join(parts[first:])
