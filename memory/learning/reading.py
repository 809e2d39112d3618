"""Which messages are waiting to be learnt from, and what they state."""

from dataclasses import dataclass
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.db.models.functions import Left

from accounts.models import User
from accounts.policy import policy_for
from engine.learning.commands import read_command
from engine.learning.corrections import Correction
from engine.learning.own_words import LONGEST_TYPED, is_playing
from engine.learning.rubric import assess
from engine.learning.statements import Statement, read_statements
from memory.models import Message

BATCH_MESSAGES = 30
# A pause this long ends a role-play, and "she" no longer points back across it.
SITTING = timedelta(hours=2)
LONGEST_PLAY_MESSAGES = 200


@dataclass(frozen=True, slots=True)
class Reading:
    message: Message
    items: list[Statement | Correction]

    @property
    def statements(self) -> list[Statement]:
        return [item for item in self.items if isinstance(item, Statement)]


def waiting(owner_id: int, conversation_id: object) -> QuerySet[Message]:
    return Message.objects.filter(owner_id=owner_id, conversation_id=str(conversation_id), to_learn=True).order_by("pk")


def users_day(user: User, message: Message) -> date:
    return message.time.astimezone(ZoneInfo(user.timezone)).date()


def may_keep(user: User, text: str) -> bool:
    """A sensitive fact needs its own consent."""
    return policy_for(user).sensitive_topics or not assess(text).sensitive


def read_batch(user: User, conversation_id: object) -> list[Reading]:
    batch = list(waiting(user.pk, conversation_id).select_related("conversation", "reply")[:BATCH_MESSAGES])
    if not batch:
        return []
    lead_ups = _lead_ups(batch)
    return [Reading(message, _items(user, message, lead_ups.get(message.pk))) for message in batch]


@dataclass(frozen=True, slots=True)
class _LeadUp:
    before: str  # The user's previous message.
    asked: str  # The reply to it.


def _lead_ups(batch: list[Message]) -> dict[int, _LeadUp]:
    """For each standing message of the user's that is not part of a role-play."""
    messages = Message.objects.filter(conversation=batch[0].conversation, withdrawn=False)
    rows = messages.values_list("pk", "role", "time", Left("text", LONGEST_TYPED + 1))
    earlier = rows.filter(pk__lt=batch[0].pk).order_by("-pk")[:LONGEST_PLAY_MESSAGES]
    during = rows.filter(pk__range=(batch[0].pk, batch[-1].pk)).order_by("pk")
    lead_ups, before, asked, playing, last_time = {}, "", "", False, batch[0].time
    for pk, role, time, text in [*reversed(list(earlier)), *during]:
        if time - last_time > SITTING:
            before, playing = "", False
        last_time = time
        if role == Message.Role.ASSISTANT:
            asked = text
            continue
        playing = is_playing(text, before=playing)
        if not playing:
            lead_ups[pk] = _LeadUp(before, asked)
        before, asked = text, ""
    return lead_ups


def _items(user: User, message: Message, lead_up: _LeadUp | None) -> list[Statement | Correction]:
    if lead_up is None or message.conversation.temporary or read_command(message.text) or _is_crisis(message):
        return []
    items = read_statements(message.text, users_day(user, message), before=lead_up.before, asked=lead_up.asked)
    return [item for item in items if may_keep(user, item.text)]


def _is_crisis(message: Message) -> bool:
    """What someone says at their lowest should not be said back to them for years."""
    notices = message.reply.notices if hasattr(message, "reply") else []
    return any(notice["kind"] == "crisis" for notice in notices)
