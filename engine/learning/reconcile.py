"""How a new memory stands to an old one. In doubt they differ, so that both stay."""

from enum import Enum, auto
from operator import attrgetter

from engine.language.patterns import pattern, words
from engine.learning.claims import LINKING, PASTIMES, Claim
from engine.learning.cues import Cue
from engine.learning.terms import is_number, terms


class Relation(Enum):
    DIFFERS = auto()
    REPEATS = auto()
    EXTENDS = auto()  # It says the same and more.
    REPLACES = auto()


_WIDE_PLACE = pattern(
    r"^(?:an?|the|their) (?!hague)",
    words(
        """england scotland wales ireland britain uk usa? america canada australia china france germany spain italy
        india japan taiwan europe asia"""
    ),
    r"^(?:中国|英国|美国|台湾|香港)$|[楼层屋房]|附近|一起|一齐",
)
_DETAIL = terms(
    "severely severe badly very mildly daily morning evening night mg take year since eat drink 严重 每天 早上 "
    "晚上 毫克"
)
_TOO_BROAD = terms("like drink eat take go play work live watch make use want")
_WORK = frozenset({"employer", "occupation"})
_MOVING = terms("move reschedule postpone change 改 推迟")


def relate(new: Claim, old: Claim, cue: Cue = Cue.NONE, *, just_said: bool = False) -> Relation:
    """`just_said` tells that the old one came from the user's previous message."""
    if new.holds and not (new.terms & old.terms or new.replaced or (new.loose_slots and old.loose_slots)):
        return Relation.DIFFERS
    # "Is allergic to cats" and "Cat has allergies" share their terms, but only one is a safety fact.
    if new.terms and new.terms == old.terms and new.assessment.safety == old.assessment.safety:
        return _relate_twins(new, old, cue)
    if new.subject != old.subject:
        mistaken = cue is Cue.CORRECTS and new.replaced and new.replaced <= old.subject
        no_longer_has = old.is_having and not new.subject and _ends(new, old)
        return Relation.REPLACES if mistaken or no_longer_has else Relation.DIFFERS
    if new.called and old.called and new.called != old.called and cue is not Cue.CORRECTS and not new.is_of_one:
        return Relation.DIFFERS
    if _ends(new, old) or (cue is not Cue.ADDS and _changes(new, old, cue, just_said)):
        return Relation.REPLACES
    if new.holds != old.holds or new.ended != old.ended or cue is Cue.ADDS:
        return Relation.DIFFERS
    if _says_all_of(old, new):
        return Relation.REPEATS
    if _says_all_of(new, old):
        return Relation.EXTENDS
    # Playing chess and watching it are two tastes.
    one_taste = new.liked and new.liked == old.liked and not (new.terms & PASTIMES and old.terms & PASTIMES)
    return Relation.REPEATS if one_taste else Relation.DIFFERS


def points_of_contact(claim: Claim) -> frozenset[str]:
    """Two claims that share none of these differ. They are stored: after a change, clear `Memory.contacts`."""
    slots = {*claim.loose_slots, *(_WORK if claim.left_work else ())}
    # Whose it is makes a rare point, so that the homes of many friends do not crowd out the user's own.
    whose = " ".join(sorted(claim.subject))
    filled = {slot_contact(name) for slot in slots for name in (slot, f"{slot} of {whose}")}
    return claim.terms | claim.subject | claim.replaced | terms(claim.text) | filled


def slot_contact(slot: str) -> str:
    return f"slot {slot}"


def may_replace(new: Claim, old: Claim, cue: Cue) -> bool:
    """Whether to believe a model that says so."""
    signalled = cue in (Cue.CHANGES, Cue.CORRECTS) or new.holds != old.holds
    # A second medicine or allergy must never push out the first, nor a second pet or child.
    guarded = old.is_having or (old.assessment.safety and not new.terms & old.terms - _TOO_BROAD - {"allergy"})
    return signalled and new.subject == old.subject and not guarded


def may_repeat(new: Claim, old: Claim) -> bool:
    """Likewise. Two that differ in one word, as green tea and black tea do, are twins and not a repeat."""
    specifics = attrgetter("subject", "holds", "names", "numbers", "dates")
    twins = len(new.order) == len(old.order) and new.order[:1] == old.order[:1] and new.terms != old.terms
    sensitive = new.assessment.sensitive or old.assessment.sensitive
    return specifics(new) == specifics(old) and not twins and not sensitive


def _relate_twins(new: Claim, old: Claim, cue: Cue) -> Relation:
    reordered = new.numbers != old.numbers or (new.compares and old.compares and new.order != old.order)
    if new.dates and old.dates and new.dates != old.dates:
        return Relation.REPLACES if cue in (Cue.CHANGES, Cue.CORRECTS) else Relation.DIFFERS
    if new.holds != old.holds or new.died != old.died or reordered:
        return Relation.REPLACES
    return Relation.EXTENDS if new.dates and not old.dates else Relation.REPEATS


def _ends(new: Claim, old: Claim) -> bool:
    """Such as "Sold the van" after "Drives an old van"."""
    # Giving up a food or a drug does not end an allergy to it.
    if not old.holds or ("allergy" in old.terms and "allergy" not in new.terms):
        return False
    if new.replaced and new.replaced <= old.terms:
        return True
    if new.holds:
        return False
    if new.died:
        return new.terms <= old.terms and (old.is_having or bool(old.slots.keys() - {"name", "birthday"}))
    if new.left_work:
        return bool(old.slots.keys() & _WORK)
    same_slot = any(terms(value) == terms(old.slots.get(slot, "")) for slot, value in new.slots.items())
    what = new.terms - LINKING if new.ended else new.terms
    return same_slot or (bool(new.terms - _TOO_BROAD) and what <= old.terms)


def _changes(new: Claim, old: Claim, cue: Cue, just_said: bool) -> bool:
    signalled = cue is not Cue.NONE
    if not new.holds:
        return False
    if not old.holds:
        return signalled and bool(old.terms - _TOO_BROAD) and old.terms <= new.terms
    if (signalled or new.is_of_one) and _fills_slot_anew(new, old, signalled):
        return True
    gained, lost, shared = new.terms - old.terms, old.terms - new.terms, new.terms & old.terms
    if new.dates and old.dates and new.dates != old.dates:
        return signalled and bool(shared) and gained <= _MOVING
    if not (gained and lost and shared):
        return False
    if all(map(is_number, gained)) and any(map(is_number, lost)):
        # Two doses of one drug can both stand. A count of children cannot.
        return signalled or (all(map(is_number, lost)) and new.text.startswith(("Has ", "有")))
    if signalled and "mg" in shared and new.numbers != old.numbers and shared - _DETAIL - _TOO_BROAD:
        return True
    swaps_name = gained <= new.names and lost <= old.names
    if cue is Cue.CORRECTS:
        return swaps_name or (just_said and len(gained) <= len(shared) + 1 and new.order[0] == old.order[0])
    return signalled and swaps_name and just_said and bool(new.subject) and not new.is_having


def _fills_slot_anew(new: Claim, old: Claim, signalled: bool) -> bool:
    mine, theirs = (new.loose_slots, old.loose_slots) if signalled else (new.slots, old.slots)
    for slot in mine.keys() & theirs.keys():
        value, former = terms(mine[slot]), terms(theirs[slot])
        # "Lives in a flat" and "Lives in England" can both be true of someone in Leeds.
        overlapping = slot == "home" and bool(_WIDE_PLACE.search(mine[slot])) != bool(_WIDE_PLACE.search(theirs[slot]))
        nested = (value <= former or former <= value) and (
            slot != "birthday" or sorted(new.numbers) == sorted(old.numbers)
        )
        if not nested and (signalled or not overlapping):
            return True
    return False


def _says_all_of(fuller: Claim, other: Claim) -> bool:
    if not (fuller.terms and other.terms) or (other.dates and other.dates != fuller.dates):
        return False
    if other.slots and fuller.slots.items() >= other.slots.items() and len(other.phrases) <= 2:
        return True
    extra = {term for term in fuller.terms - other.terms if not is_number(term)}
    if other.assessment.safety or fuller.assessment.safety:
        return other.terms <= fuller.terms and other.assessment.safety and extra <= _DETAIL
    # "Likes dogs" holds every term of "Has a dog", but begins with another.
    same_point = fuller.order[0] in other.terms or ("like" in other.terms and "like" in fuller.terms)
    return same_point and set(other.phrases) <= set(fuller.phrases)
