from collections.abc import Collection

from django import template
from django.db.models import QuerySet

from companion.reminders.models import Reminder
from memory.models import Message

register = template.Library()


@register.filter
def reminders_set(messages: Collection[Message]) -> QuerySet[Reminder]:
    return Reminder.objects.filter(source__in=[message.pk for message in messages]).order_by("due_at")
