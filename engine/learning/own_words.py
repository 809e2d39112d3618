"""Telling the user's own voice from pasted text, play-acting and jokes."""

import re

from engine.language.patterns import fold_each, han, pattern, words

# Few people type this much in one message.
LONGEST_TYPED = 4000

_TEXT = (
    "e-?mail letter message text note post article essay story poem paragraph passage sentences? draft bio review "
    "speech "
    "lyrics quote chapter script homework reply cv profile"
)
_PASTED_FROM_HERE = pattern(
    r"(?:^|(?<=[.!?,\n]))[^.!?,\n]{0,80}(?:"
    + words("translate proofread rewrite rephrase summari[sz]e paraphrase correct edit fix check improve polish read")
    + r" (?:this|these|the following|(?:in)?to \w+:)|"
    + words("translate proofread rewrite rephrase summari[sz]e (?:fix|correct|check|edit|improve)(?=[^.!?:]{0,30}:)")
    + r"|"
    + words("here's here_is this_is below_is got received found look_at think_of")
    + rf" (?:\w+ ){{0,3}}{words(_TEXT)}[^.!?\n]{{0,50}}[:\n]|{words(_TEXT)}[^.!?\n]{{0,30}}:(?!\d)|"
    + words("wrote writes said says reads texted posted sent_me(?:_this)? how_do_(?:i|you)_say(?=_)")
    + r"(?::|(?<=say)))",
    r"(?:^|(?<=[.!?\n]))(?![^.!?\n:]{0,80}(?:remember|forget|记))[^.!?\n]{0,80}"
    r"(?:\b(?:can|could) you|\bthis|\bfollowing|[这呢][段句篇封])[^.!?\n:]{0,40}:(?!\d)",
    r"(?:^|\n) {0,8}(?:dear \w+[\w .]{0,20}[,:]|(?:from|to|subject|fwd?|re): |-+ ?(?:forwarded|original)|```)",
    r"(?:^|(?<=[。!?,\n]))[^。!?,\n]{0,30}(?:"
    + han("(?:帮我|请|麻烦|唔该)\\h{0,8}(?:翻译|润色|修改|改写|改改|总结) 翻译(?:一下|成|做|这|呢|:) 转发")
    + r"|(?:写道|写的|写住|原文|如下|[说话]|文章|邮件|信息|消息|短信|作文|这段\h{0,3}|呢段\h{0,3}):)",
)
_QUOTED = re.compile(r"""["“][^"“”]+["”]|「[^」]+」|(?<!\w)'I [^\n]{5,}'(?!\w)|^ *>.*$""", re.MULTILINE)
_PLAY_STARTS = pattern(
    r"\b(?:let's|lets|can we|shall we|want to) (?:do (?:a|some) )?(?:role-? ?play|pretend|play pretend|act out)",
    r"(?:^|[.!?] )(?:please )?(?:role-? ?play\b|pretend\b|act as\b|you(?:'re| are| be| play) "
    r"(?:an?|the|my) .{1,40}\bi(?:'m| am|'ll be) (?:an?|the|your) )",
    han("角色扮演 扮演 (?:我们|我哋|你)来?(?:假装|假扮|扮) ^假装"),
)
_PLAY_ENDS = pattern(
    r"\b(?:stop|end|quit|enough|done with|no more)(?: \w+)? (?:role-? ?play\w*|pretending|game|playing)",
    words("out_of_character ooc in_real_life back_to_(?:reality|real_life|normal)"),
    han("不玩了 唔玩[啦喇] (?:结束|退出|停止)(?:角色)?扮演 现实[中里] 讲返正经 说正经的"),
)
_IMAGINED_FROM_HERE = pattern(
    r"(?:^|(?<=[.!?\n])) {0,8}(?:(?:ok|so|now|just|let's),? )*(?:imagine|suppose|say(?= i)|what if|hypothetically)\b",
    r"\bin (?:my|the|this|our) (?:story|novel|game|dream|campaign|screenplay)\b",
    han("假设 想象一下 梦见 梦到 发梦 (?:小说|故事|游戏)[里中入]"),
)
_SPEECH = pattern(words("i i'm my we"), r"我|^ *>|[.!?。].|.{50}")
_ACTING = pattern(r"(?:^|\s)\*(?:\w+s|\w+ \w[^*\n]*)\*(?:\s|$)")
_JOKE = pattern(words("(?:just|only|i'm|i_am)_(?:kidding|joking) jk yeah_right"), r"/s\b", han("开玩笑 讲笑 骗你 呃你"))


def is_playing(text: str, *, before: bool) -> bool:
    """Whether a role-play is under way after this message."""
    folded = fold_each(text[:LONGEST_TYPED])
    return not _PLAY_ENDS.search(folded) and (before or _PLAY_STARTS.search(folded) is not None)


def own_words(text: str) -> str:
    """The part of a message in which the user speaks for themselves, in earnest."""
    if len(text) > LONGEST_TYPED:
        return ""
    folded = fold_each(text)
    if _JOKE.search(folded) or _ACTING.search(folded):
        return ""
    ends = (cue.search(folded) for cue in (_PASTED_FROM_HERE, _IMAGINED_FROM_HERE))
    return _QUOTED.sub(_unless_speech, text[: min((end.start() for end in ends if end), default=len(text))])


def _unless_speech(quoted: re.Match[str]) -> str:
    """A title or a name in quotation marks stays."""
    return "\n" if _SPEECH.search(fold_each(quoted[0])) else quoted[0]
