"""Birthdays, as the profile and memories give them."""

from datetime import date

from dateutil.relativedelta import relativedelta

from engine.language.dates import ANY_MONTH, YEAR
from engine.language.patterns import fold_each, pattern
from engine.reminders.phrases import find_phrases

_YEAR = pattern(rf"(?:,? |(?<!\d)){YEAR}(?!\d)年?")
_NAMES_A_MONTH = pattern("月", ANY_MONTH)


def is_birthday(born: date, today: date) -> bool:
    """29 February is kept on the 28th in other years."""
    return born + relativedelta(year=today.year) == today


def names_the_day(memory: str, today: date) -> bool:
    """Whether "Anna's birthday is 5 March" is about today, in any year."""
    text = _YEAR.sub("", fold_each(memory))
    phrases = find_phrases(text, today)
    return any(today in each.days and _NAMES_A_MONTH.search(text, each.start, each.end) for each in phrases)
