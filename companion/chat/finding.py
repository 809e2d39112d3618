"""The user's own search, on the page and through the API."""

from collections.abc import Sequence
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Q

from accounts.models import User
from engine.prompt.items import Noted, Remembered
from memory.marking import corrections_for
from memory.recall import Hit, search


def find(user: User, query: str, *, limit: int) -> list[dict[str, Any]]:
    hits = search(user, query, limit=limit)
    # Not only those that the index knows to be past: it does not follow a reply that repeats one.
    corrections = corrections_for([hit.id for hit in hits if hit.role], ZoneInfo(user.timezone), Q())
    return [_shown(hit, corrections.get(hit.id) if hit.role else None) for hit in hits]


def _shown(hit: Hit, corrections: Sequence[Remembered | Noted] | None) -> dict[str, Any]:
    return {
        "kind": hit.kind,
        "id": hit.id,
        "text": hit.text,
        "time": hit.time,
        "role": hit.role,
        "past": hit.past or corrections is not None,
        "corrections": [item.text if isinstance(item, Remembered) else item.line for item in corrections or ()],
    }
