"""Words that tell how a statement stands to what was said before."""

from enum import Enum, auto

from engine.language.patterns import fold_each, han, pattern, words
from engine.learning.clauses import Clause


class Cue(Enum):
    NONE = auto()
    ADDS = auto()  # "also", "another"
    CHANGES = auto()  # "now", "switched"
    CORRECTS = auto()  # "sorry", "I meant"


_CORRECTS = pattern(
    words("sorry (?:wh)?oops correction typo meant i_mean my_(?:mistake|bad) wait no nope"),
    han("不好意思 唔好意思 对不起 对唔住 抱歉 不对 唔系 错 更正"),
)
_TAKES_BACK = pattern(
    words(
        r"i_(?:was|got_(?:it|that))_wrong made_a_(?:mistake|typo) misspoke mistyped misspel"
        r"(?:led|t) wrong_name i_meant scratch_that that's_(?:wrong|not_right)"
    ),
    r"^\W*(?:sorry|(?:wh)?oops|correction)\W*[.!]",
    r", not \w+",
    r"[说讲打记写搞]错",
)
_ADDS = pattern(words("also too another second other as_well both"), han("也 还[有养在] 仲 另 第二 又"))
_CHANGES = pattern(
    words(
        """now these_days nowadays any_?more no_longer instead switched changed moved new actually started became turned
        rescheduled postponed increased reduced raised lowered promoted up_to down_to"""
    ),
    han("现在 而家 依家 宜家 目前 如今 已经 改 换 转 搬 不再 其实 新 推迟 [加减]到"),
)


def takes_back(message: str) -> bool:
    """Then each of its clauses is a correction."""
    return _TAKES_BACK.search(fold_each(message)) is not None


def read_cue(clause: Clause) -> Cue:
    said = f"{clause.lead} {fold_each(clause.text)}"
    if _CORRECTS.search(clause.lead):
        return Cue.CORRECTS
    if _ADDS.search(said):
        return Cue.ADDS
    return Cue.CHANGES if _CHANGES.search(said) else Cue.NONE
