from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from memory.models import Conversation
from memory.queries import written_once


def test_each_call_runs_with_its_own_values_and_the_query_is_written_once(alice, bob):
    now, builds = timezone.now(), []
    Conversation.objects.create(owner=alice, title="old", updated_at=now - timedelta(days=3))
    Conversation.objects.create(owner=alice, title="new", updated_at=now)
    Conversation.objects.create(owner=bob, title="100% 'his'", updated_at=now - timedelta(days=3))

    @written_once
    def stale(owner_id, moment, title):
        builds.append(1)
        old = Q(updated_at__lt=moment - timedelta(days=1))
        return Conversation.objects.filter(old, ~Q(title=title), owner=owner_id).order_by("title").values_list("title")

    assert stale(alice.pk, now, "") == [("old",)]
    assert stale(bob.pk, now, "") == [("100% 'his'",)]
    assert stale(bob.pk, now, "100% 'his'") == []
    assert stale(alice.pk, now + timedelta(days=2), "") == [("new",), ("old",)]
    assert len(builds) == 1


def test_keyword_arguments_shape_the_query_and_rows_are_models(alice):
    made = [Conversation.objects.create(owner=alice, title=title) for title in "abc"]

    @written_once
    def first(owner_id, *, most):
        return Conversation.objects.filter(owner=owner_id).order_by("title")[:most]

    assert first(alice.pk, most=2) == made[:2]
    assert first(alice.pk, most=1) == made[:1]
    assert first(alice.pk, most=0) == []
