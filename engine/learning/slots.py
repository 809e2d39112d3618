"""What a person has one of at a time, such as a home. Each function takes a memory's folded, undated text."""

import re

from engine.language.patterns import han, pattern, words
from engine.learning.terms import terms

_UNTIL = r"(?= (?:with|since|for|as|at|in|on|and|but|because|after|from)\b|[,;]|$)"
_JOB = words(
    """nurse teacher doctor engineer developer programmer designer lawyer accountant chef cook driver manager
    student plumber electrician carpenter mechanic farmer pilot dentist pharmacist librarian architect journalist
    scientist professor lecturer waiter waitress barista cashier cleaner receptionist consultant analyst builder
    midwife vet paramedic firefighter officer assistant therapist baker hairdresser solicitor researcher"""
)
_HAN_JOB = han("护士 老师 教师 医生 工程师 程序员 设计师 律师 会计 厨师 司机 经理 学生 警察 公务员 销售 文员 记者 社工")
_SLOTS = {
    "home": pattern(
        rf"\b(?:lives?|lived|living|based|settled) in (.+?){_UNTIL}",
        rf"\b(?:moved|relocated)(?: house| home| back| over)?(?: from .+?)? to (.+?){_UNTIL}",
        r"(?:(?<![记忍抓握])住[在喺]?(?![院得])|搬[了咗]?[家屋]?[到去来嚟]+[了咗]?)([^,]+?)(?:住|[了啦喇]|,|$)",
    ),
    "employer": pattern(
        rf"\b(?:works?|worked|working|job)(?: as .+?)? (?:at|for) (?!\d|night|weekend)(.+?){_UNTIL}",
        rf"\bis an? (?:\w+ )?{_JOB} at (.+?){_UNTIL}",
        r"[在喺去到]([^,家]{1,12}?)(?:工作|上班|返工)",
    ),
    "occupation": pattern(
        rf"\b(?:works?|worked|working|job|retrained) as (.+?){_UNTIL}",
        rf"\b(?:is|became|be) (?:an?|the) ((?:\w+ ){{0,2}}{_JOB}){_UNTIL}",
        rf"[是系做当].{{0,5}}?({_HAN_JOB})",
    ),
    "age": pattern(r"\b(?:is|turned) (\d+)(?: years old|$)", r"(\d+|[一二三四五六七八九十]+)岁(?![时嗰那开])"),
    "birthday": pattern(r"\bbirthday is (.+)", r"生日[是系在喺]?(.+)"),
    "marriage": pattern(r"^(?:is|got) (single|engaged|married|divorced|widowed)\b", r"^(?:已经)?(单身|订婚|结婚|离婚)"),
    "phone": pattern(r"^(?:new )?(?:phone|mobile)(?: number)? is (.+)", r"^(?:手机|电话)号?码?[是系](.+)"),
    "address": pattern(r"^(?:new )?address is (.+)", r"^地址[是系](.+)"),
}
_LOOSE_SLOTS = {
    "car": pattern(r"\bdrives an? (.+)", r"\bcar is (.+)", r"^[开揸](.+)"),
    "team": pattern(r"^supports (.+)"),
    "subject": pattern(r"\b(?:studies|studying|majoring in) (.+)"),
    "lesson": pattern(r"^teaches (\w+)$"),
    "origin": pattern(r"^(?:is|comes) from (.+)", r"^(?:来自|老家[在是])(.+)"),
    "birthplace": pattern(r"^was born in (.+)"),
    "school": pattern(r"\b(?:goes to|attends) (.+ (?:school|college|university))"),
    "diet": pattern(r"\b(vegan|vegetarian|pescatarian)\b"),
    "role": pattern(r"^is an? (\w+(?:er|or|ist|ian|ant))$"),
    "employer": pattern(r"\b(?:teaches|started|works) (?:at|in) (.+)"),
}
_NAME = pattern(r"(?:^|'s )name is (.+)", r"(?:^goes by|\bis called|\bis named) (.+)", r"(?:名字[是叫]|叫)(.+)")
_FAVOURITE = pattern(r"^favou?rite (.+?) is (.+)", r"^最(?:喜欢|钟意|爱)[的嘅](.+?)[是系](.+)")
# After these words a home or a job is only wished for, or is someone else's.
_NOT_SO_YET = pattern(
    words(r"want\w* hop\w+ plan\w* will going would dream\w* training studying who whose that never"),
    han("想 要 会(?!计) 打算 准备 希望 计划"),
)
_MOVE_AHEAD = pattern("搬[^了咗]*$")


def firm_slots(text: str, *, dated: bool) -> dict[str, str]:
    """A new value for one of these replaces the old."""
    filled = _fill(_SLOTS, text)
    if dated and _MOVE_AHEAD.search(text):
        filled.pop("home", None)
    if favourite := _FAVOURITE.search(text):
        what, value = filter(None, favourite.groups())
        filled[f"favourite {sorted(terms(what))}"] = value
    return filled


def loose_slots(text: str) -> dict[str, str]:
    """A person may have two of these, so a new value replaces the old only after a word such as "now"."""
    return _fill(_LOOSE_SLOTS, text)


def name_slot(text: str, *, own: bool) -> dict[str, str]:
    if own and not text.startswith(("name is", "goes by", "is called", "叫", "名字")):
        return {}
    return _fill({"name": _NAME}, text)


def _fill(slots: dict[str, re.Pattern[str]], folded: str) -> dict[str, str]:
    found = ((slot, source.search(folded)) for slot, source in slots.items())
    return {
        slot: match[match.lastindex or 0]
        for slot, match in found
        if match and not _NOT_SO_YET.search(folded, 0, match.start())
    }
