"""The names of months, weekdays and lengths of time, in lower case and Simplified Chinese."""

_MONTH_SPELLINGS = [
    ("january", "jan"),
    ("february", "feb"),
    ("march", "mar"),
    ("april", "apr"),
    ("may",),
    ("june", "jun"),
    ("july", "jul"),
    ("august", "aug"),
    ("september", "sept", "sep"),
    ("october", "oct"),
    ("november", "nov"),
    ("december", "dec"),
]
MONTHS = [full for full, *_ in _MONTH_SPELLINGS]
MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTH_SPELLINGS, 1) for name in names}
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
# Monday is 0. A Chinese name is the character that follows 星期.
WEEKDAY_NUMBERS = {name: day for names in (WEEKDAYS, "一二三四五六日") for day, name in enumerate(names)} | {"天": 6}
HAN_UNITS = {
    "天": "day",
    "日": "day",
    "周": "week",
    "星期": "week",
    "礼拜": "week",
    "周末": "weekend",
    "月": "month",
    "年": "year",
}

# Patterns.
FULL_MONTH = f"(?:{'|'.join(MONTHS)})"
SHORT_MONTH = f"(?:{'|'.join(name for name in MONTH_NUMBERS if name not in MONTHS)})"
ANY_MONTH = f"(?:{'|'.join(MONTH_NUMBERS)})"
WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
SHORT_WEEKDAY = "(?:mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)"
HAN_WEEK = "(?:星期|礼拜|周)"
HAN_WEEKDAY = "[一二三四五六日天]"
YEAR = r"(?:19|20)\d\d"
