"""Read "last spring" or 上個月 as days of the user's own calendar."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from engine.language.dates import (
    ANY_MONTH,
    HAN_UNITS,
    HAN_WEEK,
    HAN_WEEKDAY,
    MONTH_NUMBERS,
    WEEKDAY,
    WEEKDAY_NUMBERS,
    YEAR,
)
from engine.language.numbers import SPELLED, number
from engine.recall.terms import standard_form

Days = tuple[date, date]  # The first day, and the day after the last.

# A month or a season that is named with no year may be in any of this many.
_YEARS_BACK = 15


class Periods(NamedTuple):
    spans: list[tuple[float, float]]  # Timestamps, earliest first.
    rest: str  # The text without the expression.


def _numbered(names: str, first: int = 1) -> dict[str, int]:
    return {name: place for place, group in enumerate(names.split(), first) for name in group.split("/")}


_SEASONS = _numbered("spring/春 summer/夏/暑 autumn/fall/秋 winter/冬/寒")
_VAGUE_COUNTS = {"couple": 2, "few": 3, "几": 3}
_BACK = _numbered("this/这/本/今/呢 last/previous/past/上/去/昨 上上/前 大前", 0)
_SOUTH = re.compile(r"Australia/|Antarctica/|Auckland|Argentina/|Santiago|Sao_Paulo|Montevideo|Johannesburg")

_COUNT = rf"(?P<count>(?<!\d)\d{{1,3}}|[一二两三四五六七八九十几]{{1,3}}|\b(?:a|couple|few|{'|'.join(SPELLED)}))"
_UNIT = r"(?: of)? ?个?(?P<unit>day|week|month|year|天|日|周|星期|礼拜|月|年)s?"
_YEAR = rf"(?P<year>{YEAR})(?!\d)"
_WHICH_YEAR = rf"(?:,? (?:of )?(?:{_YEAR}|(?P<years_back>last|this) year))?"
_MONTH = rf"(?P<month>{ANY_MONTH})\b"
# These are also words and names, so alone they count only after a preposition.
_CLEAR_MONTH = rf"(?={ANY_MONTH},? (?:of )?(?:\d{{4}}|last year|this year)|jan.|feb.|ju?ly|sep.|oct.|nov.|dec.)"
_BEFORE_MONTH = r"(?:in|of|during|since|around|early|late|mid)[ -]"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_HAN_YEAR = rf"(?:(?:{_YEAR}|(?P<years_back>大前|[今去前上]))年的?)?"
_HAN_NUMBER = r"\d\d?|[一二三四五六七八九十]{1,3}"

Parts = dict[str, str]


def _number(word: str) -> int:
    """Of a rough count, such as 两三, the first figure is taken."""
    figures = word.replace("几", "三")
    return _VAGUE_COUNTS.get(word) or number(figures) or number(figures[0])


def _first_of(year: int, month: int) -> date:
    """The month may lie outside 1 to 12."""
    return date(year, 1, 1) + relativedelta(months=month - 1)


def _days(first: date, count: int = 1) -> Days:
    return first, first + timedelta(count)


def _unit_back(today: date, unit: str, back: int) -> Days:
    match HAN_UNITS.get(unit, unit):
        case "day":
            return _days(today - timedelta(back))
        case "week":
            return _days(today - timedelta(today.weekday() + 7 * back), 7)
        case "month":
            return _first_of(today.year, today.month - back), _first_of(today.year, today.month - back + 1)
    return date(today.year - back, 1, 1), date(today.year - back + 1, 1, 1)


def _in_years(parts: Parts, today: date, days_in: Callable[[int], Days]) -> list[Days]:
    if "year" in parts:
        return [days_in(int(parts["year"]))]
    if "years_back" in parts:
        return [days_in(today.year - _BACK[parts["years_back"]])]
    begun = [days for year in range(today.year - _YEARS_BACK, today.year + 1) if (days := days_in(year))[0] <= today]
    if "back" not in parts:
        return begun
    return [days for days in begun if days[1] <= today or not _BACK[parts["back"]]][-1:]


def _date(parts: Parts, now: datetime) -> list[Days]:
    month = MONTH_NUMBERS.get(parts["month"]) or _number(parts["month"])

    def days_in(year: int) -> Days:
        if "day" in parts:
            return _days(_first_of(year, month) + timedelta(_number(parts["day"]) - 1))
        return _first_of(year, month), _first_of(year, month + 1)

    return _in_years(parts, now.date(), days_in) if 1 <= month <= 12 else []


def _season(parts: Parts, now: datetime) -> list[Days]:
    month = (3 * _SEASONS[parts["season"]] + (6 if _SOUTH.search(str(now.tzinfo)) else 0) - 1) % 12 + 1
    return _in_years(parts, now.date(), lambda year: (_first_of(year, month), _first_of(year, month + 3)))


def _year(parts: Parts, now: datetime) -> list[Days]:
    return [_unit_back(now.date(), "year", now.year - int(parts["year"]))]


def _ago(parts: Parts, now: datetime) -> list[Days]:
    count, vague = _number(parts["count"]), parts["count"] in _VAGUE_COUNTS
    return [
        (
            _unit_back(now.date(), parts["unit"], count + 2 * vague)[0],
            _unit_back(now.date(), parts["unit"], count - vague)[1],
        )
    ]


def _lately(parts: Parts, now: datetime) -> list[Days]:
    first = _unit_back(now.date(), parts.get("unit", "week"), _number(parts.get("count", "2")))[0]
    return [(first, now.date() + timedelta(1))]


def _named_unit(parts: Parts, now: datetime) -> list[Days]:
    return [_unit_back(now.date(), parts.get("unit", "day"), _BACK[parts["back"]])]


def _day_back(back: int) -> Callable[[Parts, datetime], list[Days]]:
    return lambda parts, now: [_unit_back(now.date(), "day", back)]


def _day_of_week(parts: Parts, now: datetime) -> list[Days]:
    monday = _unit_back(now.date(), "week", _BACK[parts["back"]])[0]
    return [_days(monday + timedelta(WEEKDAY_NUMBERS[parts["weekday"]]))]


def _latest_weekday(parts: Parts, now: datetime) -> list[Days]:
    return [_days(now.date() - timedelta((now.weekday() - WEEKDAY_NUMBERS[parts["weekday"]] - 1) % 7 + 1))]


def _weekend(parts: Parts, now: datetime) -> list[Days]:
    back = _BACK[parts["back"]] if "back" in parts else now.weekday() < 5
    return [_days(_unit_back(now.date(), "week", back)[0] + timedelta(5), 2)]


# The first that matches is taken, so the more exact come first.
_RULES = [
    (re.compile(pattern), read)
    for pattern, read in [
        (rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)", _date),
        (rf"\b{_DAY} (?:of )?{_MONTH}{_WHICH_YEAR}", _date),
        (rf"\b{_MONTH}\.? (?:the )?{_DAY}{_WHICH_YEAR}", _date),
        (rf"\b(?:(?P<back>last|this) |{_BEFORE_MONTH}|{_CLEAR_MONTH}){_MONTH}{_WHICH_YEAR}", _date),
        (rf"{_HAN_YEAR}(?P<month>{_HAN_NUMBER})月份?(?:(?P<day>{_HAN_NUMBER})[日号])?", _date),
        (
            rf"\b(?:(?P<back>last|this|past) |(?:in|during|over) (?:the )?|(?=\w+ (?:of )?\d{{4}}))"
            rf"(?P<season>spring|summer|autumn|fall|winter)\b{_WHICH_YEAR}",
            _season,
        ),
        (rf"{_HAN_YEAR}(?:(?P<back>[上这])个)?(?P<season>[春夏秋冬](?=[天季])|[暑寒](?=假)).", _season),
        (rf"{_COUNT}{_UNIT}(?: ago| back|[以之]?前)", _ago),
        (rf"(?:\b(?:last|past) |最近|过去|前|这){_COUNT}{_UNIT}", _lately),
        (rf"(?P<back>上上|[上这本今])个?{HAN_WEEK}(?P<weekday>{HAN_WEEKDAY})", _day_of_week),
        (
            rf"(?:\b(?:last|on) |{HAN_WEEK})(?P<weekday>{WEEKDAY}|{HAN_WEEKDAY})",
            _latest_weekday,
        ),
        (r"\b(?:(?P<back>last|past)|this|(?:at|over|on) the) weekend\b", _weekend),
        (r"(?P<back>上上|[上这本今])个?周末", _weekend),
        (r"\bday before yesterday\b", _day_back(2)),
        (r"\b(?:yesterday|last night)\b", _day_back(1)),
        (r"\b(?:today|tonight|this (?:morning|afternoon|evening))\b|刚才", _day_back(0)),
        (r"(?<![以之目])(?P<back>大前|[今昨前])[天日晚早]", _named_unit),
        (r"\b(?P<back>this|last|past|previous) (?P<unit>week|month|year)\b", _named_unit),
        (r"(?P<back>上上|[上这本今呢])个?(?P<unit>周|星期|礼拜|月)", _named_unit),
        (r"(?<![以之目])(?P<back>大前|[今去前])(?P<unit>年)", _named_unit),
        (rf"(?:\b(?:in|of|during|since|around) |(?=\d{{4}}年)){_YEAR}年?", _year),
        (r"\b(?:recently|lately|the other day)\b|最近|前阵子", _lately),
    ]
]


def read_periods(text: str, now: datetime) -> Periods:
    """`now` is in the user's time zone."""
    text = standard_form(text).lower()
    for pattern, read in _RULES:
        if match := pattern.search(text):
            days = read({name: part for name, part in match.groupdict().items() if part}, now)
            spans = [(_midnight(first, now), _midnight(end, now)) for first, end in days]
            return Periods(spans, f"{text[: match.start()]} {text[match.end() :]}")
    return Periods([], text)


def _midnight(day: date, now: datetime) -> float:
    return datetime.combine(day, time(), now.tzinfo).timestamp()
