"""In a crowd, turns queue to be set up. They wait without a connection, so that the replies under way find one."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Semaphore
from weakref import WeakValueDictionary

from django.db import connection

# Half of the pool. More would only queue for the interpreter, and fewer could all be waiting for owners' locks.
_AT_ONCE = 8

_places = Semaphore(_AT_ONCE)
_places_by_user: WeakValueDictionary[int, Semaphore] = WeakValueDictionary()


@contextmanager
def place_to_start(user_id: int) -> Iterator[None]:
    """A user gets one place at a time: the rest of their turns would only wait in it for the owner's lock."""
    with _taken(_places_by_user.setdefault(user_id, Semaphore())), _taken(_places):
        yield


@contextmanager
def _taken(place: Semaphore) -> Iterator[None]:
    if not place.acquire(blocking=False):
        connection.close()
        place.acquire()
    try:
        yield
    finally:
        place.release()
