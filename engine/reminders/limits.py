"""Find where a repeat ends and which weekdays it leaves out: "until Friday", 连续七天, "except Sunday"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from dateutil.relativedelta import SU, relativedelta

from engine.language.dates import FULL_MONTH, HAN_WEEK, HAN_WEEKDAY, MONTHS, SHORT_WEEKDAY, WEEKDAY
from engine.language.patterns import pattern
from engine.reminders.clocks import HAN_COUNT, SPOKEN, count_of
from engine.reminders.phrases import Phrase, repeat_of, unit_of, weekdays_in
from engine.reminders.schedule import Repeat, days_between

# What may follow a limit. Other words make it part of the task: "go through Friday notes", 找到明天的票.
_THEN = (
    r"(?= ?(?:$|[,.!?。(提叫每都啦吧呀啊]|\d|(?:to|that|about|and|please|thanks|remind|at|in the|every|each|daily"
    r"|starting|from(?! now)|except|but|until|till?|through|for|when|because)\b|[早朝晚夜除]|[上中下][午昼]))"
)
# In 吃药，吃到周五 the second verb belongs to the limit.
_AGAIN = "(?:(?<=,)(?:要|一直|连续?)*[吃食服用喝饮])"
_ONE_WEEKDAY = rf"(?:\b(?:{WEEKDAY}|{SHORT_WEEKDAY})\b|{HAN_WEEK}{HAN_WEEKDAY})"
_BARE_WEEKDAY = pattern(_ONE_WEEKDAY)
_RANGE_OF_WEEKDAYS = pattern(rf"{_ONE_WEEKDAY} ?(?:through|thru|[到至])")
_UNTIL = pattern(
    r"(?:\b(?:(?:up )?(?:until|till?)(?: and including)?|through(?: to)?|thru|up to|ending(?: on)?) "
    rf"|{_AGAIN}?(?:一?直|持续|截止?)?[到至])$"
)
_END_OF = pattern(
    rf"\b(?:the )?end of (?:(?:the|this|next) (?:week|month|year)|(?P<name>{FULL_MONTH}))\b(?!,? \d{{4}})",
    r"(?:(?:(?P<number>1[0-2]|十[一二]?|[1-9一二三四五六七八九])|[下这今呢本]个?)?月|[今明出]?年)[底尾末]",
)
_NEXT = pattern("next|[下明出]")
_THIS = pattern("this|[这今呢本]")
# How long each is, and its last day.
_PERIODS = {
    Repeat.WEEKLY: (relativedelta(weeks=1), relativedelta(weekday=SU)),
    Repeat.MONTHLY: (relativedelta(months=1), relativedelta(day=31)),
    Repeat.YEARLY: (relativedelta(years=1), relativedelta(month=12, day=31)),
}
_AFTER_THE_DAY = pattern(rf"为?止|结束| inclusive|{_THEN}")
_HAN_LENGTH = rf"{HAN_COUNT} ?(?:[天日]|个?{HAN_WEEK}(?!{HAN_WEEKDAY})|个月)(?![之以]?[前后])"
_LENGTH = pattern(
    r"(?<!reminder )\bfor (?:the next |another )?"
    rf"(?:\d{{1,3}}|{SPOKEN}|a|(?<=next )) ?(?:more )?(?:day|week|fortnight|month)s?(?: in a row| straight)?{_THEN}",
    rf"(?:{_AGAIN}?(?:连续|持续|一连|为期|足)|{_AGAIN}|(?<=,)(?:一|总)?共){_HAN_LENGTH}",
    rf"(?:未来|接下来|之后|今后|嚟紧)的?{_HAN_LENGTH}[内里]?{_THEN}",
)
_COUNT = pattern(rf"\d+|\b{SPOKEN}|(?!一[连直共]){HAN_COUNT}")
_NAME = rf"(?:the )?(?:{WEEKDAY}|{SHORT_WEEKDAY}|weekend)s?\b(?!')"
_HAN_NAMES = (
    rf"{HAN_WEEK}[一二三四五六日天末]"
    rf"(?:(?:[、和同及到至]|同埋)?(?:{HAN_WEEK}[天末]|{HAN_WEEK}?[一二三四五六日](?!十?[一二]?[点时])))*"
)
_SKIPS = pattern(
    r"\(?\b(?:except|excluding|but not|(?<=day )but|apart from|other than|(?<=, )not)(?: on| for| at)? "
    rf"{_NAME}(?:(?:,? (?:and|or)|,| to| through)(?: on)? {_NAME})*+\)?{_THEN}",
    rf"除[了咗]?{_HAN_NAMES}(?:[之以]?外)?|{_HAN_NAMES}(?:除外|(?:不用|唔使|唔洗){_THEN})",
)
_FROM = pattern(r"(?:\b(?:starting(?: from)?|from) |[从由])$")
_BEFORE_A_CLOCK = pattern("[ ,]*")


def with_limits(text: str, phrases: list[Phrase], today: date, repeat: tuple[Repeat, int] | None) -> list[Phrase]:
    """With each limit in place of the phrases inside it. `repeat` is one that was given elsewhere."""
    found = [*_last_days(text, phrases, today), *_lengths(text), *_skips(text)]
    outside = [each for each in phrases if not any(_overlap(each, limit) for limit in found)]
    repeat = repeat or repeat_of(outside) or (Repeat.DAILY, 1)
    for limit in found:
        if _suits(limit, *repeat, today) and not _has_its_own_time(text, limit, phrases, repeat[0]):
            inside = [each for each in phrases if _overlap(each, limit)]
            # "Except Sunday morning" and "except Sunday 8 March" say more than the limit holds.
            if all(limit.start <= each.start and each.end <= limit.end for each in inside):
                phrases = [_with_from(text, each) for each in phrases if each not in inside] + [limit]
    return sorted(phrases, key=lambda phrase: phrase.start)


def _with_from(text: str, phrase: Phrase) -> Phrase:
    cue = _FROM.search(text, 0, phrase.start) if phrase.days else None
    return replace(phrase, start=cue.start()) if cue else phrase


def _last_days(text: str, phrases: list[Phrase], today: date) -> Iterator[Phrase]:
    # A bare weekday or "end of the month" is counted from the first time, as in "from Monday until Friday".
    days: dict[tuple[int, int], date | relativedelta] = {
        (each.start, each.end): each.days[0] for each in phrases if each.days and not each.repeat
    } | {found.span(): relativedelta(weekday=weekdays_in(found[0])[0]) for found in _BARE_WEEKDAY.finditer(text)}
    days |= {found.span(): _end_of(found, today) for found in _END_OF.finditer(text)}
    ranges = {found.end() for found in _RANGE_OF_WEEKDAYS.finditer(text)}
    for (start, end), day in days.items():
        cue, close = _UNTIL.search(text, 0, start), _AFTER_THE_DAY.match(text, end)
        if cue and close and (isinstance(day, date) or close[0] or len(text[:start].rstrip()) not in ranges):
            yield Phrase(cue.start(), close.end(), until=day)


def _end_of(found: re.Match[str], today: date) -> date | relativedelta:
    if found["name"] or found["number"]:
        month = count_of(found["number"]) if found["number"] else MONTHS.index(found["name"]) + 1
        return today + relativedelta(years=month < today.month, month=month, day=31)
    period, last_day = _PERIODS[unit_of(found[0])]
    if _NEXT.search(found[0]):
        return today + period + last_day
    return today + last_day if _THIS.search(found[0]) else last_day


def _lengths(text: str) -> Iterator[Phrase]:
    for found in _LENGTH.finditer(text):
        number = _COUNT.search(found[0])
        count = count_of(number[0] if number else "1") * (2 if "fortnight" in found[0] else 1)
        unit = unit_of(found[0])
        days = count * days_between(unit)
        yield Phrase(
            *found.span(), lasts=relativedelta(months=count) if unit == Repeat.MONTHLY else relativedelta(days=days)
        )


def _skips(text: str) -> Iterator[Phrase]:
    return (Phrase(*found.span(), skips=tuple(weekdays_in(found[0]))) for found in _SKIPS.finditer(text))


def _suits(limit: Phrase, repeat: Repeat, every: int, today: date) -> bool:
    if limit.skips:
        return every == 1 and repeat in (Repeat.DAILY, Repeat.WEEKDAYS, Repeat.WEEKLY)
    # "Every Monday to plan meals for 7 days" is not meant to come only once.
    if isinstance(limit.until, relativedelta):
        period = Repeat.WEEKLY if limit.until.weekday else Repeat.YEARLY if limit.until.month else Repeat.MONTHLY
        return days_between(period) > days_between(repeat) * every
    return limit.lasts is None or (today + limit.lasts - today).days > days_between(repeat) * every


def _has_its_own_time(text: str, limit: Phrase, phrases: list[Phrase], repeat: Repeat) -> bool:
    """As in "at 8 except Sunday at 10" and "every hour until Friday at 5", which are not read."""
    clocks = [each for each in phrases if each.clock]
    follows = any(each.start >= limit.end and _BEFORE_A_CLOCK.fullmatch(text, limit.end, each.start) for each in clocks)
    return follows and not limit.lasts and (repeat == Repeat.HOURLY or clocks[0].start < limit.start)


def _overlap(one: Phrase, other: Phrase) -> bool:
    return one.start < other.end and other.start < one.end
