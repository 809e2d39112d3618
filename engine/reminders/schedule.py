"""When a reminder falls due. Repeats are counted on the wall clock, so they hold across daylight saving."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from itertools import count
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta


class Repeat(StrEnum):
    NEVER = "never"
    HOURLY = "hourly"
    DAILY = "daily"
    WEEKDAYS = "weekdays"
    WEEKLY = "weekly"
    MONTHLY = "monthly"
    YEARLY = "yearly"


MOST_EVERY = 99
SATURDAY = 5
_STEPS = {
    Repeat.DAILY: (relativedelta(days=1), 1),
    Repeat.WEEKDAYS: (relativedelta(days=1), 1),
    Repeat.WEEKLY: (relativedelta(days=7), 7),
    Repeat.MONTHLY: (relativedelta(months=1), 31),
    Repeat.YEARLY: (relativedelta(years=1), 366),
}


@dataclass(frozen=True, slots=True)
class Schedule:
    # In the user's zone. Each time is counted from here, so the 31st comes back after a short month.
    start: datetime
    repeat: Repeat = Repeat.NEVER
    every: int = 1
    ends_on: date | None = None  # The last day, on the same clock.

    def first_after(self, moment: datetime) -> datetime | None:
        """In UTC. A time that the clocks skip comes an hour later, and one that they repeat comes once."""
        time = self._next_time(moment)
        is_over = time and self.ends_on and time.astimezone(self.start.tzinfo).date() > self.ends_on
        return None if is_over else time

    def _next_time(self, moment: datetime) -> datetime | None:
        start = self.start.astimezone(UTC)
        if self.repeat == Repeat.NEVER:
            return start if start > moment else None
        if self.repeat == Repeat.HOURLY:
            # Doses are hours apart, whatever the clocks do.
            gap = timedelta(hours=self.every)
            return start + gap * max(0, (moment - start) // gap + 1)
        step, most_days = _STEPS[self.repeat]
        every = 1 if self.repeat == Repeat.WEEKDAYS else self.every
        surely_past = max(0, (moment - start).days // (most_days * every) - 1)
        times = (self.start + step * (every * index) for index in count(surely_past))
        wanted = (time for time in times if self.repeat != Repeat.WEEKDAYS or time.weekday() < SATURDAY)
        return next(time for time in (time.astimezone(UTC) for time in wanted) if time > moment)


def days_between(repeat: Repeat) -> int:
    """The most whole days in one step of a repeat."""
    return _STEPS[repeat][1] if repeat in _STEPS else 0


def same_clock_in(moment: datetime, old: ZoneInfo, new: ZoneInfo) -> datetime:
    """Nine o'clock in the old zone becomes nine o'clock, on the same day, in the new one."""
    return moment.astimezone(old).replace(tzinfo=new).astimezone(UTC)
