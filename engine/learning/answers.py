"""Bare answers: "Leeds", after "Where do you live?", says "I live in Leeds"."""

from engine.language.patterns import fold_each, han, pattern, words
from engine.learning.clauses import clauses
from engine.learning.terms import terms
from engine.text import has_han

LONGEST_QUESTION = 200
MOST_TERMS = 4

_QUESTIONS = [
    (pattern(rf"\b{question}(?: now| these days| then)?\?"), answer)
    for question, answer in [
        ("where do you live", "I live in {0}"),
        ("where do you work", "I work at {0}"),
        ("where are you from", "I am from {0}"),
        ("where did you grow up", "I grew up in {0}"),
        ("what do you do(?: for (?:work|a living))?", "I work as {0}"),
        ("how old are you", "I am {0}"),
        ("what (?:should|shall|can) i call you", "Call me {0}"),
        (
            r"(?:what|who|when)(?:'s| is) your ((?:[\w']+ )?(?:name|birthday|job)|favou?rite(?: \w+){1,2})",
            "My {1} is {0}",
        ),
        (r"what(?:'s| is) your (\w+) called", "My {1} is called {0}"),
        (r"what(?:'s| is) (her|his|its) name", "{1} name is {0}"),
    ]
]
# Chinese puts the answer where the question word stood.
_CHINESE_QUESTION = pattern(
    r"(?P<start>[你她他佢它][^。!?,]{0,10}?(?:叫|住[在喺]?|来自|[在喺]|是|系|今年))"
    + han("什么名字? 咩名 乜嘢名 什么 乜嘢 咩 哪[里儿]? 边度 多大了? 几多岁 几岁")
    + r"(?P<end>工作|上班|返工)?[呀啊呢]?\?"
)
_NO_ANSWER = pattern(
    words(
        r"""i my you your it that no not nothing nowhere none dunno idk whatever why guess secret hmm+ meh here there
        somewhere \w+n't"""
    ),
    "[我你不唔没冇]|秘密|随便|是但",
)
_PREPOSITION = pattern(r"^(?:it's |it is |in |at |from |[在喺叫])")


def answer_in_full(said: str, asked: str) -> str | None:
    """Only the frame comes from the bot's question. The fact is the user's."""
    parts = [clause for clause in clauses(said) if clause.text]
    if len(parts) != 1 or parts[0].question:
        return None
    opening = _PREPOSITION.match(fold_each(parts[0].text))
    answer = parts[0].text[opening.end() if opening else 0 :]
    if _NO_ANSWER.search(fold_each(answer)) or not 0 < len(terms(answer)) <= MOST_TERMS * (2 if has_han(answer) else 1):
        return None
    asked = asked[-LONGEST_QUESTION:]
    if found := _CHINESE_QUESTION.search(fold_each(asked)):
        start, end = (asked[slice(*found.span(group))] for group in ("start", "end"))
        return start.replace("你", "我") + answer + end
    matches = ((question.search(fold_each(asked)), frame) for question, frame in _QUESTIONS)
    return next((frame.format(answer, *found.groups()) for found, frame in matches if found), None)
