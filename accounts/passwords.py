"""Checking, changing and resetting passwords."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.contrib.auth import update_session_auth_hash
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts import audit
from accounts.devices import add_browser, revoke_devices
from accounts.limits import count_password_try, lift_lockout
from accounts.models import Device, User


def confirm_password(user: User, password: str) -> None:
    """For someone who is logged in already. A borrowed phone gets no more guesses than the login page gives."""
    count_password_try(user.username)
    if not user.check_password(password):
        raise ValidationError(_("That is not your password."), "wrong_password")
    lift_lockout(user.username)


@transaction.atomic
def set_password(user: User, password: str, *, keep: Device | None = None) -> None:
    user.set_password(password)
    user.save(update_fields=["password"])
    end_old_logins(user, keep=keep)


def set_password_in_browser(request: HttpRequest, user: User, password: str) -> None:
    """Every session ends, so that a stolen cookie does too, and this browser gets a new one."""
    set_password(user, password)
    update_session_auth_hash(request, user)
    add_browser(request, user)


def end_old_logins(user: User, *, keep: Device | None = None) -> None:
    """What follows every new password."""
    revoke_devices(user, keep=keep)
    lift_lockout(user.username)
    audit.record("password_changed", actor=None, subject_user=user)


def issue_reset_link(user: User, *, actor: User) -> str:
    audit.record("reset_link_made", actor=actor, subject_user=user)
    return reset_link(f"{user_pk_to_url_str(user)}-{default_token_generator.make_token(user)}")


def reset_link(key: str) -> str:
    uid, token = key.split("-", 1)
    return settings.PUBLIC_URL + reverse("account_reset_password_from_key", args=[uid, token])
