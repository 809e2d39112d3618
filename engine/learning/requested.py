"""What "remember that…" and "forget that…" refer to."""

from dataclasses import replace
from datetime import date

from engine.learning.claims import Claim
from engine.learning.commands import first_sentence
from engine.learning.extraction import Candidate, by_rule
from engine.learning.reconcile import slot_contact
from engine.learning.statements import Statement, make_statement, read_statements
from engine.learning.terms import terms

# What someone asks to have kept must not fade as trivia.
LEAST_IMPORTANCE = 4
_VAGUE = terms("thing stuff fact say tell mention talk information detail 事 说 讲 关于 哪里 边度")
_SLOT_WORDS = {"home": "live", "employer": "work", "occupation": "work", "age": "age"}


def to_remember(text: str, today: date) -> list[Candidate]:
    """The first sentence, whatever it says, and the plain facts that follow it."""
    first = first_sentence(text)
    whole, statements = make_statement(first, today), plain_facts(text, today)
    # Clause by clause is better, but only if nothing is lost by it.
    if not terms(whole.wording) <= terms(" , ".join(statement.text for statement in statements)):
        statements = [whole, *plain_facts(text[len(first) :], today)]
    candidates = (by_rule(statement) for statement in statements)
    return [replace(c, importance=max(c.importance, LEAST_IMPORTANCE)) for c in candidates]


def plain_facts(text: str, today: date) -> list[Statement]:
    return [item for item in read_statements(text, today) if isinstance(item, Statement) and item.clear]


def topic_contacts(topic: str) -> frozenset[str]:
    """A text that has any share of the topic has one of these among its `points_of_contact`."""
    wanted = _wanted(topic)
    return wanted | {slot_contact(slot) for slot, word in _SLOT_WORDS.items() if word in wanted}


def _wanted(topic: str) -> frozenset[str]:
    return terms(topic) - _VAGUE


def share_named(topic: str, text: str) -> float:
    """How much of what the user wants forgotten is in the text, from 0 to 1."""
    wanted = _wanted(topic)
    claim, found = Claim(text), wanted & terms(text)
    # "Where I work" is answered by "Is a nurse", which does not hold the word.
    found |= {word for slot, word in _SLOT_WORDS.items() if word in wanted and slot in claim.slots}
    if not found:
        return 0.0
    # "Where I live" fits the user's own home better than their sister's.
    return len(found) / len(wanted) * (1 if claim.subject <= wanted else 0.9)
