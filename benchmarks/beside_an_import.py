"""Does an import slow a chat? python -m benchmarks.beside_an_import DATA_FOLDER

A user with hundreds of messages chats over HTTP, with a model that answers at once: alone, beside another user's
import, and beside their own.
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.instance import Account, running
from benchmarks.two_years import START, read_messages
from tests.scripted_model import ScriptedModel

HISTORY = 400
IMPORTED = 10_000
TURNS = 60
PAUSE_SECONDS = 0.2


def history(texts, count):
    return (
        {
            "conversation": f"{count} {number // 50}",
            "role": "assistant" if number % 2 else "user",
            "time": (START + timedelta(minutes=number)).isoformat(),
            "text": text,
        }
        for number, text in enumerate(islice(cycle(texts), count))
    )


def waits_for_the_model(account, model, texts):
    conversation, asked_at, waits = account.call("POST", "conversations/", {})["id"], [], []
    model.answer = lambda request: asked_at.append(time.perf_counter()) or "I see."
    for text in texts:
        time.sleep(PAUSE_SECONDS)
        start = time.perf_counter()
        account.call("POST", f"conversations/{conversation}/messages/", {"text": text})
        waits.append(1000 * (asked_at[-1] - start))
    return waits


def report(name, waits):
    median, p95, longest = np.percentile(waits, [50, 95, 100])
    print(f"| {name} | {median:.0f} | {p95:.0f} | {longest:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    texts = read_messages(parser.parse_args().data)
    said = texts[-TURNS:]
    print("| To the model call, ms | Median | p95 | Longest |")
    with ScriptedModel() as model, ThreadPoolExecutor(1) as background:
        names = {"LLM_MODEL": "chat", "LLM_UTILITY_MODEL": "utility", "LLM_CONTEXT_WINDOW": "128000"}
        with running(LLM_BASE_URL=model.url, **names) as instance:
            for name in ("Alone", "Beside another user's import", "Beside the user's own import"):
                account = Account(instance)
                account.import_messages(history(texts, HISTORY))
                instance.settle()
                if name == "Alone":
                    report(name, waits_for_the_model(account, model, said))
                    continue
                importer = account if "own" in name else Account(instance)
                importing = background.submit(importer.import_messages, history(texts, IMPORTED))
                report(name, waits_for_the_model(account, model, said))
                assert not importing.done(), "The import ended before the chat did."
                importing.result()


if __name__ == "__main__":
    main()
