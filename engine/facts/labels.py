"""A few words that say what a value is, and tell it from others of its kind.

The label of a number or a phone ends with its name ("boiler, claim number"), so that `label: value` in a prompt is
redacted as the message was.
"""

import re

from engine.details.spelling import COVER, SMALL_WORDS, blank, whole
from engine.facts.found import Mention, Speaker
from engine.facts.passage import Passage
from engine.facts.values import MONEY_NOUN
from engine.text import HAN, has_han

_FILLER = re.compile(
    rf"(?:{SMALL_WORDS}|its|these|those|me|us|him|them|be|been|am|have|has|had|do|does|did|will|would|shall|should|can|"
    "could|about|as|so|also|then|just|now|still|again|really|please|ok|okay|yes|no|not|oh|oops|hi|hello|hey|well|thanks|"
    "sorry|actually|there|here|which|who|what|when|got|get|gave|gives?|given|opened|said|says|told|sent|think|new|news|"
    "numbers?|before|after|until|around|only|another|if|very|out|back|all|some|any|one|going|want|need|remember|note|"
    "meant?|correction|typo|btw|anyway|day)(?:'(?:s|ve|ll|d|m|re))?",
    re.I,
)
_FILLER_ZH = re.compile(
    r"[不唔]好意思|对[不唔][起住]|唔该|你好|请问|麻烦|[仲还]有|另外|其实|应该|已经|然后|但是|不过|记住|记一下|[之以]前|先啱|才对|"
    r"[写打讲说记搞睇看抄弄]错[咗了]?|[我你佢他她][哋们]?|[畀俾给][咗了]?个?|[这那呢嗰][个张单件]|就?[是系]|[的嘅啊呀啦喇吧呢喎哦喺]|"
    rf"(?<![现实存])在|(?<![{HAN}])[个就都又]"
)
# What follows a finished verb is detail: 盞燈壞咗 says enough without 成個禮拜.
_FINISHED = re.compile(r".{3,}?[咗了]")
_WORD = re.compile(r"(?<![\dA-Za-z])[A-Za-zÀ-ɏ][A-Za-zÀ-ɏ'-]{1,24}(?![\dA-Za-z])")
_PIECE_ZH = re.compile(rf"[{HAN}A-Za-z\d]+")
_PHONE_WORDS = re.compile(
    whole("(?:tele|cell)?phone|tel|mobile|cell|landline|call|ring|reach|text|contact|dial|changed")
    + "|(?:电话|手机|手提|座机|号码|冧巴|热线|传真|联[系络]|致电|打[给畀俾]?|可以|新|[改换转][成做为咗了])+号?|换号了?",
    re.I,
)
_MONEY_NAME = re.compile(rf"(?:(?P<kind>{_WORD.pattern}) )?(?P<name>{MONEY_NOUN})", re.I)
_PURPOSE = re.compile(r" for ")
_HANDED_OVER = re.compile(whole("gave|given|got|sent") + "|[畀俾给开]")
_MOST_WORDS = 4
_MOST_CHARACTERS = 12


def label_for(mention: Mention, passage: Passage, bare: str, speaker: Speaker) -> str:
    """`bare` has every value and name covered, so that no label repeats a value that is later corrected."""
    around = _Surroundings(passage, bare, mention)
    match mention.kind:
        case "number":
            name = passage.text[slice(*mention.name)] if mention.name else around.word("reference", "编号", "編號")
            return around.join(around.matter(), name)
        case "phone":
            return around.join(around.owner(), around.word("phone", "电话", "電話"))
        case "amount":
            return around.money_name() or around.subject() or around.word("amount", "金额", "金額")
        case "date":
            return around.subject() or around.word("date", "日期", "日期")
        case "promise" if speaker == "assistant":
            return around.word("assistant's promise", "助手的承诺", "助手的承諾")
        case "promise":
            return around.word("promise", "承诺", "承諾")


class _Surroundings:
    def __init__(self, passage: Passage, bare: str, mention: Mention) -> None:
        self._passage = passage
        self._bare = bare
        self._start = mention.start
        self._clause = passage.clause(mention.start)
        self._sentence = passage.sentence(mention.start)
        self._chinese = has_han(passage.respelt[slice(*self._sentence)])

    def word(self, english: str, simplified: str, traditional: str) -> str:
        if not self._chinese:
            return english
        return traditional if self._passage.traditional else simplified

    def join(self, subject: str, name: str) -> str:
        if not subject:
            return name
        return f"{subject} {name}" if self._chinese or subject.endswith("'s") else f"{subject}, {name}"

    def subject(self) -> str:
        return self._gist(*self._clause) or self._lead_up()

    def matter(self) -> str:
        """In "the lift is stuck, the office gave me case number 12" the trouble says more than the giver."""
        if _HANDED_OVER.search(self._bare, *self._clause):
            return self._lead_up() or self._gist(*self._clause)
        return self.subject() or self._gist(self._clause[1], self._sentence[1])

    def owner(self) -> str:
        start = self._clause[0]
        return self._gist(start, self._start, _PHONE_WORDS) or self._gist(self._sentence[0], start, _PHONE_WORDS)

    def money_name(self) -> str:
        match = None if self._chinese else _MONEY_NAME.search(self._bare, *self._clause)
        if not match:
            return ""
        purpose = _PURPOSE.search(self._bare, match.end(), self._clause[1])
        about = (
            self._gist(purpose.end(), self._clause[1]) if purpose else self._gist(match.start(), match.start("name"))
        )
        return f"{about} {match['name'].lower()}".strip()

    def _lead_up(self) -> str:
        """The earlier clauses of the sentence, or else the sentence before, unless they have values of their own."""
        start = self._sentence[0]
        if start == self._clause[0]:
            start = self._passage.sentence(max(0, start - 2))[0]
        first_clause = self._passage.clause(start + 1)
        other_value = COVER in self._bare[slice(*first_clause)] and first_clause[1] < self._sentence[0]
        return "" if other_value else self._gist(start, self._clause[0])

    def _gist(self, start: int, end: int, without: re.Pattern[str] | None = None) -> str:
        text = blank(self._bare[start:end], without) if without else self._bare[start:end]
        if not self._chinese:
            return " ".join([word for word in _WORD.findall(text) if not _FILLER.fullmatch(word)][:_MOST_WORDS])
        pieces = _PIECE_ZH.finditer(blank(text, _FILLER_ZH))
        gist = "".join(self._passage.text[start + piece.start() : start + piece.end()] for piece in pieces)
        if len(gist) > _MOST_CHARACTERS:
            gist = (finished[0] if (finished := _FINISHED.match(gist)) else gist)[:_MOST_CHARACTERS]
        return gist if len(gist) > 1 else ""
