"""A prompt cannot bind a model, so a reply is checked as it streams and ends before a sentence that breaks a rule."""

import re

from engine.honesty import breaks_care

_SENTENCE_END = re.compile(r"[.!?。！？\n]+")
# A phrase that breaks a rule is shorter, so only this much of an unfinished sentence is read again.
_LONGEST_PHRASE = 150


class Guard:
    """Only a whole sentence is judged: "Please don't go" may yet become "Please don't go near the edge"."""

    def __init__(self, *, minor: bool) -> None:
        self._minor = minor
        self.broken: str | None = None
        self._seen = ""
        # Where the last sound sentence ends, and where what has been shown does.
        self._cleared = self._shown = 0
        # The rest of this sentence waits until it is whole.
        self._held = False

    def passed(self, text: str, *, final: bool = False) -> str:
        """How much of the reply so far may be shown. A minor sees a sentence only when it is whole."""
        if not text.startswith(self._seen):  # It was taken back.
            self._seen, self._cleared, self._shown, self._held = "", 0, 0, False
        new_from, self._seen = len(self._seen), text
        ends = [end.end() for end in _SENTENCE_END.finditer(text, new_from)]
        for end in [*ends, len(text)] if final else ends:
            self.broken = self.broken or breaks_care(text[self._cleared : end], minor=self._minor)
            if not self.broken:
                self._cleared, self._shown, self._held = end, end, False
        if self.broken:
            return text[: self._cleared]
        unfinished = text[max(self._cleared, new_from - _LONGEST_PHRASE) :]
        self._held = self._held or self._minor or breaks_care(unfinished, minor=False) is not None
        if not self._held:
            self._shown = len(text)
        return text[: self._shown]
