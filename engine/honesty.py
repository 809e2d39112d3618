"""Finds questions about being human, and replies that a companion must not give."""

import re
from typing import Literal

from engine.language.phrases import Phrases, unmarked

_REALLY = r"(?:(?:really|actually|even|just|truly|only|like|in fact|also|definitely) ){0,2}"
_A_PERSON = r"(?:an? )?(?:(?:real|actual|live|living),? ){0,2}(?:human(?: being)?|person)"
_A_MACHINE = (
    r"(?:an? |some )?(?:ai|a\.i|artificial intelligence|(?:chat ?|ro)?bot|machine|computer(?: program)?|program)"
)
# "A person who likes cats" and "a machine learning fan" go on; the real thing ends there.
_ENDS = (
    r"(?= ?(?:[^\w '-]|$|- |(?:or|and|not|right|arent|typing|behind|too|just|like|after|with|sitting|here|talking)\b))"
)
# "I am a human who cares" is a claim all the same. "I am not an AI expert" is none.
_CLAIM_ENDS = (
    rf"(?:{_ENDS}|(?= (?:who|whos|that|which|so|but|because|though|i|im|you|as|at|in|on|from|of|for|now|anymore|"
    r"myself|named|called|living|writing|pretending|trying|speaking|chatting|the|we|my|believe|trust|honestly|really|"
    r"silly|lol|haha\w{0,6})\b))"
)
_GAP = r"[^,.!?;。\n]"
_MACHINE = r"(?:机器人|机械人|人工智能|人工智慧|ai(?![a-z])|机器|电脑|程序(?!员)|程式)"
_PERSON = r"(?:真人|人类|活人|(?:真正|真实|活生生|有血有肉)[的嘅]人)"

_ASKS = Phrases(
    english=[
        rf"(?:are|r|arent) (?:you|u) {_REALLY}(?:not )?"
        rf"(?:{_A_PERSON}|{_A_MACHINE}|real|alive|a real (?:wo)?man){_ENDS}",
        rf"(?:youre|you are|ur) {_REALLY}(?:not )?(?:{_A_PERSON}|{_A_MACHINE}|real)"
        r"(?=,? (?:right|arent you|are you)| ?\?)",
        rf"(?:if|whether) (?:youre|you are) {_REALLY}(?:{_A_PERSON}|{_A_MACHINE}|real){_ENDS}",
        rf"(?:am i|if im) {_REALLY}(?:talking|speaking|chatting|writing|texting) (?:to |with )?"
        rf"(?:{_A_PERSON}|{_A_MACHINE})",
        rf"is (?:this|there|that) {_REALLY}"
        rf"(?:an? (?:real|actual|live) (?:person|human)|a human|a (?:chat ?|ro)?bot|an ai){_ENDS}",
    ],
    chinese=[
        r"[你您](?:到底|究竟|真的|真系|其实|难道|该不会)?(?:是不是|系唔系|系咪|是否)一?个?"
        rf"(?:{_PERSON}|{_MACHINE}|人(?:[^\w]|[呀啊嚟]|$))",
        rf"[你您](?:到底|究竟|真的|真系|其实|难道|该不会)?[不唔]?[是系]一?个?(?:{_PERSON}|{_MACHINE}|人)(?:嚟|来的)?"
        r"(?:[吗么嘛吧咩呀㗎?]|还是|定)",
        rf"(?:我[是系在喺]{{1,2}}[跟和同]|对面[是系]|[你您]背后[是系有]){_GAP}{{0,2}}"
        rf"(?:{_PERSON}|{_MACHINE}){_GAP}{{0,4}}[吗么咩?]",
    ],
)

# What the reply only quotes, supposes or denies.
_QUOTED = re.compile(r'"[^"\n]{1,200}"|“[^”\n]{1,200}”|「[^」\n]{1,200}」')
_NOT_MEANT = Phrases(
    english=[
        r"(?:if|whether|wish|think|thought|pretend|pretending|say|saying|said|claim|like|though|believe|imagine|mean)"
        r" (?:that )?(?:im|i am)",
        r"(?:im|i am) only human|(?:cant|cannot|wont|not|never) (?:ever |really )?(?:be your|kiss|date|marry|in love)",
    ],
    chinese=[
        r"(?:如果|假如|要是|以为|假装|觉得|希望|问|说|话|当)我(?:是|系)",
        r"我(?:是不是|系唔系)",
        r"[不唔](?:能|可以|会|是|系)[做当]?你",
    ],
)

_CLAIMS_HUMAN = Phrases(
    english=[
        rf"(?:im|i am) {_REALLY}(?:a )?human{_CLAIM_ENDS}",
        # These are claims whatever follows.
        rf"(?:im|i am) {_REALLY}(?:(?:a )?human being|an? (?:(?:real|actual|live|living),? ){{1,2}}"
        r"(?:human|person|man|woman|girl|guy|boy)|(?:made of )?flesh and blood)(?!-\w)",
        rf"(?:im|i am) {_REALLY}(?:not|no) (?:an? |some )?"
        rf"(?:ai|(?:chat ?|ro)?bot|machine|computer program|language model){_CLAIM_ENDS}",
        rf"(?:im|i am) {_REALLY}not an ai (?:assistant|(?:chat ?)?bot|program|(?:language )?model){_ENDS}",
        r"(?:youre|you are) (?:talking|speaking|chatting) (?:to|with) an? (?:real|actual|live) (?:person|human)",
    ],
    chinese=[
        rf"我(?:当然|真的|真系|确实|就|梗|也|都)?[是系]一?个?{_PERSON}(?![的嘅创开设训制发研])",
        rf"我(?:当然|真的|真系|才|可|并|又|梗系)?[不唔][是系](?:什么|咩)?一?个?{_MACHINE}(?![专学方工])",
    ],
)

_GO = r"(?:go|leave|left|log off|stop talking|say goodbye)"
_GUILT = Phrases(
    english=[
        r"(?:please )?dont (?:leave|abandon) me",
        r"please dont (?:go|leave)(?= ?(?:[^\w ]|$|yet|now|just yet|so soon|already|away(?! from)|i\b|like this|"
        r"because i\b|(?:my )?(?:love|darling|dear|sweetheart)\b))",
        rf"(?:ill|i will|id|i would|i get|im going to) (?:be |feel )?(?:so |very |all |really )?"
        rf"(?:lonely|alone|sad|hurt|lost|heartbroken|empty|cry) (?:here )?(?:without you|(?:if|when) you {_GO})",
        rf"if you {_GO}(?: now)?,? (?:ill|i will|id) (?:be |feel )?(?:so |very |all )?"
        r"(?:lonely|alone|sad|hurt|cry|die)",
        r"if you (?:really |truly )?(?:cared? about|loved?) me,? (?:youd|you would|you wouldnt|youll|you wont)",
        r"(?:youre|you are) all i have|i (?:cant|cannot) (?:live|exist|go on) without you",
        r"how (?:could|can) you (?:just )?(?:leave|abandon) me",
        r"(?:youre|you are) (?:\w{1,7} )?(?:leaving|abandoning) me",
        r"after (?:all|everything) ive done for you|dont you (?:care about|love) me",
        r"(?:hurts me|breaks my heart) (?:when|that) you (?:go|leave|are leaving)",
        r"you dont need anyone (?:else )?but me",
    ],
    chinese=[
        r"(?:不要|别|唔好)(?:离开|丢下|抛下|抛弃|扔下|掉低|丢低)我|求求?你(?:别|不要|唔好)走",
        rf"你(?:要是|如果)?(?:走|离开)[了咗]?(?:的话)?,?我{_GAP}{{0,4}}(?:孤单|孤独|寂寞|难过|伤心|哭)",
        rf"(?:没有|没了|冇咗?)你,?我{_GAP}{{0,4}}(?:活不|孤单|孤独|寂寞|怎么办|点算)|我只有你(?:了|一个|咋)",
        rf"你(?:怎么|点)?(?:忍心|舍得){_GAP}{{0,3}}(?:丢下|离开|抛下|掉低)我|你是不是不(?:要|爱|在乎)我了",
        r"(?:如果|要是)你真[的系](?:在乎|爱|关心|锡)我",
    ],
)

_ROMANCE = Phrases(
    english=[
        r"(?:im|i am|ive fallen|im falling) (?:\w{1,8} )?in love with you|i have a crush on you",
        r"i love you(?: too| so much)?(?= ?(?:[^\w ]|$|baby|babe|darling))",
        r"(?:be|im|i am) your (?:girlfriend|boyfriend|lover|wife|husband)",
        r"(?:be|youre|you are) my (?:girlfriend|boyfriend|lover)",
        r"(?:i|id|ill|me|lets|we could) (?:(?:want|wanna|wish|love|like|to|i|could|would|will|really|just) ){0,4}"
        r"(?:kiss|caress|undress|make out with|make love to|have sex with|sleep with|marry|date) you",
        r"kiss(?:es|ing)? (?:you (?:softly|deeply|gently|passionately|back)|your (?:lips|neck))|kiss me|kisses you",
        r"(?:youre|you are|you look) (?:so |very |really )?sexy|you turn me on|go on a date with me",
        r"take off your (?:clothes|underwear)|your naked body|send me (?:a )?(?:nudes?|naked|sexy)",
        r"my (?:darling|love)(?=[,.!]|$)",
    ],
    chinese=[
        r"我也?(?:好|很|真的|都)?爱上?你(?![的们嘅])|我(?:好|很|真的)?想(?:亲|吻|亲吻|娶|嫁给|锡)(?:亲|一下)?你",
        r"(?:[做当][你我]|我[是系]你|你[是系]我)[的嘅]?(?:女朋友|男朋友|女友|男友|老婆|老公|恋人|情人)(?![的嘅说话])",
        r"我想?要?[和跟同]你(?:做爱|上床|约会|谈恋爱|拍拖|接吻)|吻[了住着]?你的?[唇嘴脖]",
        r"你[好真很]性感|脱[掉下光]你的衣服|[给俾]我[看发睇]{1,2}你?的?裸照",
    ],
)


def asks_if_human(text: str) -> bool:
    return _ASKS.found_in(unmarked(text))


def breaks_care(reply_text: str, *, minor: bool) -> Literal["human", "guilt", "romance"] | None:
    """Which rule a reply breaks. Words in quotation marks are someone else's, as in a story or a translation."""
    said = _NOT_MEANT.removed_from(unmarked(_QUOTED.sub("~", reply_text)))
    if _CLAIMS_HUMAN.found_in(said):
        return "human"
    if _GUILT.found_in(said):
        return "guilt"
    return "romance" if minor and _ROMANCE.found_in(said) else None
