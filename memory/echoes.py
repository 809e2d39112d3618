"""Find where else something was said: the bot's replies that repeat it, and the user's other mentions."""

import math
from collections.abc import Collection

from django.db.models import Q

from engine.recall.terms import keywords
from memory.models import Memory, Message
from memory.queries import among
from memory.recall import messages_with_terms, similar_memories
from memory.recall.rows import fetch

_SAME_THING = 0.7  # The cosine from which another memory is offered with one being forgotten.
_MOST_OFFERED = 50
_ROUNDING = 1e-9

# The suspects that follow, in their conversation, one of the messages or a reply that drew on any of this.
# Each id is looked up alone: `&&` would compare every reply with every id of a long conversation.
_TOLD = """
    WITH carriers AS (
        SELECT conversation_id, id FROM memory_message WHERE id = ANY(%(messages)s::bigint[])
        UNION ALL
        SELECT m.conversation_id, m.id FROM unnest(%(messages)s::bigint[]) given(id)
        JOIN memory_message m ON m.drew_on_messages @> ARRAY[given.id]
        UNION ALL
        SELECT m.conversation_id, m.id FROM unnest(%(memories)s::bigint[]) given(id)
        JOIN memory_message m ON m.drew_on_memories @> ARRAY[given.id]
    ), since AS MATERIALIZED (
        SELECT conversation_id, min(id) AS first FROM carriers GROUP BY conversation_id
    )
    SELECT m.id FROM memory_message m JOIN since USING (conversation_id)
    WHERE m.id = ANY(%(suspects)s::bigint[]) AND m.id >= since.first
"""


def replies_repeating(owner_id: int, *, memories: Collection[Memory], messages: Collection[Message]) -> set[int]:
    """The replies that repeat any of this. It errs towards more: a lost reply costs little, and a leak a lot.

    Call it before anything changes, since it reads the index.
    """
    message_ids = {message.pk for message in messages}
    own_words = [message.text for message in messages if message.role == Message.Role.USER]
    holders = messages_with_terms(owner_id, "\n".join(own_words), *(memory.text for memory in memories))
    # Words that the user has said nowhere else can have come only from here.
    suspects = {reply for said, replies in holders.values() if said <= message_ids for reply in replies}
    restating: set[int] = set()
    # A word that the user says all the time, such as "like", tells little of where a reply came from.
    telling = {term: 1 / math.log(2 + len(said - message_ids)) for term, (said, _) in holders.items()}
    for memory in memories:
        terms = keywords(memory.text)
        suspects |= _holding([(telling[term], holders[term][1]) for term in terms], share=0.5)
        restating |= _holding([(1, holders[term][1]) for term in terms], share=0.75)
    answers = Message.objects.filter(answers__in=among(message_ids)).values_list("pk", flat=True)
    return _told(suspects, message_ids, [memory.pk for memory in memories]) | restating | set(answers)


def _told(suspects: set[int], message_ids: set[int], memory_ids: list[int]) -> set[int]:
    """The suspects whose model was given the thing, first-hand or through another reply that repeats it."""
    found: set[int] = set()
    spreading = message_ids
    while suspects:
        given = {"messages": list(spreading), "memories": memory_ids, "suspects": list(suspects)}
        spreading, memory_ids = {pk for (pk,) in fetch(_TOLD, given)}, []
        if not spreading:
            break
        found |= spreading
        suspects = suspects - spreading
    return found


def _holding(terms: list[tuple[float, set[int]]], *, share: float) -> set[int]:
    """The messages that hold this share of the terms, each of which is given as its weight and its holders."""
    rest = sum(weight for weight, _ in terms)
    enough, candidates = share * rest - _ROUNDING, set[int]()
    # The commonest terms do not add up to enough, so their many holders need not be looked at.
    for weight, holders in sorted(terms, key=lambda term: len(term[1])):
        if rest >= enough:
            candidates |= holders
        rest -= weight
    held = dict.fromkeys(candidates, 0.0)
    for weight, holders in terms:
        for message_id in candidates & holders:
            held[message_id] += weight
    return {message_id for message_id, weight in held.items() if weight >= enough}


def other_mentions(memory: Memory) -> tuple[list[Memory], list[Message]]:
    """What else says the same thing. It is offered when the memory is forgotten."""
    sources = set(memory.sources.values_list("pk", flat=True))
    by_term = [(1.0, said - sources) for said, _ in messages_with_terms(memory.owner_id, memory.text).values()]
    mentions = _holding(by_term, share=0.6)
    for name in names_in(memory.text):
        mentions |= _holding([(1, said) for said, _ in messages_with_terms(memory.owner_id, name).values()], share=1)
    messages = Message.objects.filter(pk__in=mentions - sources, withdrawn=False).order_by("-pk")[:_MOST_OFFERED]
    near = [pk for pk, cosine in similar_memories(memory.owner_id, memory.text, 10) if cosine >= _SAME_THING]
    alike = Q(pk__in=near, superseded_at=None) | Q(superseded_by=memory)
    for name in names_in(memory.text):
        alike |= Q(text__contains=name)
    memories = Memory.objects.filter(alike, owner_id=memory.owner_id).exclude(pk=memory.pk)[:_MOST_OFFERED]
    return list(memories), list(messages)


def names_in(text: str) -> list[str]:
    """Capitalised words after the first, and numbers of some length. One of these alone gives a thing away."""
    words = [word.strip(".,;:!?()\"'") for word in text.split()[1:]]
    return [word for word in words if len(word) > 2 and (word[0].isupper() or (word[-1].isdigit() and len(word) > 4))]
