"""Undertakings that somebody could be held to. Kind words ("I'll always be here") are not among them."""

import re
from collections.abc import Iterator

from engine.details import find_details
from engine.details.spelling import whole
from engine.facts.found import Mention, Speaker
from engine.facts.passage import Passage
from engine.language.dates import WEEKDAY

_WILL = r"(?:will|would|'ll|'d|won't|wouldn't|(?:is|are|was|were|'s|'re) going to)"
# 会 is "will", but also part of words for meeting, chance and a while.
_WILL_ZH = r"(?<![机开社体学一误约不唔聚宴])会(?![议儿计员])"
_PLEDGE = re.compile(
    whole(
        r"promis(?:ed|es?)(?! (?:of|land))|(?:agreed|committed|undertook|vowed|swore|pledged) to|guaranteed|"
        r"assured (?:me|us)|gave (?:me |us )?(?:his|her|their|my) word"
    )
    + r"|应承|答应|(?<![了个的])承诺|保证(?![金书人])|[说讲][好定](?![多像似听话])|约好|约定",
    re.I,
)
_REPORTED = re.compile(
    rf"(?:said|says|told (?:me|us)|confirmed)(?: that)? (?:\w+ ){{0,3}}?\w+ ?{_WILL}(?![a-z])|"
    rf"[说话讲称][^，。！？]{{0,12}}?{_WILL_ZH}",
    re.I,
)
_INTENT = re.compile(
    rf"(?<![a-z])(?:I|we|they|he|she|the \w+)(?:'ll| will| shall)(?![a-z])|{_WILL_ZH}|"
    r"我[^，。！？]{0,8}(?:一定|[帮提](?=[你您醒]))",
    re.I,
)
_DEED = re.compile(
    whole(
        r"refund\w*|re?pa(?:y|id)|pay|paid|reimburs\w+|compensat\w+|waive\w*|credit\w*|transfer\w*|fix\w*|repair\w*|"
        r"replac\w+|deliver\w*|install\w*|sen[dt]|e-?mail|post|ship\w*|call|ring|phone|reply|respond|get back to|"
        r"return\w*|collect\w*|pick \w+ up|pick up|drop \w+ off|remind|submit|cancel\w*|resolv\w+|sort\w* (?:\w+ )?out|"
        r"follow up|check in|check on|ask you|look into|investigate|come (?:round|out|over)|book|sign"
    )
    + r"|退[款钱还回货]|[退赔寄]|还[钱款给清返]|付款|转[账帐]|过数|[畀俾]返|修|整[好返]|搞[掂定]|处理|解决|跟进|"
    r"[回答]复|[复覆][我你]|回电|打电话|打[给畀俾]|联[系络]|通知|提醒|上门|"
    r"派人|送[到货来去]|发[货给]|安装|更?换|提交|交[租钱报]|安排|取消|问你",
    re.I,
)
_WHEN = re.compile(
    whole(
        rf"tomorrow|tonight|today|{WEEKDAY}|"
        r"(?:next|this|the) (?:week(?:end)?|month|morning|afternoon|evening)|"
        r"(?:within|in) (?:\w+ ){1,3}(?:hours?|days?|weeks?|months?)|(?:by|before|at) (?:\d\w*|noon)|"
        r"(?:by|before|on) (?:the \d\w+|\d+ \w+|[A-Z]\w+ \d+\w*)|every (?:day|morning|evening|night|week)"
    )
    + r"|[今明后听][天日晚早朝]|(?:星期|礼拜|周)[一二三四五六日天末]|[下本这今呢]个?(?:星期|礼拜|周|月)|月底|"
    r"年底|每[天日晚]|[\d一二三四五六七八九十][日号]|[\d两三四五六七八九十]点|"
    r"[\d一二两三四五六七八九十]个?(?:工作)?(?:小时|钟头?|[天日周月]|星期|礼拜)[之以]?[内后]",
    re.I,
)
_UNSURE = re.compile(
    whole(
        r"maybe|perhaps|might|probably|hope(?:fully)?|wish|if|whether|"
        r"(?:never|not|n't|cannot|no) (?:\w+ )?(?:promis|agree|guarant)\w+"
    )
    + r"|n't (?:promis|agree|guarant)|可能|也许|或者|如果|要是|希望|"
    r"[不唔没冇未无][有能敢肯法]?(?:应承|答应|承诺|保证)|会不会|会唔会",
    re.I,
)
_QUESTION = re.compile(r"[吗咩]|.[?？]")
_PLEASANTRY = re.compile(
    r"\bI(?:'ll| will|'m| am)(?: always| be| right){0,3} t?here|keep you (?:posted|updated)|let you know|"
    r"promised myself|陪[着住伴]?你|[在喺](?:这里|度|你身边)|支持你|答应自己",
    re.I,
)
_SAYS_WHAT = re.compile(
    r"promise[ds](?: \w+)? (?:to|that|not|s?he|they|I|we)\b|(?:应承|答应|承诺)[^\x00-\x7f，。！？]{4}", re.I
)
_OWN = re.compile(
    r"\b(?:I|we)(?:'ll| will| shall| promise)\b|我们?[^，。！？他她佢你]{0,8}(?:会|一定|应承|答应|保证|[帮提][你您醒])",
    re.I,
)
_PATTERNS = (_PLEDGE, _REPORTED, _INTENT)
_LONGEST_LEAD = 90


def find_promises(passage: Passage, speaker: Speaker) -> Iterator[Mention]:
    text = passage.respelt
    done = 0
    # One look at a clause is enough for each pattern, which keeps the time linear.
    looked_until = dict.fromkeys(_PATTERNS, 0)
    for match in sorted((m for pattern in _PATTERNS for m in pattern.finditer(text)), key=lambda m: m.start()):
        if match.start() < max(done, looked_until[match.re]):
            continue
        clause_start, looked_until[match.re] = passage.clause(match.start())
        start, end = max(clause_start, done), passage.sentence(match.start())[1]
        if match.start() - start > _LONGEST_LEAD:
            start = match.start()
        if _is_binding(match, passage, start, end, speaker):
            yield Mention("promise", start, _safe_end(passage, start, end))
            done = end


def _is_binding(verb: re.Match[str], passage: Passage, start: int, end: int, speaker: Speaker) -> bool:
    """The weaker the verb, the more the sentence must say about what and when."""
    text = passage.respelt
    sentence = text[start:end]
    clause_end = passage.clause(verb.end())[1]
    # "They promised to pay if it is late" still binds. "I'll pay if I can" does not.
    hedged = _UNSURE.search(text, start, verb.end() if verb.re is _PLEDGE else end)
    if hedged or _QUESTION.match(text, clause_end - 1) or _PLEASANTRY.search(sentence):
        return False
    deed = _DEED.search(text, verb.start(), clause_end)
    when = _WHEN.search(sentence)
    if speaker == "assistant":
        return bool(deed and when and _OWN.search(sentence))
    if verb.re is _INTENT:
        return bool(deed and when)
    if verb.re is _REPORTED:
        return bool(deed)
    return bool(deed or when or _SAYS_WHAT.search(sentence))


def _safe_end(passage: Passage, start: int, end: int) -> int:
    """Stop short of a secret, and of any detail that would go unrecognised without the words before it."""
    recognised = {(start + d.start, start + d.end) for d in find_details(passage.text[start:end])}
    for detail in passage.details_in(start, end):
        if detail.kind in ("secret", "card") or (detail.start, detail.end) not in recognised:
            return max(start, detail.start)
    return end
