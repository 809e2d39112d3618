import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from memory.recall.embedding import embed_query, embedder


def test_threads_that_want_one_vector_together_embed_it_once(monkeypatch):
    embedded, together, embed = [], threading.Barrier(4), embedder().embed_queries
    monkeypatch.setattr(embedder(), "embed_queries", lambda texts: embedded.append(texts) or embed(texts))

    def ask(_):
        together.wait()
        return embed_query("Four of us asked about the ferry at once.")

    with ThreadPoolExecutor(4) as pool:
        vectors = list(pool.map(ask, range(4)))

    assert sum("ferry" in texts[0] for texts in embedded) == 1
    assert all(vector is vectors[0] for vector in vectors)


def test_a_failed_embedding_is_tried_again(monkeypatch):
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):
        broken.setattr(embedder(), "embed_queries", lambda texts: 1 / 0)
        embed_query("The embedder fails on this once.")

    assert embed_query("The embedder fails on this once.").any()
