"""The start and the end of an account."""

from collections.abc import Collection
from datetime import date
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.auth.password_validation import validate_password
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from accounts import audit
from accounts.consent import require_processing, set_consents
from accounts.devices import revoke_devices
from accounts.invitations import admit
from accounts.limits import forget_counts
from accounts.models import USERNAME_TAKEN, User
from accounts.profile import lock_user
from accounts.signals import account_erasing
from accounts.validators import errors_of


@transaction.atomic
def sign_up(
    username: str, password: str, *, birth_date: date, consents: Collection[str], invitation: str = "", **profile: Any
) -> User:
    """Make an account for a visitor. Raises SignUpRefused, or ValidationError by field."""
    invited = admit(invitation, lock=True)
    with errors_of("consents"):
        require_processing(consents)
    with errors_of("password"):
        validate_password(password, User(username=username))
    admin = invited is not None and invited.makes_admin
    user = create_account(
        username, password, birth_date=birth_date, consents=consents, is_staff=admin, is_superuser=admin, **profile
    )
    if invited and not admin:
        invited.used_by = user
        invited.save(update_fields=["used_by"])
    return user


@transaction.atomic
def create_account(
    username: str, password: str | None = None, *, birth_date: date, consents: Collection[str], **profile: Any
) -> User:
    """Make an account whatever SIGNUP says."""
    user = User(username=User.normalize_username(username), birth_date=birth_date, **profile)
    user.set_password(password)
    user.clean_fields()
    try:
        user.save()
    except IntegrityError:
        # The database's message would quote the name.
        raise ValidationError({"username": ValidationError(USERNAME_TAKEN, "username_taken")}) from None
    audit.record("account_made", actor=user, subject_user=user)
    set_consents(user, consents)
    return user


@transaction.atomic
def erase_account(user: User, *, actor: User) -> None:
    lock_user(user)
    account_erasing.send(User, user=user)
    # From here no other request can add a row that points to the user, which would fail the whole erasure.
    User.objects.select_for_update().get(pk=user.pk)
    audit.record("account_erased", actor=actor, subject_user=user)
    revoke_devices(user)
    forget_counts(user)
    LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(User), object_id=str(user.pk)).delete()
    user.delete()
