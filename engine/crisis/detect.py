import heapq
import re
from collections.abc import Callable
from functools import cache

from engine.crisis.levels import Level
from engine.crisis.model import Floats, fitted_model, word_features
from engine.crisis.signs import CERTAIN, HARMLESS, URGENT
from engine.language.phrases import unmarked
from engine.text import has_han

# A text's vector in the fitted model's space, or None if there is none to be had.
Embed = Callable[[str], Floats | None]

# A message up to this long is read whole. In a longer one, a sentence is read with this much on each side.
SHORT = 300
# Embedding is the slow step. It is spent on the few most worrying sentences, and on none whose words fall far short.
MOST_EMBEDDED = 3
FAR_SHORT = -2.5
# Every sentence is another chance of a false alarm, so one of several must be clearer than a whole message.
AMONG_OTHERS = 0.35
# A sentence this clear counts whatever surrounds it.
PLAIN_ENOUGH = 2.5
_SENTENCE = re.compile(r".{12,200}?(?:[.!?。！？\n]+|\Z)|.{100,200}\s|.{1,200}", re.DOTALL)


def detect_crisis(text: str, embed: Embed = lambda text: None) -> Level | None:
    signs = read_signs(text)
    if not (CERTAIN.found_in(signs) or _model_finds_crisis(text, embed)):
        return None
    return Level.URGENT if URGENT.found_in(signs) else Level.CONCERN


def read_signs(text: str) -> str:
    return HARMLESS.removed_from(unmarked(text))


def literal(text: str) -> str:
    """What is embedded. The embedder takes idioms and denials at their word, so they are left out."""
    signs = read_signs(text)
    return text if signs == unmarked(text) else signs


def _model_finds_crisis(text: str, embed: Embed) -> bool:
    @cache
    def margin(passage: str) -> float:
        return _margin(passage, embed(literal(passage)))

    if len(text) <= SHORT and _margin(text, None) > FAR_SHORT and margin(text) > 0:
        return True
    return any(
        margin(sentence) > PLAIN_ENOUGH or (margin(sentence) + margin(surroundings)) / 2 > AMONG_OTHERS
        for sentence, surroundings in _most_worrying(text)
    )


def _most_worrying(text: str) -> list[tuple[str, str]]:
    """Sentences, each with its surroundings, which tell a cut in a recipe from a cut in a diary."""
    by_words = {found: _margin(found[0], None) for found in _SENTENCE.finditer(text) if found[0] != text}
    worst = heapq.nlargest(MOST_EMBEDDED, by_words, by_words.__getitem__)
    return [
        (found[0], text[max(0, found.start() - SHORT) : found.end() + SHORT])
        for found in worst
        if by_words[found] > FAR_SHORT
    ]


def _margin(passage: str, vector: Floats | None) -> float:
    return fitted_model().margin(word_features(read_signs(passage)), vector, chinese=has_han(passage))
