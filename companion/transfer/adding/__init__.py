"""The second stage: add what is new, a batch to a transaction."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

from django.db import transaction

from accounts.profile import lock_user
from companion.transfer.adding import belongings, derived, memories, messages
from companion.transfer.adding.intake import Intake
from companion.transfer.models import Batch, Import
from engine.formats import records
from memory.locks import lock_owner

_ADDERS: dict[type, Callable[[Intake, list[Any]], None]] = {
    records.Said: messages.add_messages,
    records.Remembered: memories.add_memories,
    records.Erasure: memories.add_erasures,
    records.Succession: derived.add_successions,
    records.Noted: derived.add_facts,
    records.Titled: derived.add_titles,
    records.Summed: derived.add_summaries,
    records.Persona: derived.add_personas,
    records.Card: belongings.add_characters,
    records.Alarm: belongings.add_reminders,
    records.Profile: belongings.add_profiles,
}


@transaction.atomic
def add_batch(upload: Import, batch: Batch) -> None:
    found = records.RECORDS.validate_json(batch.records)
    if any(isinstance(record, records.Profile) for record in found):
        lock_user(upload.owner)  # A change of profile takes the two locks in this order.
    lock_owner(upload.owner_id)
    upload = Import.objects.select_related("owner").get(pk=upload.pk)
    if upload.status != Import.Status.RUNNING or not Batch.objects.filter(pk=batch.pk).delete()[0]:
        return
    for kind, alike in groupby(found, type):
        _ADDERS[kind](Intake(upload), list(alike))
    upload.done += len(found)
    upload.save()
