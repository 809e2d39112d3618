"""Acting on "remember that…" and "forget that…" during the turn, with no chat model."""

from typing import Any

from django.db import transaction

from accounts.models import User
from accounts.policy import policy_for
from engine.details import holds_secret
from engine.learning.commands import Forget, Remember, read_command
from engine.learning.extraction import Candidate, by_rule
from engine.learning.requested import plain_facts, share_named, to_remember, topic_contacts
from memory.contacts import in_contact
from memory.learning.reading import may_keep, users_day
from memory.learning.shelf import Shelf
from memory.locks import lock_owner
from memory.models import Memory, Message, Source
from memory.recall import Hit, search

Notice = dict[str, Any]

MOST_OFFERED = 10
# A looser match is offered only when nothing holds the whole topic.
ENOUGH_OF_TOPIC = 0.6
RELEVANT = 0.5


def obey(user: User, message: Message) -> list[Notice]:
    match read_command(message.text):
        case Remember() as command:
            return _remember(user, message, command)
        case Forget(topic):
            return [_offer_to_forget(user, message, topic)]
    return []


def _previous(message: Message) -> Message | None:
    said = Message.objects.filter(conversation=message.conversation_id, role=Message.Role.USER, pk__lt=message.pk)
    previous = said.order_by("-pk").first()
    return None if previous is None or previous.withdrawn else previous


def _remember(user: User, message: Message, command: Remember) -> list[Notice]:
    source, text = message, command.text
    if not text:
        previous = _previous(message)
        if previous is None or read_command(previous.text):
            return []
        source, text = previous, previous.text
    if reason := _why_not(user, source, text):
        return [{"kind": "not_remembered", "reason": reason}]
    today = users_day(user, source)
    requested = to_remember(text, today)
    if any(len(candidate.text) > Memory.MAX_LENGTH for candidate in requested):
        return [{"kind": "not_remembered", "reason": "too_long"}]
    # The job skips this message, so its other plain facts are kept here.
    others = [by_rule(statement) for statement in plain_facts(command.before, today)]
    others = [other for other in others if may_keep(user, other.text)]
    return [{"kind": "remembered", "memory": memory.pk} for memory in _keep(user, source, others, requested)]


def _why_not(user: User, source: Message, text: str) -> str | None:
    policy = policy_for(user)
    if source.conversation.temporary:
        return "temporary"
    if not policy.may_remember:
        return "consent"
    if len(text) > Memory.MAX_LENGTH:
        return "too_long"
    if holds_secret(text):
        return "secret"
    # It would be kept but never used, and someone with an allergy must not be left to think otherwise.
    return None if may_keep(user, text) else "sensitive"


@transaction.atomic
def _keep(user: User, source: Message, others: list[Candidate], requested: list[Candidate]) -> list[Memory]:
    lock_owner(user.pk)
    if not Message.objects.filter(pk=source.pk, withdrawn=False).update(to_learn=False):
        return []
    shelf = Shelf(user)
    kept = [shelf.add(candidate, source) for candidate in others]
    kept += [shelf.add(candidate, source, on_request=True) for candidate in requested]
    return list(dict.fromkeys(memory for memory in kept if memory and memory.superseded_at is None))


def _offer_to_forget(user: User, request: Message, topic: str) -> Notice:
    hits = _search(user, request, topic) if topic else []
    message_ids = _said_about(topic, hits) if topic else [said.pk for said in filter(None, [_previous(request)])]
    with transaction.atomic():
        lock_owner(user.pk)
        # Or a memory could be learnt from one of them between this offer and the user's answer.
        Message.objects.filter(pk__in=message_ids).update(to_learn=False)
    links = Source.objects.filter(message__in=message_ids)
    memory_ids = _known_about(user, topic, hits) if topic else list(links.values_list("memory_id", flat=True))
    if not memory_ids and not message_ids:
        return {"kind": "nothing_to_forget"}
    # Forgetting a memory withdraws its sources anyway.
    sources = set(links.filter(memory__in=memory_ids).values_list("message_id", flat=True))
    message_ids = [pk for pk in message_ids if pk not in sources]
    return {"kind": "confirm_forget", "memories": memory_ids, "messages": message_ids, "request": request.pk}


def _search(user: User, request: Message, topic: str) -> list[Hit]:
    conversation_id = request.conversation_id
    return search(user, topic, limit=3 * MOST_OFFERED, conversation_id=conversation_id, exclude_messages=[request.pk])


def _said_about(topic: str, hits: list[Hit]) -> list[int]:
    said = (hit for hit in hits if hit.role == Message.Role.USER and not isinstance(read_command(hit.text), Forget))
    return _best({hit.id: share_named(topic, hit.excerpt) for hit in said})


def _known_about(user: User, topic: str, hits: list[Hit]) -> list[int]:
    with transaction.atomic():
        lock_owner(user.pk)
        # Past ones too: they can still be looked up.
        near = in_contact(user.pk, topic_contacts(topic), with_past=True)
    memories = user.memories.filter(pk__in=near).order_by("-pk").values_list("pk", "text")
    # "My medicine" shares no word with "Takes warfarin".
    by_meaning = [hit.id for hit in hits if hit.kind == "memory" and hit.relevance >= RELEVANT]
    return _best({pk: share_named(topic, text) for pk, text in memories}) or by_meaning[:MOST_OFFERED]


def _best(shares: dict[int, float]) -> list[int]:
    enough = max([ENOUGH_OF_TOPIC, *shares.values()])
    return [pk for pk, share in shares.items() if share >= enough][:MOST_OFFERED]
