"""Dates and amounts. They are facts to keep, and must not be taken for personal numbers."""

from engine.details.spelling import whole
from engine.language.dates import YEAR

MONTH = r"(?:1[0-2]|0?[1-9])"
DAY = r"(?:3[01]|[12]\d|0?[1-9])"
NUMERIC_DATE = (
    rf"(?<![\dA-Za-z])(?<![\dA-Z][-/.])(?:{YEAR}[-/.]{MONTH}[-/.]{DAY}|{DAY}[-/.]{DAY}[-/.]{YEAR}|{DAY}/{DAY}/\d\d)"
    r"(?![-/.]?\d)"
)
CLOCK = r"(?<!\d)[0-2]?\d:[0-5]\d(?::[0-5]\d)?(?!\d)"

_FIGURE = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(?:\.\d{1,2})?(?!\d)"
_SCALE = rf"(?: ?{whole('k|m|bn|thousand|million|billion')}|[百千万亿]{{1,2}})?"
_CODES = "USD|HKD|RMB|CNY|TWD|NTD|GBP|EUR|JPY|AUD|CAD|SGD|MOP|NZD|CHF|INR|MYR"
_YUAN = "人民币|港币|港纸|港元|新台币|台币|美元|美金|欧元|英镑|日元|日圆|澳元|加元"
_SIGN = rf"(?:{whole('HK|US|NT|AU|NZ|CA|MOP|A|C|S')})?[$£€¥₹₩]|{whole(_CODES)}\$?|{_YUAN}"
_UNIT = (
    whole(rf"{_CODES}|(?:(?:US|HK) )?dollars?|bucks|quid|euros?|yuan|yen|rupees|pounds?")
    + rf"|{_YUAN}|块钱|元(?![朗旦宵])|[块蚊€]"
)
AMOUNT = rf"(?:{_SIGN}) ?{_FIGURE}{_SCALE}元?|(?<![\d.])(?<!\d,){_FIGURE}{_SCALE}多? ?(?:{_UNIT})"
