from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.paginator import InfinitePaginator

from accounts.admin.base import ReadOnlyAdmin
from accounts.log import reason_of
from accounts.models import AuditEvent, User


@admin.register(AuditEvent)
class AuditEventAdmin(ReadOnlyAdmin):
    list_display = fields = readonly_fields = ["time", "kind", "by", "about", "subject_id", "why"]
    search_fields = ["=kind", "=actor__username", "=subject_user__username"]
    search_help_text = _("A whole username, or a kind such as “revealed”")
    sortable_by: list[str] = []
    paginator = InfinitePaginator

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditEvent]:
        # Joined for an event's own page too: an erased account then reads as None, where a look-up would raise.
        return super().get_queryset(request).select_related("actor", "subject_user", "reason")

    def get_search_results(self, request: HttpRequest, events: QuerySet, term: str) -> tuple[QuerySet, bool]:
        if not (term := term.strip()):
            return events, False
        # In two steps, so that the indexes serve.
        if user := User.named(term):
            return events.filter(Q(actor=user) | Q(subject_user=user)), False
        return events.filter(kind=term), False

    @admin.display(description=_("by"))
    def by(self, event: AuditEvent) -> str:
        return _name(event.actor, event.actor_id)

    @admin.display(description=_("about"))
    def about(self, event: AuditEvent) -> str:
        return _name(event.subject_user, event.subject_user_id)

    @admin.display(description=_("reason"))
    def why(self, event: AuditEvent) -> str:
        return reason_of(event)


def _name(user: User | None, user_id: int | None) -> str:
    if user_id is None:
        return "-"
    return user.username if user else _("Erased account %(number)s") % {"number": user_id}
