"""Cutting a message into clauses that each say one thing, so that one can change without the others."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.language.patterns import AFTER_A_TITLE, fold_each, han, pattern, words
from engine.learning.people import CHINESE_TIE
from engine.learning.verbs import ADVERB, FINITE, PAST, PLAIN_VERB
from engine.learning.wording import spelled_out
from engine.text import has_han


@dataclass(frozen=True, slots=True)
class Clause:
    text: str  # With its subject, and without words such as "oh, by the way".
    lead: str  # Those words, folded.
    question: bool


_SENTENCE = pattern(rf"(?:[^.!?。\n;]|{AFTER_A_TITLE}\.|\.(?=[a-z0-9]))+[.!?。;]*")
_ASKING = words("what what's where when who why how which any") + "|(?:can|could|do|does|did|is|are|should|would|will) "
_NEW_SUBJECT = rf"(?:i|we|he|she|they|it|that's|that is|which)\b|(?:my|our|her|his) (?:[\w'-]+ ){{1,3}}{FINITE}"
_JOINT = pattern(
    r"(?:,? (?:and|but|so|though|although|because)|,| [-–—]+) "
    rf"(?=(?:(?:now|also|then) )?(?:{_NEW_SUBJECT}|you\b|please\b|don't\b))",
    r" [-–—]+ |—",
    rf",(?: and| but| so)? (?=(?:{_ASKING}).*\?)",
    rf"(?P<same>,? (?:and|but)|,) (?=(?:{ADVERB} )?(?:{PLAIN_VERB}|am|{PAST}) (?!it\b|them\b|and\b|too\b|is\b)\w)",
    rf"(?:,(?![ \d])|(?<=\h),? )(?:但是?|但系|不过|而且|另外|还有|仲有|所以)?(?=[我你他她佢它]|{CHINESE_TIE}|[^,]*\?)",
    r"(?P<dropped>,)(?=(?:但是?|但系|不过)?(?:现在|而家|目前|平时|[也还仲])?"
    + han(
        r"住 今年\w+岁 \d+岁 [是系]一?[名个位] [在喺].{1,12}(?:工作|上班|返工|[做当教读]) 很?喜欢 好?钟意 对.{1,6}"
        r"(?:过敏|敏感) 养"
    )
    + ")",
)
_LEAD = pattern(
    r"^(?:(?:"
    + words(
        """oh ah um uh hmm+ well so and but also anyway ok okay yes yeah yep no(?=,) nope hi hey hello thanks
        thank_you lol haha+ wow ugh (?:wh)?oops sorry actually honestly btw by_the_way fyi guess_what
        (?:good|big|bad|sad)_news just_so_you_know for_the_record you_know correction update wait
        i_mean(?:t)?(?:_to_say)? my_(?:mistake|bad) typo now these_days nowadays like_i_said as_i_said as_you_know
        fun_fact plus unfortunately sadly luckily finally in_real_life that(?=_[im]) (?:like|as)_i_told_you
        did_i_(?:tell_you|mention)(?:_that)? good_(?:morning|evening|afternoon) please(?=_note) note then"""
    )
    + "|"
    + han(
        """你好 哈哈+ 嗯+ 哦 啊 唉 哎呀? 对了 系[呀啊喎] 是的 其实 另外 还有 仲有 不过 但是 但系 顺便说一?[下句]
        话说 话时话 告诉你 话你知 我[说讲]过(?=,) 不好意思 唔好意思 对不起 对唔住 抱歉 不对 唔系(?=,)
        我?(?:刚才|头先)?[说讲打记写搞]错[了咗]?啦? 更正一?下? 早晨 早上好"""
    )
    + r")[\s,:!\-–—]*)+"
)
_QUESTION = pattern(
    r"\?",
    r"^(?:what|where|who|why|how|which)(?:'s)?\b(?! (?:i|a) )",
    r"^(?:when )?(?:am|do|does|did|is|are|was|can|could|should|would|will|have) (?:i|you|my|we|it|there|he|she)\b",
    r"[吗咩未]$",
    r"(?:什么|甚么|乜嘢?|哪[里儿个]?|边[度个]|怎么|点样|点解|几时|几多|多少|谁)(?!.*[都也])",
    r"(\h)[不唔没]\1|有冇",
)
_TOLD_AS_QUESTION = pattern(r"did i (?:tell you|mention)")
_USERS = pattern("i ", rf"我(?![们哋]|[的嘅]?{CHINESE_TIE})")
# In "I like to swim and play tennis", and after "don't", the second verb hangs on the first.
_HANGING = pattern(rf"\bto {PLAIN_VERB}", r"n't ", words("never not will would can"), r"^i \w+$")
_OPENING = pattern(
    r"^" + words("if when whenever unless last next this on in every yesterday today tomorrow as"),
    r"^(?:如果|要是|假如|万一|若果)",
    r"^(?:when .*, )?(?:my (?:\w+ )?)?[\w-]+$",
)


def clauses(text: str) -> Iterator[Clause]:
    text = spelled_out(text)
    for sentence in _SENTENCE.finditer(fold_each(text)):
        yield from _split(text[slice(*sentence.span())].strip())


def _split(sentence: str) -> Iterator[Clause]:
    folded = fold_each(sentence)
    lead = _lead(folded)
    start, subject = len(lead), ""
    for joint in _JOINT.finditer(folded, start):
        first = subject + sentence[start : joint.start()]
        same_subject = joint["same"] or joint["dropped"]
        if not first.strip() or (same_subject and not _is_users(first)) or _is_opening(fold_each(first), joint[0]):
            continue
        yield _clause(first, lead)
        start, subject = joint.end(), ("我" if has_han(first) else "I ") if same_subject else ""
    yield _clause(subject + sentence[start:], lead)


def _lead(folded: str) -> str:
    found = _LEAD.match(folded)
    return found[0] if found else ""


def _clause(text: str, sentence_lead: str) -> Clause:
    own_lead = _lead(fold_each(text))
    text, lead = text[len(own_lead) :].strip(), sentence_lead + own_lead
    question = _QUESTION.search(fold_each(text).rstrip(".!。")) is not None and not _TOLD_AS_QUESTION.search(lead)
    return Clause(text.strip(" .!?;,。！？；，"), lead, question)


def _is_users(clause: str) -> bool:
    return _USERS.match(fold_each(clause)) is not None and not _HANGING.search(fold_each(clause))


def _is_opening(first: str, joint: str) -> bool:
    """Such as "Last year," or "If I won,", or the first half of "My wife and I"."""
    return _OPENING.search(first) is not None and (
        joint.strip() in (",", "") or len(first.rpartition(",")[2].split()) <= 3
    )
