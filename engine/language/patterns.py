"""Patterns that match either Chinese script and any case, at offsets that hold in the original text."""

import re

from engine.text import HAN, CharacterMap, fold

# Variants that the script conversion leaves apart.
_VARIANTS = {"锺": "钟", "著": "着", "妳": "你", "您": "你", "爲": "为"}
# The place of the full stop in "Dr." or "St.", which ends no sentence.
AFTER_A_TITLE = r"(?:(?<=\b(?:dr|mr|ms|mt|st))|(?<=\bmrs))"
_FOLDING = CharacterMap(lambda character: _VARIANTS.get(folded := fold(character), folded))


def fold_each(text: str) -> str:
    """Like `fold`, but of each character alone. Chinese commas and question marks become ASCII ones."""
    return text.lower() if text.isascii() else text.translate(_FOLDING)


def pattern(*alternatives: str) -> re.Pattern[str]:
    """Compile for use after `fold_each`. `\\b` is ASCII, so that it also falls between a Latin and a Han character."""
    source = re.sub(f"[{HAN}]", lambda han: fold_each(han[0]), "|".join(alternatives))
    return re.compile(source.replace(r"\h", f"[{HAN}]"), re.ASCII)


def words(listed: str) -> str:
    """A pattern for any of these whole English words. An underscore stands for a space."""
    return rf"\b(?:{'|'.join(listed.split()).replace('_', ' ')})\b"


def han(listed: str) -> str:
    """A pattern for any of these Chinese words."""
    return f"(?:{'|'.join(listed.split())})"


def trailing_start(run: re.Pattern[str], text: str) -> int:
    """Where the run that ends the text starts. A search that ends in `$` would read each run from all its places."""
    return next((found.start() for found in run.finditer(text) if found.end() == len(text)), len(text))
