"""A memory's wording: "I live in Cork now." becomes "Lives in Cork"."""

import re

from engine.language.patterns import fold_each, pattern
from engine.learning.verbs import ADVERB, PLAIN_VERB, UNINFLECTED, third_person
from engine.text import squeeze

_CONTRACTIONS = [
    (re.compile(rf"\b{short}\b", re.IGNORECASE), full)
    for short, full in [
        ("i'?m", "I am"),
        ("(?:i'?ve|i have) got(?= (?:an?|two|three|four|no|\\d+|some) )", "I have"),
        ("i'?ve", "I have"),
        ("i'll", "I will"),
        ("i'd", "I would"),
        ("i(?![.-]\\w)", "I"),
        ("we're", "we are"),
        ("we've got", "we have"),
        ("we've", "we have"),
        ("we'll", "we will"),
        ("name's", "name is"),
        ("dont", "don't"),
        ("cant", "can't"),
        ("fave?", "favourite"),
        ("gonna", "going to"),
        ("wanna", "want to"),
    ]
]
_SUBJECT = re.compile(rf"(?:I|[Ww]e) (?P<adverbs>(?:{ADVERB} )*)(?P<verb>[a-z']+)\b", re.ASCII)
_SECOND_VERB = re.compile(rf"(?<= and )(?:{PLAIN_VERB}|find)(?= (?:it|them|him|her)\b)")
_NEGATIVES = {"don't": "doesn't", "haven't": "hasn't", "aren't": "isn't"}
_PRONOUNS = {"I am": "they are", "I was": "they were", "I": "they", "me": "them", "my": "their", "My": "their"}
_PRONOUNS |= {
    "mine": "theirs",
    "myself": "themselves",
    "ourselves": "themselves",
    "we": "they",
    "our": "their",
    "us": "them",
}
_PRONOUN = re.compile(rf"(?<!Type )(?<!War )\b(?:{'|'.join(_PRONOUNS)})\b(?! (?:was|at) mine)")
_OWNER = pattern(r"^(?:my|our|their|(?:the )?user's) ", r"^(?:the )?user ", r"^(?:我(?![们哋家])|用户)[的嘅]?")
_IDLE = pattern(
    r",? \b(?:now|right now|these days|nowadays|at the moment|too|as well|though|by the way|btw|you know|lol|haha)$",
    r"\b(?:really|absolutely|actually|honestly|currently|also|totally|just(?= \w+ed\b| got| bought)|now(?= [a-z]+ )) ",
    r"现在|而家|依家|宜家|目前|其实|真的|真系|(?<=我)[也还仲]",
    r"[啊呀啦喎哦嘛㗎咯啰呢]+$|(?<=\h)(?:嚟[嘅㗎]?|哈哈+)$",
)
_EDGE = " \t\n.,!;:~…。，！；：、～"
_BOUNDARY_LEAD = pattern(r"^(?:please |请你?|唔该你?)")
_TOGETHER = re.compile(r"(?P<who>[Mm]y (?:\w+ )?[\w-]+|[A-Z][a-z]+) and I (?!are\b|were\b)(?P<rest>[^,;]+)$")
_APPOSITION = re.compile(r"^([A-Z][a-z]+), my ([\w -]{2,20}),")
_AGE = re.compile(r"(?<=^I am )\d\d$")
_CALL_ME = re.compile(r"^(?:you can |just )?call me ", re.IGNORECASE)


def spelled_out(text: str) -> str:
    text = text.replace("’", "'")
    for contraction, full in _CONTRACTIONS:
        text = contraction.sub(full, text)
    return text


def user_first(clause: str) -> str:
    """Turn "My wife and I run a shop" into "I run a shop with my wife", and "Tom, my son," into "My son Tom"."""
    clause = _APPOSITION.sub(r"My \2 \1", clause)
    found = _TOGETHER.match(clause)
    return f"I {found['rest']} with {found['who'].replace('My ', 'my ')}" if found else clause


def as_memory(text: str) -> str:
    """The same words, with the user as their unspoken subject."""
    text = squeeze(spelled_out(text)).strip(_EDGE)
    for unwanted in (_IDLE, _BOUNDARY_LEAD):
        text = _without(unwanted, text)
    text = _AGE.sub(r"\g<0> years old", _CALL_ME.sub("Goes by ", text))
    if subject := _SUBJECT.match(text):
        rest = _SECOND_VERB.sub(lambda verb: third_person(verb[0]), text[subject.end() :])
        text = subject["adverbs"] + _agreeing(subject["verb"]) + rest
    text = _PRONOUN.sub(lambda pronoun: _PRONOUNS[pronoun[0]], _without(_OWNER, text)).strip(_EDGE)
    return text[:1].upper() + text[1:]


def _agreeing(verb: str) -> str:
    if verb in _NEGATIVES:
        return _NEGATIVES[verb]
    return verb if re.fullmatch(UNINFLECTED, verb) else third_person(verb)


def _without(unwanted: re.Pattern[str], text: str) -> str:
    for found in reversed(list(unwanted.finditer(fold_each(text)))):
        text = text[: found.start()] + text[found.end() :]
    return text
