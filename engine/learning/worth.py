"""Whether a clause could be worth a memory. Most chat is not, and never reaches a model."""

from enum import IntEnum

from engine.kinds import Kind
from engine.language.patterns import fold_each, han, pattern, words
from engine.learning.dates import RESOLVED
from engine.learning.lasting import is_appointment, is_lasting, is_own_health
from engine.learning.people import TIE
from engine.learning.rubric import assess
from engine.learning.terms import names, terms
from engine.learning.verbs import ADVERB, FINITE, PAST, PLAIN_VERB
from engine.text import has_han, squeeze


class Worth(IntEnum):
    NONE = 0
    VAGUE = 1  # Only a capable model can make anything of it.
    UNSURE = 2  # Concrete and whole in itself, but it may be a passing thing.
    CLEAR = 3  # A lasting fact, plainly put.


LONGEST_PLAIN = 160

_UNREAL = pattern(
    words(
        r"""if unless would(?!_(?:like|love)_to_(?:learn|visit)|_rather|_prefer) wouldn't could might wish maybe
        perhaps probably pretend\w* wonder\w* whether not_sure someday one_day(?!_a) dreamt dreamed should"""
    ),
    r"^(?:were|had) i\b",
    han("如果 要是 假如 万一 若果 的话 可能 也许 或者会 或许 说不定 话唔定 就好[了啦喇] 希望我[是系] 真希望 假装"),
)
_AT_THE_BOT = pattern(
    words(r"you(?!_know$) your yours yourself u"),
    "^"
    + words(
        "tell give show write make help explain let's let recommend suggest find list say talk try check look take"
    ),
    r"你|^(?:请|帮我|给我|讲个|说个|告诉我)",
)
_PASSING = pattern(
    rf"^i (?:{ADVERB} |don't |do not |can't |didn't |do )*"
    + words(
        r"""think guess suppose mean know see agree disagree understand hope bet feel felt believe appreciate forget
        forgot remember wonder reckon thought said asked meant apologi[sz]e promise swear care mind need have_to
        couldn't wait have_no_(?:idea|clue|time|words|doubt|choice)
        want_to_(?:know|ask|talk|chat|say|hear|sleep|go_to_bed) gotta must
        (?:have|had)_(?:an?|another|one)_(?:\w+_)?(?:question|idea|problem|feeling|thought|minute|favour|favor|headache|cold|day)"""
    ),
    rf"^i (?:am|was|will be) (?:{ADVERB} |so |very |not |a bit |a little |pretty |too |super ){{0,6}}"
    + words(
        """feeling going_to_(?:bed|sleep) off heading about_to (?:doing_)?(?:fine|good|great|well|ok|okay) tired
        bored sleepy hungry glad happy sad sorry sure back here home away thinking wondering asking looking_forward
        trying_to curious confused excited grateful thankful proud stressed exhausted busy ready done testing lucky
        over_the_moon"""
    ),
    r"^我?(?:今天|今日|现在|而家)?[也都]?"
    + han("觉得 知 明白 不知道 唔知 同意 想问 想知 猜 以为 忘 有个问题 有嘢想问 先?去?[睡瞓] 回来 返嚟 先?走"),
    r"(?:好|很|有点|有啲|太|真)(?:累|攰|困|眼瞓|饿|肚饿|无聊|闷|开心|高兴|烦|忙)[^,]{0,2}$|[累攰饿困烦]死",
)
# These say nothing in particular about anyone.
_CHATTER = terms(
    """like good great fine nice cool awesome amazing wonderful bad terrible awful fun funny interesting sure right
    true thanks idea day today tonight morning night evening time long hard easy go come say talk chat try make
    sense help sound look need want think feel lol haha hmm hi hello bye see later soon problem question keep take
    give happy sad tired weather mind head life heart mistake fault point pleasure goodness god gosh wow enough
    other else many few stuff ton motivate motivation inspire inspiration journey support goal dream grateful
    important progress positive difference special moment joy peace experience attitude effort challenge success
    reminder remind meaning purpose focus determined world people person everyone everything beauty beautiful
    incredible super wild crazy tough week start stay bring put find push happen growth strength energy creativity
    creative chance opportunity lucky blast stoked excited forward whatever connection freedom share improve better
    new big pic photo picture able gonna wanna 好 谢谢 多谢 早 晚安 早晨 再见 拜拜 哈 嗯 行 可以 事 天气 今天 今日
    意思 明白 错 得 样 嘢 想 说 讲 吃饭 食饭 完 刚 啱"""
)
# It leans on something said before, so alone it would mean nothing.
DANGLING = pattern(
    words(
        r"it it's its this these(?!_days) those that's them they he she him there here"
        r"(?=\W*$) another_one some$ that(?=\W*$)"
    ),
    r"^that\b|\b(?:from|of|with|about|in|on|for|like|love|read|seen|heard) that\b",
    r"[这那呢嗰][个些啲样种里度]",
)
_FIRST_PERSON = pattern(words("i my we our me"), "我")
_OWN_SUBJECT = pattern(
    rf"(?:when i [^,]+, )?(?:i (?!will|won't|am gonna)|we (?:{PAST}|have)|my |our )", rf"\w+(?: \w+)? {FINITE} me\b"
)
_SUBJECT_LEFT_OUT = pattern(
    rf"^(?:{ADVERB} )?(?:{PAST}|{PLAIN_VERB}|been|allergic|born) \w", r"^(?![这那呢嗰他她佢它]).*[了咗]\h"
)
_SOMEONE_ELSE = pattern(rf"^(?!(?:it|that|this|there|the|he|she|they|what)\b)\w+ {FINITE}")


def worth(clause: str, *, planned: bool) -> Worth:
    """`clause` has its dates resolved, and `planned` says that one is still to come."""
    folded, assessment = fold_each(clause), assess(clause)
    undated = squeeze(RESOLVED.sub("", folded)).strip(" ,")
    if assessment.kind is Kind.BOUNDARY:
        return Worth.VAGUE if DANGLING.search(undated) else Worth.CLEAR
    said = terms(undated)
    passing = _PASSING.search(undated) and not (assessment.safety or planned)
    if (
        _UNREAL.search(folded)
        or said <= _CHATTER
        or passing
        or (_AT_THE_BOT.search(undated) and "call me" not in undated)
    ):
        return Worth.NONE
    personal = bool(_FIRST_PERSON.search(folded) or TIE.match(undated))
    vital = assessment.kind is Kind.HEALTH and is_own_health(undated)
    if len(clause) <= LONGEST_PLAIN and (vital or not DANGLING.search(undated)):
        if vital or is_lasting(undated) or (planned and is_appointment(undated) and (personal or len(said) <= 5)):
            return Worth.CLEAR
        if _OWN_SUBJECT.match(undated) and not has_han(clause) and 2 * len(said - _CHATTER) > len(said):
            return Worth.UNSURE
    about_someone = _SOMEONE_ELSE.match(undated) and (names(clause) or assessment.importance > 2)
    return Worth.VAGUE if personal or about_someone or planned or _SUBJECT_LEFT_OUT.match(undated) else Worth.NONE
