from typing import Any, cast

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from unfold.admin import ModelAdmin

from accounts.models import User
from accounts.qr import qr_svg


class DiscreetAdmin(ModelAdmin):
    """Django would filter a list by any column, which spells out a text or a password's hash one guess at a time."""

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup.removesuffix("__exact") in [getattr(each, "parameter_name", each) for each in self.list_filter]


class ReadOnlyAdmin(DiscreetAdmin):
    """Rows change only through the product's own actions, which also reach what was derived from them."""

    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def staff_member(request: HttpRequest) -> User:
    return cast(User, request.user)


def is_admin(request: HttpRequest) -> bool:
    return staff_member(request).is_superuser


def link_page(model_admin: ModelAdmin, request: HttpRequest, **context: Any) -> HttpResponse:
    """Offers to make a link or, given `link`, shows it. It is in this response alone, never in a session or cookie."""
    context |= model_admin.admin_site.each_context(request) | {"opts": model_admin.opts}
    context["qr"] = context["link"] and qr_svg(context["link"])
    return TemplateResponse(request, "accounts/admin/link.html", context)
