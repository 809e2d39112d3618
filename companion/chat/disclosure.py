"""Remind people that they are talking to an AI."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet

from accounts.policy import Policy
from companion.chat.models import Presence
from engine.honesty import asks_if_human
from memory.models import Message
from memory.queries import first, written_once

EVERY = timedelta(hours=2)
EVERY_FOR_MINORS = timedelta(hours=1)
# A pause this long was a break.
BREAK = timedelta(minutes=30)


def disclosures(message: Message, policy: Policy, *, opens_conversation: bool) -> list[dict[str, Any]]:
    """The clock runs across conversations, so that opening new ones does not put off a minor's break."""
    now = message.time
    presence = first(_presence(message.owner_id))
    due = presence is None or now - presence.reminded_at >= (EVERY_FOR_MINORS if policy.minor else EVERY)
    nudge = due and policy.minor and presence is not None and now - presence.seen_at < BREAK
    reminded_at = now if due or presence is None else presence.reminded_at
    Presence(user_id=message.owner_id, seen_at=now, reminded_at=reminded_at).save(force_insert=presence is None)
    shown = {"ai": due or opens_conversation or asks_if_human(message.text), "break": nudge}
    return [{"kind": kind} for kind, wanted in shown.items() if wanted]


@written_once
def _presence(user_id: int) -> QuerySet[Presence]:
    return Presence.objects.filter(pk=user_id)
