"""The apps and browsers where a user is logged in."""

from uuid import UUID

from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework.request import Request

from accounts import audit
from accounts.keys import digest_of, new_key
from accounts.limits import drop_old_counts
from accounts.models import Device, User

# Each browser also claims to be the ones after it, and Android to be Linux.
BROWSERS = {
    "Edg": "Edge",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "Chrome": "Chrome",
    "CriOS": "Chrome",
    "Safari": "Safari",
}
SYSTEMS = {name: name for name in ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")}


def issue_token(user: User, name: str = "") -> str:
    token = new_key()
    _add_device(user, name=name, digest=digest_of(token))
    return token


def add_browser(request: HttpRequest, user: User) -> None:
    request.session.save()  # A session has no row until it is saved.
    Device.objects.filter(session=request.session.session_key).delete()
    _add_device(user, name=_browser_name(request.headers.get("User-Agent", "")), session_id=request.session.session_key)


def _add_device(user: User, **fields: str | None) -> None:
    device = Device.objects.create(user=user, **fields)
    audit.record("login", actor=user, subject_user=user, subject_id=device.id)
    # Logins make these rows, so logins clear them, and no timer is needed.
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    drop_old_counts()


def _browser_name(user_agent: str) -> str:
    found = [next((name for mark, name in names.items() if mark in user_agent), "") for names in (BROWSERS, SYSTEMS)]
    return ", ".join(filter(None, found))


def note_use(device: Device) -> None:
    """At most one write a day."""
    today = timezone.localdate()
    if device.last_used_on < today:
        Device.objects.filter(id=device.id).update(last_used_on=today)


def browser_of(request: HttpRequest) -> Device | None:
    return Device.objects.filter(session=request.session.session_key or "").first()


def device_behind(request: Request) -> Device | None:
    """The app or the browser that is calling the API."""
    return request.auth if isinstance(request.auth, Device) else browser_of(request)


def devices_of(user: User) -> QuerySet[Device]:
    return user.devices.exclude(session__expire_date__lt=timezone.now()).order_by("-created_at")


def access_device_by_id(user: User, device_id: UUID) -> Device:
    return get_object_or_404(Device, id=device_id, user=user)


@transaction.atomic
def revoke_device(device: Device) -> None:
    audit.record("device_revoked", actor=device.user, subject_user=device.user, subject_id=device.id)
    _revoke(Device.objects.filter(id=device.id))


def revoke_devices(user: User, *, keep: Device | None = None) -> None:
    _revoke(user.devices.exclude(id=keep.id) if keep else user.devices.all())


def _revoke(devices: QuerySet[Device]) -> None:
    Session.objects.filter(device__in=devices).delete()
    devices.delete()
