"""Put the notices about reminders into words."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from companion.reminders.wording import course_in_words, moment_in_words
from engine.reminders.schedule import Repeat

_PLAIN = {
    "reminder_when": gettext_lazy("No reminder is set yet. When should it be? For example, say “tomorrow at 9”."),
    "reminder_page": gettext_lazy("You can see, change and delete your reminders on the Reminders page."),
}
_REFUSED = {
    "temporary": gettext_lazy("No reminder was set: this conversation is temporary."),
    "too_long": gettext_lazy("No reminder was set: a reminder holds at most 500 characters."),
    "too_many": gettext_lazy("No reminder was set: you have too many. Please delete one on the Reminders page."),
    "too_far": gettext_lazy("No reminder was set: please choose a time in the next ten years."),
}


def write(user: User, notice: Mapping[str, Any]) -> dict[str, Any]:
    match kind := notice["kind"]:
        case "reminder_set":
            return {"kind": kind, "text": _confirmation(user, notice)}
        case "reminder_refused":
            return {"kind": kind, "text": str(_REFUSED[notice["reason"]])}
        case _:
            return {"kind": kind, "text": str(_PLAIN[kind])}


def _confirmation(user: User, notice: Mapping[str, Any]) -> str:
    time = moment_in_words(datetime.fromisoformat(notice["due_at"]), user)
    if notice["repeat"] != Repeat.NEVER:
        ends_on = date.fromisoformat(notice["ends_on"]) if "ends_on" in notice else None
        time += f" ({course_in_words(notice['repeat'], notice['every'], ends_on)})"
    if reminder := user.reminders.filter(pk=notice["reminder"]).first():
        return _("Reminder set for %(time)s: %(text)s") % {"time": time, "text": reminder.text}
    return _("A reminder was set for %(time)s. It has since been given or deleted.") % {"time": time}
