"""The job that learns from a conversation: read, ask with no lock held, then check and write."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from accounts.policy import policy_for
from engine.learning.corrections import Correction
from engine.learning.extraction import Candidate, by_rule
from engine.learning.statements import Statement
from gateway.errors import ModelFailed
from memory.jobs import owe
from memory.learning.asking import ask_about
from memory.learning.reading import Reading, may_keep, read_batch, waiting
from memory.learning.shelf import Shelf
from memory.locks import lock_owner
from memory.models import Job, Memory, Message
from memory.transcript import with_notices

# Failures that one message can cause. The others are the provider's, and no message is blamed for them.
PROVOKED = ("bad_json", "empty", "context", "error")
MOST_FAILURES = 3
# About an hour of retries. After it, rules alone learn from the messages that fail.
MOST_TRIES = 7

Answers = dict[int, list[list[Candidate]]]  # By message id, then by statement.


def learn_batch(job: Job) -> None:
    user = User.objects.get(pk=job.owner_id)
    if not policy_for(user).may_remember:
        waiting(user.pk, job.subject).update(to_learn=False)
        return
    newest = waiting(user.pk, job.subject).values_list("pk", flat=True).last() or 0
    readings = read_batch(user, job.subject)
    if job.error:
        _learn_one_by_one(user, readings, last_try=job.attempts >= MOST_TRIES)
    else:
        _write(user.pk, readings, _ask(user, readings))
    # A message that came meanwhile has owed the job again itself, with its own quiet time.
    if waiting(user.pk, job.subject).filter(pk__lte=newest).exists():
        owe(job.kind, user.pk, job.subject)


def _ask(user: User, readings: Sequence[Reading]) -> Answers:
    found = iter(ask_about(user, [statement for reading in readings for statement in reading.statements]))
    return {reading.message.pk: [next(found) for _ in reading.statements] for reading in readings}


def _learn_one_by_one(user: User, readings: Sequence[Reading], *, last_try: bool) -> None:
    """After a failure, so that a message which the model cannot answer does not hold up the rest."""
    answers: Answers = {}
    failures: list[tuple[Reading, ModelFailed]] = []
    for reading in readings:
        if len(failures) == MOST_FAILURES:
            break
        try:
            answers |= _ask(user, [reading])
        except ModelFailed as failure:
            if failure.code not in PROVOKED:
                raise
            failures.append((reading, failure))
    model_works = any(answers.values())
    if model_works or last_try:
        answers |= {reading.message.pk: _by_rule_alone(reading.statements) for reading, _ in failures}
    _write(user.pk, [reading for reading in readings if reading.message.pk in answers], answers)
    if failures and not (model_works or last_try):
        raise failures[0][1]


def _by_rule_alone(statements: Sequence[Statement]) -> list[list[Candidate]]:
    return [[by_rule(statement)] if statement.clear else [] for statement in statements]


@transaction.atomic
def _write(owner_id: int, readings: Sequence[Reading], answers: Answers) -> None:
    lock_owner(owner_id)
    user = User.objects.get(pk=owner_id)
    # Another job may have learnt them meanwhile, or the user may have erased them or withdrawn consent.
    rows = Message.objects.filter(pk__in=[reading.message.pk for reading in readings], to_learn=True)
    standing = set(rows.filter(withdrawn=False).values_list("pk", flat=True))
    rows.update(to_learn=False)
    if not policy_for(user).may_remember:
        return
    shelf, started = Shelf(user), timezone.now()
    kept = [
        (reading.message, memory)
        for reading in readings
        if reading.message.pk in standing
        for memory in _shelve(user, shelf, reading, answers[reading.message.pk])
    ]
    announced = set()
    for message, memory in kept:
        if memory.created_at >= started and memory.superseded_at is None and memory not in announced:
            announced.add(memory)
            notice = {"kind": "remembered", "memory": memory.pk}
            Message.objects.filter(answers=message).update(notices=with_notices(notice))


def _shelve(user: User, shelf: Shelf, reading: Reading, found: list[list[Candidate]]) -> list[Memory]:
    memories, candidates = [], iter(found)
    for item in reading.items:
        if isinstance(item, Correction):
            memories.append(shelf.correct(item, reading.message))
            continue
        for candidate in next(candidates):
            if may_keep(user, candidate.text):
                memories.append(shelf.add(candidate, reading.message))
    return [memory for memory in memories if memory]
