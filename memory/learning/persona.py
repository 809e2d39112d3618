"""The job that writes the persona."""

from collections.abc import Sequence
from dataclasses import dataclass

from constance import config
from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Length
from django.db.models.lookups import LessThanOrEqual

from accounts.models import User
from accounts.policy import policy_for
from engine.kinds import Kind
from engine.learning import persona
from engine.text import squeeze
from gateway.door import open_door
from gateway.models import Purpose
from memory.locks import lock_owner
from memory.models import Memory, PersonaSentence
from memory.recall.embedding import embedder
from memory.tiers import best_memories, current_memories, hot_memories

# Enough to fill the persona though some say the same.
CANDIDATES = 2 * persona.MOST_MEMORIES
ANSWER_OVERHEAD = 30
TRIVIA = 2
_SHORT: LessThanOrEqual[int] = LessThanOrEqual(Length("text"), persona.LONGEST_MEMORY)
# Plans pass, and boundaries must be sent word for word.
_FIT = Q(_SHORT, sensitive=False, expires_at=None) & ~Q(kind__in=[Kind.BOUNDARY, Kind.HEALTH])


@dataclass(frozen=True, slots=True)
class Meaning:
    """The best-ranked memory that says a thing, and the others that say it too.

    Only the first covers a sentence: whenever one of the others is hot, so is it.
    """

    first: Memory
    twins: tuple[Memory, ...]


Group = list[Meaning]


def write_persona(owner_id: int) -> None:
    user = User.objects.get(pk=owner_id)
    if not policy_for(user).may_remember:
        return
    meanings = _top_meanings(user)
    sentences = PersonaSentence.objects.filter(owner=user)
    written_from = set(sentences.values_list("sources", flat=True))
    covered = {pk for sentence in sentences for pk in sentence.covered_by}
    if written_from == {source.pk for source in _sources(meanings)} and covered == set(_covering(meanings)):
        return
    groups = _grouped(user, meanings)
    written = {tuple(sentence.covered_by): sentence.text for sentence in sentences}
    written |= _write_sentences(user, [group for group in groups if _covering(group) not in written])
    _replace(owner_id, [(group, written[_covering(group)]) for group in groups])


def _covering(group: Group) -> tuple[int, ...]:
    return tuple(meaning.first.pk for meaning in group)


def _sources(group: Group) -> list[Memory]:
    return [memory for meaning in group for memory in (meaning.first, *meaning.twins)]


def _texts(group: Group) -> list[str]:
    return [meaning.first.text for meaning in group]


def _top_meanings(user: User) -> list[Meaning]:
    memories = _candidates(user)
    if not memories:
        return []
    texts = [memory.text for memory in memories]
    firsts = persona.first_of_each_meaning(texts, embedder().embed_passages(texts))
    same: dict[int, list[Memory]] = {}
    for memory, first in zip(memories, firsts, strict=True):
        same.setdefault(first, []).append(memory)
    meanings = [Meaning(first, tuple(twins)) for first, *twins in same.values()][: persona.MOST_MEMORIES]
    # It is sent on every turn, so trivia only fills it out.
    return [m for rank, m in enumerate(meanings) if rank < persona.FEWEST_MEMORIES or m.first.importance > TRIVIA]


def _candidates(user: User) -> list[Memory]:
    return [memory for memory in best_memories(user.pk, _FIT, CANDIDATES) if persona.describes_a_person(memory.text)]


def _grouped(user: User, meanings: list[Meaning]) -> list[Group]:
    hot = hot_memories(user.pk, policy_for(user), config.MEMORY_INJECT_SIZE)
    ordered = sorted(meanings, key=lambda meaning: meaning.first not in hot)
    kinds = [meaning.first.kind for meaning in ordered]
    groups = persona.group(_texts(ordered), kinds, hot=sum(meaning.first in hot for meaning in ordered))
    return [[ordered[index] for index in group] for group in groups]


def _write_sentences(user: User, groups: Sequence[Group]) -> dict[tuple[int, ...], str]:
    """A sentence for each group, by the model where it is faithful and else by rule."""
    by_rule = {_covering(group): persona.joined(_texts(group)) for group in groups}
    asked = [group for group in groups if len(group) > 1]
    if not asked:
        return by_rule
    door = open_door(user, Purpose.PERSONA)
    prompt = persona.persona_prompt([_texts(group) for group in asked])
    max_tokens = 2 * door.count(prompt.message) + ANSWER_OVERHEAD
    room = door.room(max_tokens=max_tokens, schema=persona.Sentences)
    if door.builtin or sum(map(door.count, prompt.texts())) > room:
        return by_rule
    answer = [squeeze(text) for text in door.ask_json(prompt, persona.Sentences, max_tokens=max_tokens).sentences]
    faithful = ((group, text) for group in asked for text in answer if persona.is_faithful(text, _texts(group)))
    return by_rule | {_covering(group): text for group, text in faithful}


@transaction.atomic
def _replace(owner_id: int, sentences: Sequence[tuple[Group, str]]) -> None:
    lock_owner(owner_id)
    PersonaSentence.objects.filter(owner_id=owner_id).delete()
    if not policy_for(User.objects.get(pk=owner_id)).may_remember:
        return
    for position, (group, text) in enumerate(sentences):
        sources = _sources(group)
        standing = current_memories(owner_id).filter(pk__in=[source.pk for source in sources])
        # One that was edited or erased meanwhile has owed this job again.
        if set(standing.values_list("pk", "text")) == {(source.pk, source.text) for source in sources}:
            sentence = PersonaSentence.objects.create(
                owner_id=owner_id, position=position, text=text, covered_by=list(_covering(group))
            )
            sentence.sources.set(sources)
