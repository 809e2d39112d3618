"""Import and export at scale, in process, on a throw-away database: python -m benchmarks.transfer DATA_FOLDER

The messages are LoCoMo's, in ChatGPT's format. Embedding is timed apart, on a few thousand of them.
It takes about four minutes and 2 GB of disk.
"""

import argparse
import json
import tempfile
import threading
import time
from contextlib import contextmanager
from datetime import date
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import psutil

from benchmarks.in_process import site
from benchmarks.recall_data import read_stores

IN_A_CONVERSATION = 50
EMBEDDED = 2000
# Real exports hold about ten times as much JSON as speech.
TOOL_OUTPUT = "A search result 😀 " * 120


def write_chatgpt(file, texts, *, messages=10**9, most_bytes=10**12, padding=""):
    texts, before = cycle(texts), b"["
    for number in range(messages // IN_A_CONVERSATION):
        mapping = {
            str(turn): {"parent": str(turn - 1), "message": _message(text, 3600 * number + turn, turn, padding)}
            for turn, text in enumerate(islice(texts, IN_A_CONVERSATION))
        }
        file.write(before + json.dumps({"id": f"c{number}", "title": "A chat", "mapping": mapping}).encode())
        before = b","
        if file.tell() >= most_bytes:
            break
    file.write(b"]")


def _message(text, second, turn, padding):
    return {
        "author": {"role": "assistant" if turn % 2 else "user"},
        "create_time": 1.6e9 + second,
        "content": {"content_type": "text", "parts": [text]},
        "metadata": {"search_result": padding},
    }


def new_user(name):
    from accounts.actions import create_account

    return create_account(name, birth_date=date(1980, 1, 1), consents=["processing", "memory"])


def timed(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def read_and_store(user, file):
    """The seconds to read the file, and those of each batch, which is as long as the user's lock is held."""
    from companion.transfer.handlers import advance
    from companion.transfer.uploads import start_import

    upload = start_import(user, file)
    reading, batches = timed(advance, upload), []
    while upload.batches.exists():
        upload.refresh_from_db()
        batches.append(timed(advance, upload))
    return reading, batches


def measure_growth(texts, count):
    from companion.transfer.exporting import write_export

    user = new_user(f"user{count}")
    with tempfile.TemporaryFile() as file, tempfile.TemporaryFile() as export:
        write_chatgpt(file, texts, messages=count)
        cpu = time.process_time()
        reading, batches = read_and_store(user, file)
        cpu = time.process_time() - cpu
        assert user.message_set.count() == count
        reading_again, batches_again = read_and_store(user, file)
        exporting = timed(write_export, user, export, actor=user)
    print(
        f"{count:,} messages: read {reading:.1f} s, stored {sum(batches):.1f} s, "
        f"{(reading + sum(batches)) / count * 1e6:.0f} µs each ({cpu / count * 1e6:.0f} of this process's CPU); "
        f"a batch {np.median(batches) * 1e3:.0f} ms, longest {max(batches) * 1e3:.0f} ms; "
        f"again {reading_again + sum(batches_again):.1f} s; exported {exporting:.1f} s"
    )


def measure_embedding(texts):
    from memory.recall import index_some
    from memory.recall.embedding import embedder

    user, texts = new_user("embedded"), texts[:EMBEDDED]
    embedder().embed_passages(["Warm up"])
    with clocked("The embedder alone"):
        for start in range(0, EMBEDDED, 200):
            embedder().embed_passages(texts[start : start + 200])
    with tempfile.TemporaryFile() as file, clocked("Reading and storing"):
        write_chatgpt(file, texts, messages=EMBEDDED)
        read_and_store(user, file)
    with clocked("Indexing"):
        while not index_some(user.pk):
            pass


@contextmanager
def clocked(name):
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    wall, cpu = (1e3 * seconds / EMBEDDED for seconds in (time.perf_counter() - wall, time.process_time() - cpu))
    print(f"{name}: {wall:.2f} ms a message ({cpu:.2f} of this process's CPU)")


@contextmanager
def extra_memory():
    process, done = psutil.Process(), threading.Event()
    before, extra = process.memory_info().rss, [0]

    def watch():
        while not done.wait(0.01):
            extra[0] = max(extra[0], process.memory_info().rss - before)

    threading.Thread(target=watch, daemon=True).start()
    yield extra
    done.set()


def measure_memory(texts):
    from companion.transfer.handlers import advance
    from companion.transfer.uploads import start_import

    user = new_user("large")
    with tempfile.TemporaryFile() as file:
        write_chatgpt(file, texts, most_bytes=500 * 10**6, padding=TOOL_OUTPUT)
        with extra_memory() as extra:
            upload = start_import(user, file)
            seconds = timed(advance, upload)
    upload.refresh_from_db()
    print(f"{upload.size / 1e6:.0f} MB, {upload.total:,} messages: read in {seconds:.0f} s and {extra[0] / 1e6:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["memory", "growth", "embedding"])
    options = parser.parse_args()
    texts = [message["text"] for store in read_stores(options.data, "locomo") for message in store["messages"]]
    with site(durable=False):
        measure(texts, options.only)


def measure(texts, only):
    # First, while the process has freed no memory that it could use again.
    if only in (None, "memory"):
        measure_memory(texts)
    if only in (None, "growth"):
        for count in (10_000, 100_000):
            measure_growth(texts, count)
    if only in (None, "embedding"):
        measure_embedding(texts)


if __name__ == "__main__":
    main()
