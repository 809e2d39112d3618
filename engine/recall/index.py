"""One user's passages as arrays. It changes in place, and is not thread-safe."""

import mmap
import zlib
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.recall.passages import Passage

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Item(NamedTuple):
    """A message, whose key is its id, or a memory, whose key is its id negated."""

    key: int
    conversation: Hashable  # None for a memory.
    time: float
    by_user: bool = True
    temporary: bool = False
    importance: int = 0
    past: bool = False
    replaced_by: int = 0  # The key of the memory that corrects it.


class Entry(NamedTuple):
    item: Item
    passage: Passage
    vector: NDArray[np.floating] | None


_COLUMNS = {
    "key": np.int64,
    "conversation": np.int32,
    "time": np.float64,
    "by_user": np.bool_,
    "temporary": np.bool_,
    "importance": np.int8,
    "past": np.bool_,
    "replaced_by": np.int64,
    "start": np.int32,
    "stop": np.int32,
    "tokens": np.float32,
    "traits": np.uint8,
    "wording": np.int64,
    "embedded": np.bool_,
    "alive": np.bool_,
}
_PAUSE = 3 * 3600
_ROW_BITS = 32
_ROW_MASK = np.uint64(2**_ROW_BITS - 1)


@dataclass(frozen=True, slots=True)
class Layout:
    """Where each row stands in its conversation. A sitting is a stretch of one with no long pause."""

    # A row's neighbour, or -1. They are one longer than the index, so that the neighbour of -1 is -1.
    before: Rows
    after: Rows
    sitting: Rows
    position: Rows  # Within the sitting.
    in_order: Rows  # The living rows, sitting by sitting.
    starts: Rows  # Where in that order each sitting starts.


def _with_room(vectors: Floats, rows: int) -> Floats:
    """A copy, then zeros, in pages of its own. On the heap, each growth would leave a hole too small to reuse."""
    shape = rows + rows // 8 + 16, vectors.shape[1]
    pages = mmap.mmap(-1, shape[0] * shape[1] * vectors.itemsize, flags=mmap.MAP_PRIVATE)
    copy = np.frombuffer(pages, vectors.dtype).reshape(shape)
    copy[: len(vectors)] = vectors
    return copy


class Index:
    def __init__(self, dimensions: int) -> None:
        self.columns: dict[str, NDArray] = {name: np.empty(0, kind) for name, kind in _COLUMNS.items()}
        self.terms: list[bytes] = []
        self.conversations: dict[Hashable, int] = {None: 0}
        self._vectors = np.zeros((0, dimensions), np.float32)
        # Sorted. Each is a term's hash in the high bits and a row in the low bits.
        self._postings = np.empty(0, np.uint64)

    def __len__(self) -> int:
        return len(self.terms)

    def __getitem__(self, column: str) -> NDArray:
        return self.columns[column]

    @property
    def vectors(self) -> Floats:
        return self._vectors[: len(self)]

    @property
    def nbytes(self) -> int:
        return self._vectors.nbytes + self._postings.nbytes * 3 // 2 + 200 * len(self)

    def add(self, entries: Sequence[Entry]) -> None:
        """The passages of one item come together and in order."""
        if not entries:
            return
        first, terms = len(self), [entry.passage.terms for entry in entries]
        self._add_vectors(entries)
        self._add_columns(entries)
        self.terms += terms
        rows = np.repeat(np.arange(first, len(self), dtype=np.uint64), [len(held) // 4 for held in terms])
        postings = np.sort(np.frombuffer(b"".join(terms), "<u4").astype(np.uint64) << _ROW_BITS | rows)
        self._postings = np.insert(self._postings, np.searchsorted(self._postings, postings), postings)
        vars(self).pop("layout", None)

    def remove(self, keys: Collection[int]) -> None:
        rows = np.flatnonzero(np.isin(self["key"], list(keys)) & self["alive"])
        if not len(rows):
            return
        self._vectors[rows] = 0
        self["alive"][rows] = self["embedded"][rows] = False
        for row in rows:
            self.terms[row] = b""
        if self["alive"].mean() < 0.75:
            self._compact()
        vars(self).pop("layout", None)

    def rows_with(self, terms: NDArray[np.uint32]) -> list[Rows]:
        """The rows that hold each term, dead ones among them."""
        lowest = terms.astype(np.uint64) << _ROW_BITS
        starts = np.searchsorted(self._postings, lowest)
        stops = np.searchsorted(self._postings, lowest | _ROW_MASK)
        return [
            (self._postings[start:stop] & _ROW_MASK).astype(np.intp) for start, stop in zip(starts, stops, strict=True)
        ]

    @cached_property
    def layout(self) -> Layout:
        alive = np.flatnonzero(self["alive"])
        by_key = alive[np.argsort(self["key"][alive], kind="stable")]
        rows = by_key[np.argsort(self["conversation"][by_key], kind="stable")]
        conversation = self["conversation"][rows]
        joined = (conversation[1:] == conversation[:-1]) & (conversation[1:] != 0)
        before, after = np.full((2, len(self) + 1), -1)
        before[rows[1:][joined]] = rows[:-1][joined]
        after[rows[:-1][joined]] = rows[1:][joined]
        opens = (before[rows] < 0) | (np.diff(self["time"][rows], prepend=0) > _PAUSE)
        sitting, position = np.zeros((2, len(self)), np.intp)
        sitting[rows] = np.cumsum(opens) - 1
        starts = np.flatnonzero(opens)
        position[rows] = np.arange(len(rows)) - starts[sitting[rows]]
        return Layout(before, after, sitting, position, rows, starts)

    def _add_vectors(self, entries: Sequence[Entry]) -> None:
        first, stop = len(self), len(self) + len(entries)
        if stop > len(self._vectors):
            self._vectors = _with_room(self.vectors, stop)
        for row, entry in enumerate(entries, first):
            if entry.vector is not None:
                self._vectors[row] = entry.vector

    def _add_columns(self, entries: Sequence[Entry]) -> None:
        items, passages, vectors = zip(*entries, strict=True)
        new: dict[str, Sequence[object]] = dict(zip(Item._fields, zip(*items, strict=True), strict=True))
        new |= dict(zip(Passage._fields, zip(*passages, strict=True), strict=True))
        new["conversation"] = [self.conversations.setdefault(c, len(self.conversations)) for c in new["conversation"]]
        new["wording"] = [zlib.crc32(passage.terms) for passage in passages]
        new["embedded"] = [vector is not None for vector in vectors]
        new["alive"] = [True] * len(entries)
        self.columns = {name: np.append(old, np.array(new[name], old.dtype)) for name, old in self.columns.items()}

    def _compact(self) -> None:
        alive = self["alive"]
        self._vectors = _with_room(self.vectors[alive], int(alive.sum()))
        rows = (self._postings & _ROW_MASK).astype(np.intp)
        dead_before = np.cumsum(~alive).astype(np.uint64)
        self._postings = (self._postings - dead_before[rows])[alive[rows]]
        self.terms = [terms for terms, kept in zip(self.terms, alive, strict=True) if kept]
        self.columns = {name: column[alive] for name, column in self.columns.items()}
