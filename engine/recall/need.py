"""How much of the ranking a message calls for, unasked."""

import re
from dataclasses import dataclass

from engine.recall.passages import SELF
from engine.recall.query import ASKING_FRAME, YOU, shortened
from engine.recall.ranking import Ranked
from engine.recall.talk import is_question, is_small_talk, sentences
from engine.recall.terms import standard_form
from engine.tokens import estimate_tokens


@dataclass(frozen=True, slots=True)
class Need:
    share_of_budget: float
    hits: int
    # The least relevance. A memory can matter with little likeness: a snack, and an allergy.
    of_message: float
    of_memory: float
    # If no hit is this relevant, the question is about the world, and is treated as a request.
    answered_at: float = 0


NOTHING = Need(0, 0, 1, 1)
STATEMENT = Need(0.2, 3, 0.65, 0.4)
REQUEST = Need(0.35, 6, 0.42, 0.2)
QUESTION = Need(1, 40, 0.2, 0.2, answered_at=0.55)
PERSONAL_QUESTION = Need(1, 40, 0.15, 0.15)

CONSIDERED = 50
# What a hit's date and speaker add to a prompt.
LABEL_TOKENS = 5
# Hits this far below the best score are too unlikely to pay for.
_SCORE_RANGE = 10
_STORY_TOKENS = 40
_ABOUT_THE_PAST = re.compile(
    r"\b(?:you (?:still )?(?:remember|recall)|remind me|did (?:i|we)|have (?:i|we) (?:ever|told|mentioned)"
    r"|what happened (?:last|on|in|with|to my)|did you (?:say|tell|promise|recommend|suggest)|know about me"
    r"|(?:i|we|you) (?:said|told|mentioned|talked about|discussed|promised|recommended|suggested))\b"
    r"|记得|[说讲提聊]过|告诉过|聊了|说了|提醒我",
    re.I,
)
_ORDER = re.compile(
    r"^\W{0,3}(?:please )?(?:tell|remind|list|name|show|describe|summari[sz]e|recap|find|look up)\b"
    r"|^\W{0,3}remember (?:when|that time)\b"
    r"|\bi (?:forg[eo]t|(?:can't|cannot|don't) (?:remember|recall))\b"
    r"|^请?(?:告诉我|说说|讲讲|列出|总结|提醒我|查一?下)|我(?:忘了|不记得|想不起)",
    re.I,
)
_ADVICE = re.compile(
    r"\b(?:you(?:'d| would)? (?:please )?(?:recommend|suggest)|should i|help me|how (?:can|do) i|what can i"
    r"|(?:any|some) (?:\w+ )?(?:ideas|tips|advice|recommendations|suggestions))\b"
    r"|^\W{0,3}(?:please )?(?:recommend|suggest|plan|give me|tell me a|write|make me|pick|choose)\b"
    r"|推荐|建议|介绍|帮我|怎么办|该(?:吃|买|去|送|做|怎)|有什么好|什么好呢?\W*$",
    re.I,
)


def need_of(message: str) -> Need:
    wording = standard_form(shortened(message))
    parts = sentences(wording)
    asked = [part for part in parts if is_question(part) or _ORDER.search(part)]
    if any(map(_ABOUT_THE_PAST.search, asked)):
        return PERSONAL_QUESTION
    if is_small_talk(wording):
        return NOTHING
    if any(map(_ADVICE.search, parts)):
        return REQUEST
    question = ASKING_FRAME.sub(" ", " ".join(part for part in asked if not is_small_talk(part)))
    story = " ".join(part for part in parts if part not in asked and not is_small_talk(part))
    if SELF.search(question):
        return PERSONAL_QUESTION if estimate_tokens(story) <= _STORY_TOKENS else REQUEST
    # A question after a story is mostly about the story, or is there to be polite.
    if story or not question:
        return STATEMENT
    return REQUEST if YOU.search(question) else QUESTION


def called_for(need: Need, ranking: list[Ranked]) -> tuple[Need, list[Ranked]]:
    """The need as the ranking bears it out, and the hits that are good enough for it."""
    ranking = [hit for hit in ranking if not hit.redundant]
    if all(hit.relevance < need.answered_at for hit in ranking):
        need = REQUEST
    good = [hit for hit in ranking if hit.relevance >= (need.of_memory if hit.key < 0 else need.of_message)]
    return need, [hit for hit in good if hit.score >= good[0].score - _SCORE_RANGE][: need.hits]
