"""Small numbers as people spell them."""

_ENGLISH = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
eighteen nineteen twenty"""
_TENS = "thirty forty fifty sixty seventy eighty ninety"
SPELLED = {word: value for value, word in enumerate(_ENGLISH.split(), 1)}
SPELLED |= {word: value * 10 for value, word in enumerate(_TENS.split(), 3)}
_DIGITS = {digit: value for value, digit in enumerate("一二三四五六七八九", 1)} | {"两": 2}

HAN_NUMBER = "(?:[二三四五六七八九]?十[一二三四五六七八九]?|[一二两三四五六七八九])"
NUMBER = rf"(?:\d{{1,3}}|{'|'.join(SPELLED)}|an?|{HAN_NUMBER})"


def number(word: str) -> int:
    """The value of a match of NUMBER."""
    if word.isdigit():
        return int(word)
    if word.isascii():
        return SPELLED.get(word, 1)
    tens, ten, units = word.rpartition("十")
    return (_DIGITS.get(tens, 1) * 10 if ten else 0) + _DIGITS.get(units, 0)
