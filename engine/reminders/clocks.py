"""Times of day as people say them: "half past nine", 下午三点半, 九點搭三."""

import re
from dataclasses import dataclass
from datetime import timedelta

from engine.language.numbers import HAN_NUMBER, SPELLED, number
from engine.language.patterns import pattern

# Each part of the day: its words, and the hour that it means when no other is given.
_PARTS = {
    "dawn": ("凌晨|清晨", 6),
    "morning": (r"morning|breakfast|(?<![a-z])a\.?m\b|[早朝]|上[午昼]", 9),
    "afternoon": (r"afternoon|(?<![a-z])p\.?m\b|下[午昼]|晏昼", 15),
    "noon": ("noon|midday|lunch|[中正]午", 12),
    "evening": ("evening|dinner|傍晚|黄昏", 18),
    "midnight": ("midnight|[午半]夜", 24),
    "night": ("night|bed|[晚夜]|睡前|临瞓", 20),
}
_PART_CUES = {name: pattern(cue) for name, (cue, _) in _PARTS.items()}
HAN_PART = "凌晨|清晨|早上|早晨|朝早|朝头早|[上中正下]午|[上下晏]昼|傍晚|黄昏|晚上|夜晚黑?|晚黑|夜里|[午半]夜"
ENGLISH_PART = r"in the (?:morning|afternoon|evening)|at night"

_UNITS = "|".join(list(SPELLED)[:9])
SPOKEN = rf"(?:(?:twenty|thirty|forty|fifty|ninety)(?:[ -](?:{_UNITS}))?|{'|'.join(reversed(list(SPELLED)[:19]))})\b"
HAN_COUNT = rf"(?:\d{{1,3}}|廿[一二三四五六七八九]?|{HAN_NUMBER})"
_HOUR = rf"(?:\d\d?|(?:{'|'.join(list(SPELLED)[:12])})\b)"
_SHIFT = r"quarter|twenty[ -]five|twenty|ten|five|2[05]|10|5"
_HALF = r"[ap]\.?m\b\.?"
_NOT_A_COUNT = r"(?![\d/%-]|st\b|nd\b|rd\b|th\b| (?:\w+ )?(?:street|road|avenue|lane|degrees|percent|minutes)\b)"

ENGLISH = pattern(
    r"(?P<lead>(?:\b(?:at(?: about| around)?|around|by|when it'?s) |@ ?))?(?<![\w:.$£€])"
    rf"(?:(?P<half>half(?: past)?) |(?:a )?(?P<shift>{_SHIFT})(?: minutes)? (?P<way>past|to) )?"
    rf"(?P<hour>{_HOUR})(?:[:.](?P<minute>\d\d)|(?P<run_on>[0-5]\d)|[ -](?:oh )?(?P<spoken>{SPOKEN}))?{_NOT_A_COUNT}"
    rf"(?P<sharp> ?o'?clock| sharp)?(?: ?(?P<part>{_HALF}|noon|midnight|{ENGLISH_PART}))?(?![a-z])"
)
CHINESE = pattern(
    rf"[在喺于]?(?P<part>{HAN_PART})?的? ?(?:差(?P<short>{HAN_COUNT})分)?(?<![\d第])(?P<hour>零|{HAN_COUNT}) ?"
    rf"(?::(?P<minute>\d\d)|(?:点|时(?![间候]))(?P<sharp>[钟正整])?(?:(?P<half>半)|(?P<quarters>[一三])刻"
    rf"|[搭踏](?P<marks>{HAN_COUNT})|零?(?P<count>{HAN_COUNT})(?P<unit>分钟?|个字)?(?![粒片颗杯定起齐]))?)"
    r"(?:左右|的时候|嗰阵时?)?"
)


@dataclass(frozen=True, slots=True)
class Clock:
    hour: int
    minutes: int = 0  # Negative for "ten to".
    part: str = ""

    def since_midnight(self, part_of_day: str = "") -> list[timedelta]:
        """What it may mean, the likelier first. Nothing, if no clock shows it."""
        if self.hour > 24 or abs(self.minutes) > 59:
            return []
        return [timedelta(hours=hour, minutes=self.minutes) for hour in self._hours(self.part or part_of_day)]

    def _hours(self, part: str) -> list[int]:
        hour = self.hour % 12
        if self.hour > 12 or part == "exact":
            return [self.hour]
        if part in ("dawn", "morning"):
            return [hour]
        if part in ("night", "midnight", "evening") and hour < (4 if part == "evening" else 5):
            return [hour + 24]
        if part == "noon":
            return [hour if hour > 9 else hour + 12]
        if part:
            return [hour + 12]
        # Few people mean the small hours without saying so.
        return [0] if self.hour == 0 else [hour, hour + 12] if hour > 6 else [hour + 12]


def part_of_day(phrase: str) -> str:
    return next((name for name, cue in _PART_CUES.items() if cue.search(phrase)), "")


def usual_clock(part: str) -> Clock:
    return Clock(_PARTS[part or "morning"][1], part="exact")


def count_of(words: str) -> int:
    return sum(map(number, re.split("[ -]", words.replace("廿", "二十"))))


def read_english(found: re.Match[str], *, beside_a_time: bool) -> Clock | None:
    sure = found["part"] or found["sharp"] or found["half"] or found["way"] == "past" or ":" in found[0]
    if not (sure or found["lead"] or beside_a_time):
        return None
    minutes = count_of(found["minute"] or found["run_on"] or found["spoken"] or "0") + (30 if found["half"] else 0)
    if shift := found["shift"]:
        minutes = (15 if shift == "quarter" else count_of(shift)) * (-1 if found["way"] == "to" else 1)
    exact = "exact" if found["hour"].startswith("0") else ""
    return Clock(number(found["hour"]), minutes, part_of_day(found["part"] or "") or exact)


def read_chinese(found: re.Match[str], *, beside_a_time: bool) -> Clock | None:
    # 一点 is also "a little".
    if found[0] == "一点" and not beside_a_time:
        return None
    minutes = count_of(found["minute"] or found["count"] or found["marks"] or "0")
    # Cantonese names the mark that the long hand points at: 九點三 is a quarter past nine.
    bare_mark = found["count"] and not found["unit"] and minutes < 10 and not re.search("[零0].$", found[0])
    if found["marks"] or found["unit"] == "个字" or bare_mark:
        minutes *= 5
    minutes += (30 if found["half"] else 0) + 15 * count_of(found["quarters"] or "0") - count_of(found["short"] or "0")
    exact = "exact" if found["hour"].startswith("0") else ""
    return Clock(count_of(found["hour"].replace("零", "0")), minutes, part_of_day(found["part"] or "") or exact)
