"""The fact table: what rules find in a conversation, and the user's changes to it."""

from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from engine.facts import FoundFact, corrections, find_facts
from engine.text import squeeze
from memory.derived import drop_summaries_of
from memory.locks import lock_owner
from memory.models import Fact, Header, Message

# A correction refers to something recent, and a turn's time must not grow with the conversation.
_CORRECTABLE = 200


def current_facts(conversation_id: UUID) -> QuerySet[Fact]:
    return Fact.objects.filter(conversation_id=conversation_id, retired=False)


def found_in(message: Message) -> list[FoundFact]:
    return find_facts(message.text, speaker="user" if message.role == Message.Role.USER else "assistant")


def draft_fact(message: Message, found: FoundFact) -> Fact:
    return Fact(
        owner_id=message.owner_id,
        conversation_id=message.conversation_id,
        message=message,
        kind=found.kind,
        label=found.label[:100],
        value=found.value[:300],
    )


def record_facts(message: Message) -> None:
    found = found_in(message)
    by_user = message.role == Message.Role.USER
    if not found and not (by_user and any(character.isdigit() for character in message.text)):
        return
    recent = list(Fact.objects.filter(conversation_id=message.conversation_id).order_by("-id")[:_CORRECTABLE])[::-1]
    if by_user:
        current = {fact for fact in recent if not fact.retired}
        # One whose correction was erased, as when that message is edited, may be corrected again.
        earlier = [fact for fact in recent if not fact.retired or fact.replacement_id is None]
        known = [FoundFact(fact.kind, fact.label, fact.value) for fact in earlier]
        for index, correction in corrections(message.text, found, known):
            replacement = draft_fact(message, correction)
            replacement.save()
            _retire(earlier[index], replacement)
            recent.append(replacement)
        # The user may go back to an old value. The bot may not bring one back.
        recent = [fact for fact in recent if not fact.retired or fact in current]
    seen = {fact.value for fact in recent}
    new = {fact.value: fact for fact in found if fact.value not in seen}
    Fact.objects.bulk_create(draft_fact(message, fact) for fact in new.values())


@transaction.atomic
def edit_fact(fact: Fact, *, label: str | None = None, value: str | None = None) -> Fact:
    lock_owner(fact.owner_id)
    fact.refresh_from_db()
    if value is not None and squeeze(value) != fact.value:
        if not fact.edited:
            as_said = Fact.objects.get(pk=fact.pk)
            as_said.pk = None
            as_said.save()
            _retire(as_said, fact)
        fact.value, fact.edited = squeeze(value), True
    if label is not None:
        fact.label = squeeze(label)
    fact.save()
    Header.objects.filter(pk=fact.conversation_id).delete()
    return fact


@transaction.atomic
def remove_fact(fact: Fact) -> None:
    lock_owner(fact.owner_id)
    Header.objects.filter(pk=fact.conversation_id).delete()
    fact.delete()


def _retire(fact: Fact, replacement: Fact) -> None:
    fact.retired = True
    Fact.objects.filter(Q(pk=fact.pk) | Q(replacement=fact)).update(retired=True, replacement=replacement)
    drop_summaries_of(fact.owner_id, [fact.message_id])
    Header.objects.filter(pk=fact.conversation_id).delete()
