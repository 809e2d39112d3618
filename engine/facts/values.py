"""Where the phones, references, amounts and dates are."""

import re
from collections.abc import Iterator

from engine.details.cues import REFERENCE_EN, REFERENCE_ZH
from engine.details.quantities import AMOUNT, DAY, MONTH, NUMERIC_DATE
from engine.details.spelling import COVER, whole
from engine.facts.found import Mention
from engine.facts.passage import Passage
from engine.language.dates import ANY_MONTH, YEAR
from engine.text import covered

_NUMERALS = "零一二两三四五六七八九十百千万廿卅"

_MONTH_NAME = whole(ANY_MONTH)
_NTH = rf"(?<![\d.,:$£]){DAY}(?:st|nd|rd|th)?(?![\dA-Za-z]|[:.]\d)"
_HOUR = r"(?:\d{1,2}(?:[:.]\d\d)? ?[ap]m(?![a-z])|\d{1,2}:\d\d|noon)"
_HOUR_ZH = (
    rf"(?:[上下中]午|早上|晚上|朝早|[上下]昼|夜晚)?(?:[\d{_NUMERALS}]{{1,3}}[点时](?:半|\d{{1,2}}分?)?|\d{{1,2}}:\d\d)"
)
_DATE = re.compile(
    rf"(?:{NUMERIC_DATE}|(?:{_NTH}(?: of)? {_MONTH_NAME}(?! (?:be|have|not)\b)|(?!(?-i:may|march) \d+ [a-z])"
    rf"{_MONTH_NAME}\.? (?:the )?{_NTH})"
    rf"(?:,? {YEAR}(?!\d))?|(?:(?<=\bon )|(?<=\bby )|(?<=\bdue )|(?<=\buntil ))(?!24/7){DAY}/{DAY}(?![\d/])"
    rf"|(?:(?<=\bon )|(?<=\bby ))the {DAY}(?:st|nd|rd|th)(?= ?(?:[^ \w]|\Z|at |and |not )))(?:,? (?:at )?{_HOUR})?"
    rf"|(?:(?:\d{{2,4}}|[〇{_NUMERALS}]{{4}}) ?年 ?)?(?:(?<!\d){MONTH} ?月|十?[一二三四五六七八九十]月|下个?月) ?"
    rf"(?:{DAY}(?: ?[日号]|(?![\d,.万千百元块蚊次个天]))|[一二三四五六七八九十廿卅]{{1,3}}[日号])(?:{_HOUR_ZH})?",
    re.I,
)

MONEY_NOUN = whole(
    "refund|deposit|rent|fees?|bill|price|premium|excess|fine|salary|pension|balance|loan|debt|budget|compensation|"
    "payment|charge|invoice|quote|total|mortgage|discount|fare|tax|instalment|bonus|credit|allowance|tuition"
)
_MONEY_NOUN_ZH = "费|租金?|[押按订定]金|[退罚贷欠存]款|赔偿|工资|人工|月薪|金额|价[钱格]|总共|预算"
_MONEY_VERB = whole("refunded|paid|pay|owes?|owed|(?:over)?charged|costs?|spent|lent|borrowed|quoted|fined|saved")
_ABOUT_MONEY = re.compile(f"{MONEY_NOUN}|{_MONEY_VERB}|{_MONEY_NOUN_ZH}|[钱花付收退赔借欠还卖要畀俾给]", re.I)
_AMOUNT = re.compile(
    rf"{AMOUNT}|(?<![{_NUMERALS}几])(?=[{_NUMERALS}]{{2}}|[二两三四五六七八九十][蚊元])[{_NUMERALS}]{{1,12}}多?(?:块钱|[元块蚊]|港[币元纸]|美[元金])"
    rf"|(?:{MONEY_NOUN}(?: of| is| was|:)|(?:{_MONEY_NOUN_ZH})[是系为要:]?) ?"
    rf"(?P<bare>(?:\d{{1,3}}(?:,\d{{3}})+|\d{{3,9}}|\d{{1,2}}(?=[万千]|\.\d\d))(?:\.\d{{1,2}})?[万千]?)"
    r"(?![\d%年月日号步个人次-]|[,.]\d| ?(?:[元块蚊港美]|(?!(?:and|but|a|per|for|by|on|in|not|now)\b)[A-Za-z]))",
    re.I,
)
# These units also weigh people and count cakes.
_DOUBTFUL_UNIT = re.compile(r"(?:pounds?|(?<!\d\d)[^十百千万多]块)\Z", re.I)

_NUMBER_WORD = r"(?:numbers?|num|no\.?|id|code|ref(?:erence)?(?: number| no\.?)?)"
_REFERENCE_NAME = re.compile(
    rf"(?<![A-Za-z])(?:{REFERENCE_EN})s?(?:[ ](?:{REFERENCE_EN})){{0,2}}(?P<full> {_NUMBER_WORD})?(?![A-Za-z])"
    rf"|(?:(?:{REFERENCE_ZH})单?){{1,2}}(?P<full_zh>编号|号码|编码|代[号码]|号|码)?|(?P<alone>编号)",
    re.I,
)
_CODE = re.compile(
    r"(?<![A-Za-z\d])(?:(?:(?!ID|NO)[A-Z]{2,4} (?=\d{3}))?(?=[A-Za-z/_-]{0,20}\d)"
    r"[A-Za-z\d]{1,40}(?:[-/_][A-Za-z\d]{1,20}){0,6}"
    r"(?:(?<=\d{3}) \d{3,6}(?![\dA-Za-z])){0,5}|[A-Z]{6})(?![A-Za-z\d])"
)
_NOT_A_CODE = re.compile(
    r"\d+(?:st|nd|rd|th|[ap]m|s|k|kg|km|ml|mg|h|hrs?|mins?|-[a-z-]+)|(?:ISO|COVID|RFC|SHA|GPT|RTX)[- ]?\d+"
)
_COUNTED = re.compile(
    r"[.,:]\d|%| ?[个件次天年月日份张人位条分点本页]| (?:times|days|weeks|months|years|people|items|pages|words)\b"
)
_SELF_EVIDENT = re.compile(
    r"[A-Z]{1,5}(?:-[A-Z]{1,5})?-?\d{2,}(?:[-/][A-Z\d]+)+|[A-Z]{1,5}-\d{4,}[A-Z]?|[A-Z]{1,4}\d{6,}[A-Z]{0,2}"
)
_DIRECT = re.compile(
    rf"""(?:[\s:#"'“「(*]|{whole("is|was|are|s|now|should be")}|[是系为就]|应该|[改换][成做为])*""", re.I
)
_STATED = re.compile(r"(?: is| was|[是系为:]) ?\Z")
_LISTED = re.compile(r" ?(?:,|、|，|,? ?(?:and|or|&)|和|同埋?|及|跟) ?#?")
_NAMED_AFTER = re.compile(r" is (?:my|the|our) (?:\w+ )?|[是系][^，。]{0,6}")


def find_values(passage: Passage) -> list[Mention]:
    phones = [Mention("phone", detail.start, detail.end) for detail in passage.details if detail.kind == "phone"]
    quantities = list(_quantities(passage))
    rest = covered(passage.respelt, [(mention.start, mention.end) for mention in quantities], COVER)
    return [*phones, *quantities, *_references(passage, rest)]


def _quantities(passage: Passage) -> Iterator[Mention]:
    for match in _DATE.finditer(passage.respelt):
        yield Mention("date", *match.span())
    for match in _AMOUNT.finditer(passage.respelt):
        if not _DOUBTFUL_UNIT.search(match[0]) or _ABOUT_MONEY.search(passage.respelt, *passage.clause(match.start())):
            yield Mention("amount", *match.span(match.lastgroup or 0))


def _references(passage: Passage, text: str) -> Iterator[Mention]:
    """`text` is the passage with its dates and amounts covered."""
    last = None
    for code in _CODE.finditer(text):
        if (
            len(code[0]) < 3
            or _NOT_A_CODE.fullmatch(code[0])
            or (code[0].isdigit() and _COUNTED.match(text, code.end()))
        ):
            continue
        listed = last and _LISTED.fullmatch(text, last.end, code.start()) and len(code[0]) == last.end - last.start
        name = last.name if last and listed else _name_of(code, text, passage.sentence(code.start()))
        hashed = text[code.start() - 1 : code.start()] == "#" and code[0].isdigit() and len(code[0]) >= 4
        if name or hashed or _SELF_EVIDENT.fullmatch(code[0]):
            last = Mention("number", *code.span(), name)
            yield last


def _name_of(code: re.Match[str], text: str, sentence: tuple[int, int]) -> tuple[int, int] | None:
    names = list(_REFERENCE_NAME.finditer(text, max(sentence[0], code.start() - 70), code.start()))
    if names and _is_named_by(code[0], names[-1], gap=text[names[-1].end() : code.start()]):
        return names[-1].span()
    after = _REFERENCE_NAME.search(text, code.end(), code.end() + 40)
    if after and _is_full(after) and _NAMED_AFTER.fullmatch(text, code.end(), after.start()):
        return after.span()
    return None


def _is_named_by(code: str, name: re.Match[str], gap: str) -> bool:
    """The weaker the name and the further off it is, the more the code must look like one."""
    digits = sum(char.isdigit() for char in code)
    direct = _DIRECT.fullmatch(gap) is not None
    full = _is_full(name) or "#" in gap
    if (direct and full) or digits >= 7 or _SELF_EVIDENT.fullmatch(code):
        return True
    if not (direct or full or _STATED.search(gap)):
        return False
    if code.isdigit():
        return digits >= 4 and not re.fullmatch(YEAR, code) and (full or (direct and not code.endswith("00")))
    return digits >= 2 and len(code) >= 5 and (full or not code.islower())


def _is_full(name: re.Match[str]) -> bool:
    """Whether it says "order number", not just "order"."""
    return bool(name.lastgroup) or name[0].lower().endswith(("ref", "reference", "pnr", "locator"))
