"""Turn the phrases that say when into schedules."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from engine.reminders.clocks import Clock, usual_clock
from engine.reminders.phrases import Phrase, repeat_of
from engine.reminders.schedule import MOST_EVERY, SATURDAY, Repeat, Schedule

MOST_SCHEDULES = 14


def schedules_for(phrases: Sequence[Phrase], now: datetime, *, usual_part: str = "") -> list[Schedule]:
    """One for each day and time named. None at all if any is unclear or past. `now` is in the user's zone."""
    schedules = _endless(phrases, now, usual_part)
    firsts = {each: first.astimezone(now.tzinfo) for each in schedules if (first := each.first_after(now))}
    skips = {weekday for phrase in phrases for weekday in phrase.skips}
    limited: list[Schedule] = []
    for schedule, first in firsts.items():
        ending = replace(schedule, ends_on=_last_day(phrases, schedule, first, min(firsts.values()).date()))
        limited += _without(skips, ending, first.date()) if skips else [ending]
    return [schedule for schedule in limited if schedule.first_after(now)]


def _last_day(phrases: Sequence[Phrase], schedule: Schedule, first: datetime, earliest: date) -> date | None:
    for phrase in phrases:
        if phrase.until:
            return phrase.until if isinstance(phrase.until, date) else earliest + phrase.until
        if phrase.lasts:
            # From its own first time, so that seven days of "8am and 8pm" are fourteen doses.
            gap = timedelta(hours=schedule.every if schedule.repeat == Repeat.HOURLY else 24)
            return (first + phrase.lasts - gap).date()
    return None


def _without(skips: set[int], schedule: Schedule, first: date) -> list[Schedule]:
    """A weekly one for each day that is left."""
    week = [first + timedelta(days=ahead) for ahead in range(1 if schedule.repeat == Repeat.WEEKLY else 7)]
    days = [day for day in week if day.weekday() not in skips]
    if schedule.repeat == Repeat.WEEKDAYS:
        days = [day for day in days if day.weekday() < SATURDAY]
    if {day.weekday() for day in days} == set(range(SATURDAY)):
        return [replace(schedule, repeat=Repeat.WEEKDAYS)]
    clock = schedule.start.timetz()
    return [replace(schedule, start=datetime.combine(day, clock), repeat=Repeat.WEEKLY) for day in days]


def _endless(phrases: Sequence[Phrase], now: datetime, usual_part: str) -> list[Schedule]:
    said = {name for phrase in phrases for name in phrase.says}
    repeat, every = repeat_of(phrases) or (Repeat.DAILY if "end" in said else Repeat.NEVER, 1)
    if "vague" in said or not said - {"early", "skips"} or not 1 <= every <= MOST_EVERY:
        return []
    wait = next((phrase.wait for phrase in phrases if phrase.wait), None)
    if wait or (repeat == Repeat.HOURLY and said - {"end"} == {"repeat"}):
        start = now.astimezone(UTC) + (wait or timedelta(hours=every))
        return [Schedule(start.astimezone(now.tzinfo).replace(microsecond=0), repeat, every)]
    days: list[date | None] = [day for phrase in phrases for day in phrase.days]
    parts = [phrase.part for phrase in phrases if phrase.part] or [usual_part]
    clocks = [phrase.clock for phrase in phrases if phrase.clock] or [usual_clock(part) for part in parts]
    early = next((phrase.early for phrase in phrases if phrase.early), timedelta())
    choices = [
        _choose([Schedule(start - early, repeat, every) for start in _starts(day, clock, parts[0], now)], now)
        for day in days or [None]
        for clock in clocks
    ]
    schedules = list(dict.fromkeys(schedule for schedule in choices if schedule))
    return schedules if len(schedules) == len(choices) <= MOST_SCHEDULES else []


def _starts(day: date | None, clock: Clock, part: str, now: datetime) -> list[datetime]:
    days = [day] if day else [now.date(), now.date() + timedelta(days=1)]
    return [datetime.combine(day, time(), now.tzinfo) + since for day in days for since in clock.since_midnight(part)]


def _choose(readings: list[Schedule], now: datetime) -> Schedule | None:
    """Once, "at nine" is the next nine o'clock. With a repeat it is the morning, whenever it is said."""
    return next((reading for reading in readings if reading.first_after(now)), None)
