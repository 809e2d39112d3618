import threading

import Stemmer


class _PerThread(threading.local):
    """A stemmer is not safe to share between threads."""

    def __init__(self) -> None:
        self.stemmer = Stemmer.Stemmer("english")


_local = _PerThread()


def stem(word: str) -> str:
    return str(_local.stemmer.stemWord(word))
