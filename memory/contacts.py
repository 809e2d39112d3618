"""Find the memories that a text may bear on, without reading them all: a memory takes long to parse."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import QuerySet

from engine.learning.claims import Claim
from engine.learning.reconcile import points_of_contact
from engine.recall.terms import hashed
from memory.models import Memory

MOST_IN_CONTACT = 50


def contacts_of(owner_id: int, text: str) -> list[int]:
    return _as_stored(owner_id, points_of_contact(Claim(text)))


def in_contact(owner_id: int, points: Iterable[str], *, with_past: bool = False) -> list[int]:
    """The ids of the memories that share the rarest of these points. Callers hold the owner's lock."""
    memories, wanted = Memory.objects.filter(owner_id=owner_id), set(_as_stored(owner_id, points))
    _fill_in(memories.filter(contacts=None))
    touching = (memories if with_past else memories.filter(superseded_at=None)).filter(contacts__overlap=list(wanted))
    found = {pk: set(contacts or ()) for pk, contacts in touching.values_list("pk", "contacts")}
    shared = {pk: wanted & contacts for pk, contacts in found.items()}
    holders = Counter(point for held in shared.values() for point in held)
    rarity = {pk: sum(1 / holders[point] for point in sorted(held)) for pk, held in shared.items()}
    # Of those that share alike, the one that says least else is the nearest.
    return sorted(found, key=lambda pk: (rarity[pk], -len(found[pk]), pk), reverse=True)[:MOST_IN_CONTACT]


def _as_stored(owner_id: int, points: Iterable[str]) -> list[int]:
    # With the owner's id, so that the index leads to no one else's rows.
    return sorted(hashed(f"{owner_id} {point}" for point in points).tolist())


def _fill_in(unread: QuerySet[Memory]) -> None:
    memories = list(unread.only("owner", "text"))
    for memory in memories:
        memory.contacts = contacts_of(memory.owner_id, memory.text)
    Memory.objects.bulk_update(memories, ["contacts"], batch_size=500)
