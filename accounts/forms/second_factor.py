from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.forms.fields import AccountForm, limits_as_errors
from accounts.forms.passwords import ConfirmPasswordForm
from accounts.second_factor import confirm_code, secret_in


def _code_field(help_text: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"})
    return forms.CharField(label=_("Code"), help_text=help_text, max_length=20, widget=widget)


class CodeForm(AccountForm):
    code = _code_field(_("From your authenticator app, or one of your recovery codes."))

    def clean_code(self) -> None:
        with limits_as_errors():
            confirm_code(self.user, self.cleaned_data["code"])


class TurnOnForm(ConfirmPasswordForm):
    code = _code_field(_("The six digits that the app shows now."))
    secret = forms.CharField(widget=forms.HiddenInput)

    def clean_secret(self) -> str:
        return secret_in(self.cleaned_data["secret"])


class TurnOffForm(CodeForm, ConfirmPasswordForm):
    def clean_code(self) -> None:
        if not self.errors:  # A wrong password must not spend a recovery code.
            super().clean_code()
