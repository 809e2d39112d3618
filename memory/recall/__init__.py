from memory.recall.changes import note_added, note_changed
from memory.recall.indexing import index_some, owe_stale_embeddings
from memory.recall.searching import Hit, embed_ahead, messages_with_terms, recall_for_prompt, search, similar_memories

__all__ = [
    "Hit",
    "embed_ahead",
    "index_some",
    "messages_with_terms",
    "note_added",
    "note_changed",
    "owe_stale_embeddings",
    "recall_for_prompt",
    "search",
    "similar_memories",
]
