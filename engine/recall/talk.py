"""Tell questions from statements, and small talk from both."""

import re

from engine.recall.terms import keywords

_SENTENCE = re.compile(r"(?:[^.!?。！？\n]|\.(?=\w)|(?<=\b[DMS][rst])\.|(?<=\bMrs)\.|(?<=\.[A-Z])\.)+[.!?。！？]*")
# In "I went hiking, how about you?" only the last clause asks.
_TAG = re.compile(r",(?=[^,]{0,30}(?:\byou|\bhuh|\bright|你|[对是好][吧吗])[^,]{0,30}\?$)")
# People often leave the question mark out.
_QUESTION = re.compile(
    r"(?:[?？]|[吗呢])\W{0,3}$"
    r"|^\W{0,3}(?:(?:what|where|who|how)'?s|(?:when|where|who|why) (?:is|are|was|were|do|does|did))\b"
    r"|^\W{0,3}(?:what|which|how)(?! an? | i )(?: \w+){0,3} (?:is|are|was|were|do|does|did|have|has|am)\b[^.!]*$"
    r"|^\W{0,3}(?:do|did|can) (?:i|you)\b"
    r"|(?<![没不])(?:什么|哪里|哪儿|哪个|多少|是谁|几点)(?![都也的])[^,。!]{0,6}$",
    re.I,
)
_PLEASANTRIES = frozenset(
    keywords(
        """
        hi hello hey hiya yo bye goodbye good morning afternoon evening night goodnight thanks thank thx ty cheers ok
        okay k kk yes yeah yep yup nope nah sure right alright fine great nice cool lovely awesome wonderful amazing
        wow oh ah aw um uh hm hmm hmmm mm lol lmao haha hahaha hehe please sorry welcome see later soon take care going
        doing up well really lot sounds got get know understand noted telling hear glad true exactly indeed
        interesting worries problem anyway still now today day new out thing things talk chat sleep bed off time long
        """
    )
)
_HAN_PLEASANTRIES = re.compile(
    r"[你您]好|[早晚午]安|早晨|早上好|[中下]午好|晚上好|谢谢|多谢|感谢|再见|拜拜|在吗|在不在|怎么样|怎样|最近|今天|"
    r"没事|没问题|没关系|不客气|对不起|不好意思|知道|明白|收到|原来如此|可以|不错|真棒|厉害|是的|[好对行嗨哇喔噢呵嘿嘻太真挺]"
)


def sentences(text: str) -> list[str]:
    return [part.strip() for match in _SENTENCE.findall(text) for part in _TAG.split(match) if part.strip()]


def is_question(sentence: str) -> bool:
    return _QUESTION.search(sentence) is not None


def substance(plain_text: str) -> list[str]:
    """The terms that are left without greetings, thanks and noises of assent."""
    return [term for term in keywords(_HAN_PLEASANTRIES.sub(" ", plain_text)) if term not in _PLEASANTRIES]


def is_small_talk(plain_text: str) -> bool:
    return len(plain_text) < 100 and not substance(plain_text)
