from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminIntegerFieldWidget, UnfoldAdminTextInputWidget

from accounts.admin.base import DiscreetAdmin, link_page, staff_member
from accounts.invitations import DEFAULT_DAYS, invite
from accounts.models import Invitation


class InvitationForm(forms.ModelForm):
    days = forms.IntegerField(
        label=_("Days until it expires"),
        min_value=1,
        max_value=90,
        initial=DEFAULT_DAYS,
        widget=UnfoldAdminIntegerFieldWidget,
    )

    class Meta:
        model = Invitation
        fields = ["note"]
        widgets = {"note": UnfoldAdminTextInputWidget}


@admin.register(Invitation)
class InvitationAdmin(DiscreetAdmin):
    list_display = ["__str__", "note", "created_by", "expires_at", "used_by"]
    list_select_related = ["created_by", "used_by"]
    fields = ["note", "created_by", "expires_at", "used_by"]
    ordering = ["-id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        return super().get_queryset(request).filter(makes_admin=False)

    def has_change_permission(self, request: HttpRequest, obj: Invitation | None = None) -> bool:
        return False

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        if settings.SIGNUP == "closed":
            messages.warning(request, _("Sign-up is closed, so invitations do not work. Set SIGNUP to invite."))
        form = InvitationForm(request.POST or None)
        link = invite(actor=staff_member(request), **form.cleaned_data) if form.is_valid() else None
        about = _("An invitation lets one person make an account.")
        return link_page(self, request, title=_("Invite someone"), about=about, form=form, link=link)
