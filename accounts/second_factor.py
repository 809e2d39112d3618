"""Codes from an authenticator app, and recovery codes. django-allauth stores and computes them."""

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal import auth as totp
from cryptography.fernet import InvalidToken
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from accounts import audit
from accounts.devices import revoke_devices
from accounts.limits import count_code_try, lift_code_lockout
from accounts.models import Device, User
from accounts.profile import lock_user
from accounts.sealing import seal, unseal


class Adapter(DefaultMFAAdapter):
    def encrypt(self, text: str) -> str:
        return seal(text)

    def decrypt(self, encrypted_text: str) -> str:
        return unseal(encrypted_text)

    def get_totp_label(self, user: User) -> str:
        return user.username


def has_second_factor(user: User) -> bool:
    return Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP).exists()


def new_secret() -> str:
    return totp.generate_totp_secret()


def app_link(user: User, secret: str) -> str:
    return Adapter().build_totp_url(user, secret)


def secret_in(ticket: str) -> str:
    """Until the step is on, its secret travels sealed with the request, since a session is stored in the clear."""
    try:
        return unseal(ticket)
    except InvalidToken:
        raise ValidationError(_("Please start again."), "invalid") from None


@transaction.atomic
def turn_on(user: User, secret: str, code: str, *, keep: Device | None) -> list[str]:
    """Returns the recovery codes. Every device but `keep` logged in without a code, so it is logged out."""
    lock_user(user)
    if has_second_factor(user):
        raise ValidationError(_("The second step is on already."), "already_on")
    if (step := _step_of(secret, code)) is None:
        raise _wrong_code()
    _spend(totp.TOTP.activate(user, secret).instance, step)
    revoke_devices(user, keep=keep)
    audit.record("second_factor_on", actor=user, subject_user=user)
    return RecoveryCodes.activate(user).get_unused_codes()


@transaction.atomic
def turn_off(user: User, *, actor: User | None) -> None:
    if Authenticator.objects.filter(user=user).delete()[0]:
        audit.record("second_factor_off", actor=actor, subject_user=user)
    lift_code_lockout(user)


def confirm_code(user: User, code: str) -> None:
    """The one check behind the page, the admin and the API. Raises ValidationError or LockedOut."""
    count_code_try(user)
    try:
        accepted = _accept(user, code)
    except InvalidToken:
        message = _("This site's secret key has changed, so no code works. Ask an admin to remove your second step.")
        raise ValidationError(message, "wrong_otp") from None
    if not accepted:
        raise _wrong_code()
    lift_code_lockout(user)


@transaction.atomic
def _accept(user: User, code: str) -> bool:
    """A code works once. allauth would note that in the memory of one process."""
    stored = {each.type: each for each in Authenticator.objects.filter(user=user).select_for_update()}
    if (app := stored.get(Authenticator.Type.TOTP)) is None:
        return False
    step = _step_of(unseal(app.data["secret"]), code)
    if step is not None and step > app.data["spent"]:
        _spend(app, step)
        return True
    return RecoveryCodes(stored[Authenticator.Type.RECOVERY_CODES]).validate_code(_digits(code))


def _step_of(secret: str, code: str) -> int | None:
    """The 30-second step near now in which an app shows this code."""
    for step in totp.yield_hotp_counters_from_time():
        if constant_time_compare(_digits(code), totp.format_hotp_value(totp.hotp_value(secret, step))):
            return step
    return None


def _spend(app: Authenticator, step: int) -> None:
    app.data["spent"] = step
    app.save(update_fields=["data"])


def _digits(code: str) -> str:
    """A Chinese keyboard may type them full-width."""
    return "".join(str(int(character)) for character in code if character.isdecimal())


def _wrong_code() -> ValidationError:
    return ValidationError(_("That code is wrong, or has been used. Please try the next one."), "wrong_otp")
