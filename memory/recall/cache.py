"""The indexes of the users who searched lately, kept in step with the log of changes."""

import gc
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import connection

from engine.recall.index import Index
from memory.recall.embedding import embedder, space
from memory.recall.rows import fetch, load_entries

# A passage takes about 2 kB. The index that is in use stays, whatever its size.
MOST_BYTES = 400 * 2**20
IDLE_SECONDS = 3600

_LATEST = "SELECT coalesce(max(id), 0) FROM memory_indexchange WHERE owner_id = %(owner)s"
_SINCE = """
    SELECT id, CASE WHEN id > %(version)s THEN keys END FROM memory_indexchange
    WHERE owner_id = %(owner)s AND id >= %(version)s ORDER BY id
"""


@dataclass(slots=True)
class _Slot:
    index: Index
    version: int = 0
    nbytes: int = 0
    used_at: float = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


_lock = threading.RLock()
_slots: OrderedDict[tuple[int, str], _Slot] = OrderedDict()


@contextmanager
def current_index(owner_id: int) -> Iterator[Index]:
    """The user's index as the database has it now. No other thread has it until the block ends."""
    slot = _slot_for(owner_id)
    connection.ensure_connection()  # Not under the lock: those who wait for the lock may hold the whole pool.
    with slot.lock:
        if not _catch_up(slot, owner_id):
            _load(slot, owner_id)
        if slot.nbytes != slot.index.nbytes:
            slot.nbytes = slot.index.nbytes
            _shrink()
        yield slot.index


def _slot_for(owner_id: int) -> _Slot:
    name, dimensions, now = (owner_id, space()), embedder().dimensions, time.monotonic()
    with _lock:
        if name not in _slots:
            _slots[name] = _Slot(Index(dimensions))
        _slots.move_to_end(name)
        slot = _slots[name]
        slot.used_at = now
        while next(iter(_slots.values())).used_at < now - IDLE_SECONDS:
            _slots.popitem(last=False)
    return slot


def cached_bytes() -> int:
    with _lock:
        return sum(slot.nbytes for slot in _slots.values())


def _shrink() -> None:
    with _lock:
        excess = cached_bytes() - MOST_BYTES
        while excess > 0 and len(_slots) > 1:
            excess -= _slots.popitem(last=False)[1].nbytes


def _catch_up(slot: _Slot, owner_id: int) -> bool:
    """False if the log does not hold the slot's version: it is new, or the version was pruned or rolled back."""
    changes = fetch(_SINCE, {"owner": owner_id, "version": slot.version}, prepare=True) if slot.version else []
    if not changes or changes[0][0] != slot.version:
        return False
    if keys := {key for _, changed in changes[1:] for key in changed}:
        entries = load_entries(owner_id, keys)
        slot.version = 0  # If a step fails, the next search loads everything.
        slot.index.remove(keys)
        slot.index.add(entries)
    slot.version = changes[-1][0]
    return True


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A load makes several objects for each passage and no cycles. Searching them for cycles took most of its time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _load(slot: _Slot, owner_id: int) -> None:
    # The version is read first. A change that lands in between is then applied twice, which is harmless.
    [(version,)] = fetch(_LATEST, {"owner": owner_id})
    index = Index(embedder().dimensions)
    with _collector_paused():
        index.add(load_entries(owner_id))
    slot.index, slot.version = index, version
