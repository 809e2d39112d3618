"""One ranking over a user's memories and transcript."""

import threading
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from typing import TypedDict, Unpack
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
from django.utils import timezone

from accounts.models import User
from engine.recall.need import CONSIDERED, LABEL_TOKENS, NOTHING, called_for, need_of
from engine.recall.query import read_query, texts_to_embed
from engine.recall.ranking import Ranked, rank
from engine.recall.scope import Scope
from engine.recall.terms import hashed, keywords, standard_form
from engine.tokens import estimate_tokens
from memory.recall.cache import current_index
from memory.recall.embedding import embed_query, embedder, unrelated_cosine
from memory.recall.rows import as_keys, load_texts

# A longer text is quoted by the piece that matched.
WHOLE_TOKENS = 160

_ahead = ThreadPoolExecutor(1, thread_name_prefix="embed-ahead")
_ahead_is_free = threading.Lock()


@dataclass(frozen=True, slots=True)
class Hit:
    kind: str
    id: int
    text: str
    excerpt: str
    time: datetime
    role: str | None
    score: float
    # From 0 to 1, and comparable between queries.
    relevance: float
    # A superseded memory, or a message whose memory was superseded or edited.
    past: bool


class Within(TypedDict, total=False):
    between: tuple[datetime | None, datetime | None] | None
    # The conversation that asks. A temporary one is found only by itself.
    conversation_id: UUID | None
    only_conversation: bool
    kinds: Collection[str]
    exclude_messages: Iterable[int]
    exclude_memories: Iterable[int]


def search(
    user: User, query: str, *, limit: int = 20, before: Sequence[str] = (), **within: Unpack[Within]
) -> list[Hit]:
    """The best hits first, however weak. `before` holds the turns that led to the query, oldest first."""
    return _hits(user, _rank(user, query, before, within, limit))


def embed_ahead(message: str) -> None:
    """Start on the vectors that recall will want. The embedder frees the GIL, so it works beside the database."""

    def embed() -> None:
        try:
            if need_of(message) is not NOTHING:
                for text in texts_to_embed(message):
                    embed_query(text)
        finally:
            _ahead_is_free.release()

    # Never queued: in a crowd there is no idle core to gain from.
    if _ahead_is_free.acquire(blocking=False):
        _ahead.submit(embed)


def recall_for_prompt(
    user: User, message: str, *, budget_tokens: int, before: Sequence[str] = (), **within: Unpack[Within]
) -> list[Hit]:
    """As much of the same ranking as this message calls for."""
    need = need_of(message)
    if need is NOTHING:
        return []
    need, ranking = called_for(need, _rank(user, message, before, within, CONSIDERED))
    kept, room = [], budget_tokens * need.share_of_budget
    for hit in _hits(user, ranking):
        if (cost := estimate_tokens(hit.excerpt) + LABEL_TOKENS) <= room:
            kept.append(hit)
            room -= cost
    return kept


def similar_memories(owner_id: int, text: str, limit: int) -> list[tuple[int, float]]:
    """The ids of the current memories nearest in meaning to a text like them, with their cosines."""
    with current_index(owner_id) as index:
        rows = np.flatnonzero(index["alive"] & (index["key"] < 0) & ~index["past"])
        embedded = index["embedded"][rows]
        keys, vectors = index["key"][rows][embedded].tolist(), index.vectors[rows[embedded]]
        waiting = set(index["key"][rows][~embedded].tolist())
    texts = {key: row.text for key, row in load_texts(owner_id, waiting).items()} if waiting else {}
    fresh = embedder().embed_passages([standard_form(each) for each in (text, *texts.values())])
    cosines = np.vecdot(np.concatenate([vectors, fresh[1:]]), fresh[0])
    keys += texts
    nearest: dict[int, float] = {}
    for row in np.argsort(-cosines):
        nearest.setdefault(-keys[row], float(cosines[row]))
    return list(nearest.items())[:limit]


def messages_with_terms(owner_id: int, *texts: str) -> dict[str, tuple[set[int], set[int]]]:
    """For each term of the texts, the ids of the user's messages that hold it, and of the assistant's."""
    wanted, found = list({term for text in texts for term in keywords(text)}), {}
    with current_index(owner_id) as index:
        for term, rows in zip(wanted, index.rows_with(hashed(wanted)), strict=True):
            rows = rows[index["alive"][rows] & (index["key"][rows] > 0)]
            keys, by_user = index["key"][rows], index["by_user"][rows]
            found[term] = set(keys[by_user].tolist()), set(keys[~by_user].tolist())
    return found


def _rank(user: User, text: str, before: Sequence[str], within: Within, limit: int) -> list[Ranked]:
    query = read_query(text, before, timezone.localtime(timezone=ZoneInfo(user.timezone)), embed_query)
    scope, unrelated = _scope(within), unrelated_cosine()
    with current_index(user.pk) as index:
        return rank(index, query, scope, limit, unrelated=unrelated)


def _scope(within: Within) -> Scope:
    since, until = within.get("between") or (None, None)
    kinds = within.get("kinds", ("memory", "message"))
    return Scope(
        conversation=conversation.bytes if (conversation := within.get("conversation_id")) else None,
        only_conversation=within.get("only_conversation", False),
        excluded=as_keys(within.get("exclude_messages", ()), within.get("exclude_memories", ())),
        messages="message" in kinds,
        memories="memory" in kinds,
        since=since.timestamp() if since else -np.inf,
        until=until.timestamp() if until else np.inf,
    )


def _hits(user: User, ranking: list[Ranked]) -> list[Hit]:
    """The words come from the database, never from a cache, so erased text cannot be returned."""
    texts = load_texts(user.pk, [ranked.key for ranked in ranking]) if ranking else {}
    hits = []
    for key, start, stop, score, relevance, past, _ in ranking:
        if key in texts:
            text, time, role = texts[key]
            whole = stop - start == len(text) or estimate_tokens(text) <= WHOLE_TOKENS
            excerpt = text if whole else text[start:stop].strip()
            kind = "message" if key > 0 else "memory"
            hits.append(Hit(kind, abs(key), text, excerpt, time, role, score, relevance, past))
    return hits
