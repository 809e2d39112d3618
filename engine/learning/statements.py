"""From a message to the statements in it that may be worth remembering."""

import re
from dataclasses import dataclass, replace
from datetime import date

from engine.details import find_details, holds_secret
from engine.language.patterns import fold_each, pattern
from engine.learning.answers import answer_in_full
from engine.learning.clauses import Clause, clauses
from engine.learning.corrections import Correction, read_correction
from engine.learning.cues import Cue, read_cue, takes_back
from engine.learning.dates import RESOLVED, resolve_dates
from engine.learning.own_words import own_words
from engine.learning.people import ENGLISH_TIE, TIE
from engine.learning.terms import terms
from engine.learning.verbs import ADVERB
from engine.learning.wording import as_memory, user_first
from engine.learning.worth import DANGLING, Worth, worth
from engine.text import has_han

LONGEST_CLAUSE = 300


@dataclass(frozen=True, slots=True)
class Statement:
    text: str  # The user's words, with dates and "she" resolved.
    today: date
    worth: Worth = Worth.VAGUE
    cue: Cue = Cue.NONE
    last_day: date | None = None

    @property
    def clear(self) -> bool:
        return self.worth is Worth.CLEAR

    @property
    def wording(self) -> str:
        """The memory that rules make of it."""
        return as_memory(self.text)


_PRONOUN = pattern(
    r"^(?:(?P<owner>her|his|its|their)|he|she|they|it(?= is (?:called|named)|'s (?:called|named)))"
    r"(?P<short>'s|'re)?(?= )",
    r"^(?:[他她它佢](?![们哋]))",
)
_NAMING = pattern(
    r"^(?:(?:her|his|its) name is|(?:he|she|it)(?: is|'s) (?:called|named)|(?:he|she|it) (?:goes by|answers to)|"
    r"(?:i|we) (?:call|called|named) (?:her|him|it)) (?=\w)",
    r"^[他她它佢]?[的嘅个]?(?:名字?[叫是系]|叫)做?(?![我你])",
)
_LIKING_IT = pattern(rf"i (?:{ADVERB} )?(love|like|enjoy|adore) it")
_GREETING = pattern(r"\b(?:hi|hello|hey)\b")
_NAMED_TIE = re.compile(rf"\b(?:[Mm]y|[Oo]ur) (?P<tie>{ENGLISH_TIE})(?<!s),? (?P<name>[A-Z][a-z]+)\b(?<!day)")
_NEW_HOME = re.compile(r"^(?:I am|[Ww]e are) (?:now )?in (?=[A-Z])")
_OWN_NAME = re.compile(r"^I am (?=[A-Z][a-z]+$)")
_FRONTED = re.compile(r"^(?P<when>(?:on|in|since|every) [\w ]{1,35}?),? (?P<rest>(?:I|we|my) [^;]*$)", re.IGNORECASE)


def read_statements(text: str, today: date, *, before: str = "", asked: str = "") -> list[Statement | Correction]:
    """`before` is the user's previous message and `asked` is the bot's reply to it."""
    said = own_words(text)
    said = answer_in_full(said, asked) or said
    # A clause may hold a secret without the word that marks it as one.
    secrets = [detail.value for detail in find_details(said) if detail.kind in ("secret", "card")]
    # Only the tie is taken from an earlier message. A name would outlive that message's deletion.
    found = _read(said, today, antecedent=own_words(before).lower())
    return [item for item in found if not holds_secret(item.text) and not any(s in item.text for s in secrets)]


def _read(said: str, today: date, antecedent: str) -> list[Statement | Correction]:
    found: list[Statement | Correction] = []
    last: Statement | None = None  # Of the clause just before.
    corrects = takes_back(said)
    for clause in clauses(said):
        if clause.question or not clause.text or len(clause.text) > LONGEST_CLAUSE:
            last = None
            continue
        cue = Cue.CORRECTS if corrects else read_cue(clause)
        if correction := read_correction(clause, cue, today):
            found.append(correction)
            last = None
        elif last and (merged := _merged_with(last, clause.text)):
            found[-1] = last = merged
        else:
            last = _statement(clause, cue, antecedent, said, today)
            found += filter(None, [_introduction(clause.text, last, today), last])
        antecedent = antecedent if _PRONOUN.match(fold_each(clause.text)) else clause.text
    return found


def make_statement(text: str, today: date, cue: Cue = Cue.NONE) -> Statement:
    dated = resolve_dates(text, today)
    fronted = _FRONTED.match(dated.text)
    text = f"{fronted['rest']} {fronted['when'][0].lower()}{fronted['when'][1:]}" if fronted else dated.text
    return Statement(text, today, cue=cue, last_day=dated.last_day)


def _statement(clause: Clause, cue: Cue, antecedent: str, message: str, today: date) -> Statement | None:
    text = _with_subject(user_first(clause.text), antecedent)
    if text and _GREETING.search(clause.lead):
        text = _OWN_NAME.sub("My name is ", text)
    if text and "moved" in message:
        text = _NEW_HOME.sub("I live in ", text)
    statement = make_statement(text or clause.text, today, cue)
    judged = worth(statement.text, planned=statement.last_day is not None) if text else Worth.VAGUE
    if judged is Worth.VAGUE and (not text or DANGLING.search(fold_each(text))):
        # A capable model can tell what "he" or "it" is, given the clause before.
        if antecedent and antecedent in message:
            return make_statement(f"{antecedent}; {clause.text}", today, cue)
        judged = judged if text else Worth.NONE
    return None if judged is Worth.NONE else replace(statement, worth=judged)


def _introduction(clause: str, statement: Statement | None, today: date) -> Statement | None:
    """In "My daughter Imogen is visiting tomorrow", her name outlasts the plan."""
    found = _NAMED_TIE.search(clause)
    if found is None or (statement and statement.worth > Worth.VAGUE and not statement.last_day):
        return None
    return Statement(f"My {found['tie']} is called {found['name']}", today, Worth.CLEAR)


def _with_subject(clause: str, antecedent: str) -> str | None:
    """Put "my mother" for "she". None if there is no telling who is meant."""
    pronoun = _PRONOUN.match(fold_each(clause))
    if pronoun is None:
        return clause
    mentioned = {antecedent[slice(*tie.span())].lower() for tie in TIE.finditer(fold_each(antecedent))}
    if len(mentioned) != 1:
        return None
    who, rest = mentioned.pop(), clause[pronoun.end() :]
    if has_han(clause):
        return f"我{who}{rest}"
    name = re.search(rf"(?i:{who}),? (?:is )?(?:called |named )?([A-Z][a-z]+)", antecedent)
    who = f"{who} {name[1]}" if name else who
    verb = {"'s": " is", "'re": " are"}.get(pronoun["short"], "")
    return f"My {who}'s{rest}" if pronoun["owner"] else f"My {who}{verb}{rest}"


def _merged_with(statement: Statement, clause: str) -> Statement | None:
    """The statement with the next clause in it, if that is "Her name is Pip" or "I love it"."""
    if naming := _NAMING.match(fold_each(clause)):
        return _named(statement, clause[naming.end() :])
    liking = _LIKING_IT.fullmatch(fold_each(clause))
    if not liking or not statement.clear:
        return None
    if "like" in terms(statement.text) or not statement.text.startswith("I "):
        return statement
    return replace(statement, text=f"{statement.text} and {liking[1]} it")


def _named(statement: Statement, name: str) -> Statement:
    text, folded = statement.text, fold_each(statement.text)
    if has_han(text):
        return replace(statement, text=f"{text}，叫{name}", worth=Worth.CLEAR)
    tie, dated = TIE.search(folded), RESOLVED.search(folded)
    at = tie.end() if tie else dated.start() if dated else len(text)
    return replace(statement, text=f"{text[:at].rstrip()} named {name} {text[at:].lstrip()}".strip(), worth=Worth.CLEAR)
