"""What a sentence says, less its grammar: the means by which two wordings are compared."""

import re

from engine.language.dates import FULL_MONTH, MONTH_NUMBERS
from engine.language.numbers import HAN_NUMBER, SPELLED, number
from engine.language.patterns import fold_each, han, pattern, words
from engine.language.stems import stem
from engine.learning.people import CHINESE_TIE, TIES
from engine.learning.verbs import COMMON, PAST_OF
from engine.text import HAN

_FILLER = """a an the i me my mine myself we us our ours you your he him his she her hers it its they them their
theirs themselves user this that these those there here am is are was were be been being have has had having do does
did doing done will would shall can cannot could to of in on at by for with from as into about up out over off back
and or but so because since than then too also both very really quite just still now currently nowadays actually
absolutely totally truly simply definitely honestly genuinely completely pretty much lot lots bit little big huge
such some any all ever always well called named name names own owns got get gets thing things something anything one
who which what when where not no never nor anymore longer again indeed yes yeah oh ok okay please sorry remember
said mentioned told know way most best more user's profession s t m ve ll d re don doesn didn isn aren wasn weren
haven hasn won't dont im ive 我们 我哋 我 你 用户 自己 他们 她们 佢哋 他 她 它 佢 的 嘅 了 咗 过 着 紧 是 系 在 喺
有 对 和 跟 同 与 也 都 还 仲 又 就 很 好 非常 特别 真的 真系 真 超级 超 挺 蛮 太 最 十分 比较 一直 现在 而家 依家
宜家 目前 已经 其实 确实 实在 名字 名叫 叫做 叫 个名 一个 一只 一名 一位 一条 一辆 个 只 位 条 啲 这 那 呢 嗰 啊 呀
啦 吧 喎 哦 嘛 㗎 架 嚟 咯 啰 不再 不 没有 没 唔 冇 未 养 到 去 会 要 将 于"""
# The usual word, then others for the same. To hate is to like, denied: see `is_negative`.
_SAME = """
like love enjoy adore fan fond keen favourite favorite passion passionate hobby
like hate dislike detest loathe
like 喜欢 喜爱 钟意 中意 最爱 热爱 爱好 爱 讨厌 憎
allergy allergic allergies 过敏 敏感
fear afraid scared terrified frightened phobia 害怕 怕 惊
live reside home based 居住 住
work job employed career occupation 工作 上班 返工 任职 职业
move relocate 搬家 搬屋 搬
film movie
football soccer
flat apartment
bike bicycle cycle cyclist
play player
run runner jog
teach teacher 老师 教师
doctor gp physician
diabetes diabetic
asthma asthmatic
vegetarian veggie
colour color
learn study
morning breakfast
daily everyday 每天 每日 天天 日日
eat 吃 食
drink 喝 饮
watch 看 睇
"""
_PHRASES = [
    (pattern(r"\bcan(?:'t|not) (?:stand|bear)\b"), "dislike"),
    (pattern(r"\bcan(?:'t|not) get enough of\b", r"\b(?:crazy|mad) about\b", r"\bobsessed with\b"), "like"),
    (pattern(r"\b(?:every|each) (?:single )?day\b"), "daily"),
    (
        pattern(
            r"\bwork(?:s|ing)? as\b",
            r"\bjob is\b",
            r"\bcomes?(?= from)",
            r"\bfor a living\b",
            r"\bby trade\b",
            r"\b(?:these days|any more)\b",
        ),
        ",",
    ),
    (pattern(r"\bin the (?:whole )?world\b", r"\bof all time\b", r"\byears? old\b", r"\b(?:like|as) i said\b"), ","),
    (pattern(r"\bwon't\b", r"\bpet (?=dog|cat|rabbit|parrot)", r"\bused to\b", r"\bgoing to\b"), ","),
    (pattern(r"(?<=vitamin )a\b", r"(?<=hepatitis )a\b"), "aa"),
    (pattern(r"(?<=vitamin )d\b"), "dd"),
    (pattern(r"(?<=\d) ?a\.?m\b"), " morning"),
]
_MONTH = pattern(rf"(?:(?<=\d )|(?<=\d[a-z]{{2}} )|(?<=\bin )|(?<=\bof )|\b(?=[a-z]+ \d))({FULL_MONTH})\b")
_FILLERS = frozenset(fold_each(_FILLER).split())


def _stem(word: str) -> str:
    return stem(PAST_OF.get(word, word))


_USUAL = {_stem(word): line.split()[0] for line in fold_each(_SAME).splitlines() for word in line.split()}
_STANDS_ALONE = frozenset(map(_stem, COMMON)) | {"allergy", "fear", "daily", "music", "food", "game", "sport", "film"}
_USUAL |= {_stem(name): tie for name, tie in TIES.items()}
_HAN_WORDS = sorted((word for word in {*_FILLERS, *_USUAL} - {*TIES} if not word.isascii()), key=lambda w: (-len(w), w))
_COUNTED = rf"(?!一[个只名位条辆直]){HAN_NUMBER}(?=[个只岁年月日号点次粒片天周条辆位])"
_TOKEN = re.compile(
    rf"(?P<number>\d+(?:[.,:]\d+)*)(?:st|nd|rd|th)?|(?P<counted>{_COUNTED})|{CHINESE_TIE}|{han(' '.join(_HAN_WORDS))}"
    rf"|[{HAN}]|[a-z]+-in-law|[^\W\d_{HAN}]+|(?P<stop>[,.;:!?。、()])"
)

_NEGATION = pattern(
    r"n't\b(?! (?:wait|get enough|live without|believe))",
    words(r"not(?!_only) no never cannot dont doesnt cant neither nor hates? dislikes? detests? loathes?"),
    r"不(?![过错少久但仅管如得已])|没(?![想事])|唔(?![错该少止])|冇(?!错)|讨厌|憎|从未",
)
_CAPITALISED = re.compile(r"(?<![.!?] )(?<!^)(?<![^\W\u3400-\u9fff])[A-ZÀ-Þ][a-zà-ÿ]+")
_NAMED = pattern(r"\b(?:called|named|name is|name's) (\w+)", r"(?:叫做?|名字是|个名系)(?![我你他她佢])(\h{1,4})")


def phrases(text: str) -> list[tuple[str, ...]]:
    """The terms in order, in runs that belong together: "Loves apple pie" gives (like) and (appl, pie)."""
    text = _MONTH.sub(lambda month: f" {MONTH_NUMBERS[month[1]]} ", fold_each(text))
    for phrase, plainer in _PHRASES:
        text = phrase.sub(plainer, text)
    runs: list[list[str]] = [[]]
    for token in _TOKEN.finditer(text):
        term = _term(token)
        if term in _STANDS_ALONE or is_number(term):
            runs += [[term], []]
        elif term:
            runs[-1].append(term)
        else:
            runs.append([])
    return [tuple(run) for run in runs if run]


def _term(token: re.Match[str]) -> str:
    word = token[0]
    if token["number"]:
        return token["number"].replace(",", "").removesuffix(":00").lstrip("0") or "0"
    if token["stop"] or word in _FILLERS:
        return ""
    if token["counted"] or word in SPELLED:
        return str(number(word))
    root = _stem(word)
    return _USUAL.get(root, root)


def terms(text: str) -> frozenset[str]:
    return frozenset(term for phrase in phrases(text) for term in phrase)


def is_number(term: str) -> bool:
    return term[:1].isdigit()


def names(text: str) -> frozenset[str]:
    """The terms that are written or introduced as names."""
    introduced = [found[1] or found[2] for found in _NAMED.finditer(fold_each(text))]
    return terms(" ".join(_CAPITALISED.findall(text) + introduced))


def is_negative(text: str) -> bool:
    """Hating counts as not liking, and two negatives cancel."""
    return len(_NEGATION.findall(fold_each(text))) % 2 == 1
