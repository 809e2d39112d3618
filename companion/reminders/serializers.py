from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from companion.reminders.models import CheckIns, Notification, Reminder
from engine.reminders.schedule import MOST_EVERY


class ReminderSerializer(serializers.ModelSerializer[Reminder]):
    class Meta:
        model = Reminder
        fields = ["id", "text", "due_at", "repeat", "every", "ends_on"]
        extra_kwargs = {
            "due_at": {"help_text": "When it is next said. A time with no offset is in the user's zone."},
            "every": {"min_value": 1, "max_value": MOST_EVERY, "help_text": "2 with `weekly` is every other week."},
            "ends_on": {"help_text": "The last day of a repeat, in the user's zone. With null it never ends."},
        }


class ReminderQuerySerializer(serializers.Serializer[Any]):
    source = serializers.IntegerField(  # type: ignore[assignment]
        required=False, help_text="Only those that this message set. They go if it is edited or deleted."
    )


class NotificationSerializer(serializers.ModelSerializer[Notification]):
    text = serializers.CharField(source="message.text")
    time = serializers.DateTimeField(source="message.time")
    conversation = serializers.UUIDField(source="message.conversation_id")

    class Meta:
        model = Notification
        fields = ["id", "kind", "text", "time", "conversation", "message"]


class FeedPlaceSerializer(serializers.Serializer[Any]):
    after = serializers.IntegerField(default=0, min_value=0, help_text="The id of the last entry that you have.")


# The schema's own "time" would promise an offset.
@extend_schema_field({"type": "string", "pattern": "^([01][0-9]|2[0-3]):[0-5][0-9]$"})
class ClockField(serializers.TimeField):
    format = "%H:%M"
    input_formats = ["%H:%M"]


class QuietHoursSerializer(serializers.ModelSerializer[CheckIns]):
    quiet_from = ClockField()
    quiet_until = ClockField()

    class Meta:
        model = CheckIns
        fields = ["quiet_from", "quiet_until"]


class PushKeysSerializer(serializers.Serializer[Any]):
    p256dh = serializers.CharField(max_length=100)
    auth = serializers.CharField(max_length=30)


class SubscriptionSerializer(serializers.Serializer[Any]):
    """What a browser's `PushSubscription.toJSON()` gives."""

    endpoint = serializers.CharField(max_length=2000)
    keys = PushKeysSerializer()


class PushSerializer(serializers.Serializer[Any]):
    public_key = serializers.CharField(help_text="The VAPID key to subscribe with.")
    endpoint = serializers.CharField(allow_null=True, help_text="Where this device is subscribed.")
