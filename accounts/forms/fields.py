from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from accounts.limits import RateLimited
from accounts.models import User
from accounts.validators import time_zones, validate_birth_date

PASSWORD_HINT = _("At least 8 characters. A few unrelated words work well.")


class PlainLabels(forms.BaseForm):
    """No colons, and no placeholders that repeat the label."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        for field in self.fields.values():
            field.widget.attrs.pop("placeholder", None)


class AccountForm(PlainLabels, forms.Form):
    """A form whose answers are checked against one account."""

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user


@contextmanager
def limits_as_errors() -> Iterator[None]:
    try:
        yield
    except RateLimited as limited:
        raise ValidationError(str(limited.detail), limited.default_code) from None


def password_field(label: Any, autocomplete: str, **options: Any) -> forms.CharField:
    return forms.CharField(
        label=label, strip=False, widget=forms.PasswordInput({"autocomplete": autocomplete}), **options
    )


def birth_date_field() -> forms.Field:
    return forms.DateField(
        label=_("Birth date"),
        help_text=_("We ask so that we can take extra care of young and older people. The AI never sees it."),
        validators=[validate_birth_date],
        widget=forms.DateInput({"type": "date", "autocomplete": "bday"}, format="%Y-%m-%d"),
    )


def time_zone_field(*, from_browser: bool = False) -> forms.Field:
    return forms.ChoiceField(
        label=_("Time zone"),
        choices=lambda: [(name, name.replace("_", " ")) for name in time_zones()],
        initial="UTC",
        widget=forms.Select({"data-from-browser": from_browser}),
    )
