"""Passwords, codes and keys."""

import re
from collections.abc import Iterator

from engine.details.spans import Span
from engine.details.spelling import SMALL_WORDS, whole
from engine.text import HAN

_KEY = re.compile(
    r"""(?<![\w-])(?:
        (?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[abprs]|hf|npm|pypi|whsec)[-_]
        (?=[\w-]{0,40}(?:\d|[a-z][A-Z]))[\w-]{16,}+
      | (?:AKIA|ASIA|LTAI)[A-Za-z\d]{12,}+ | AIza[\w-]{30,}+
      | eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+                                       # A JSON web token
      | (?<![/.])(?=\w{0,31}\d)(?=\w{0,31}[a-z])(?=\w{0,31}[A-Z])[A-Za-z\d]{32,}+  # Anything long and random
    )
    | -----BEGIN[A-Z\ ]{1,30}PRIVATE\ KEY[A-Z\ ]{0,10}-----
      (?:\s*+[A-Za-z\d+/=]{16,}+)*+(?:[^-]{0,200}+-----END[A-Z\ ]{1,50}-----)?
    | (?<=://)[^\s/:@]{1,64}+:[^\s/@]{1,128}+(?=@)
    | (?<=Bearer\ )[\w.~+/=-]{16,}+""",
    re.X | re.A,
)
_PASSWORD = whole("pass ?(?:word|code|phrase)s?|passwd|pwd|pw|(?:wi-?fi|network) key") + "|密码|口令"
_CODE = (
    whole(
        "pin(?: code| number)?|cvv2?|cvc|otp|code (?:they|it|the bank) (?:texted|sent)(?: me)?|"
        "(?:security|verification|access|door|gate|alarm|safe|lock|unlock|login|backup|recovery|2fa|one-time) code"
    )
    + "|验证码|认证码|安全码|校验码|动态码|[末后]三[码位]"
)
_KEY_NAME = whole("(?:api|secret|access|private|licen[cs]e|recovery)[ _-]?key|secret|token") + "|[密秘金私]钥|令牌"
_CUE = re.compile(f"(?P<password>{_PASSWORD})|(?P<code>{_CODE})|(?P<key>{_KEY_NAME})", re.I)
_SHORTEST = {"password": 4, "code": 3, "key": 8}

# What may stand between the cue and the secret: "for my bank is", "改成了".
_STATES = re.compile(
    rf"""(?:
        (?:\ (?:for|to|of|on|at|I)(?:\ [^\s,:]{{1,30}}){{1,5}}?|\ (?:now|here|changed|reset))??
        (?:\ (?:is|was|to|as)(?:\ now|\ still|\ just)?(?![a-z])|'s|["']?\ ?[:=])
      | [{HAN}，]{{0,8}}?(?:[是系为]|[改换设][成做咗了为]{{1,2}})
      | [?？,，]\ ?(?:it's|it\ is)
    )[\s:=]{{0,4}}""",
    re.I | re.X,
)
_ADJOINS = re.compile(rf"[{HAN}，]{{0,8}}?[ ,-]{{0,3}}(?=[!-~])(?!\d+ ?[元块蚊次年月天位个多])")
_VALUE = re.compile(
    r"""["'“‘「『`](?P<quoted>[^\n"'”’」』`]{3,100})["'”’」』`]|\d{1,4}(?:[ -]\d{1,4}){1,5}(?![!-~])|[!-~]{3,200}|"""
    r"[零〇一幺二三四五六七八九]{4,20}"
)
_NAMED_AFTER = re.compile(r"(?<![!-~])([!-~]{4,64})(?: is (?:my|the|our) (?:\S{1,20} )?| ?就?[是系][^，。]{0,6})\Z")
_CHARACTERISTIC = re.compile(r"[\d零〇一幺二三四五六七八九]|[a-z][A-Z]|\w[@#$%&*_]")
_COUNT = re.compile(r"\d{1,2}-\d{1,2}\Z|\d+-[a-z]+\Z|\d{4}-\d\d-\d\d\Z")
_PHRASE = re.compile(
    r"[A-Za-z]{2,30}(?: [A-Za-z]{2,30}){0,7}?!?(?= *(?:[^ A-Za-z'-]|\Z|"
    rf"{whole('and|but|if|so|please|for|now|by|in')}))"
)
_DESCRIPTION = re.compile(
    rf"{SMALL_WORDS}|\w+(?:ed|ing|ble|less|ly)|wrong|right|(?:in)?correct|(?:in)?valid|weak|strong|long|short|safe|"
    "secure|secret|private|easy|hard|simple|same|fine|good|bad|okay|gone|lost|stolen|forgotten|old|new|not|too|very|"
    "what|here|there|now|again|reset|change|mine|yours|him|them|me|(?:any|some|every)(?:one|body|where)|others|work|"
    "use|login|remember|important|unique|empty|blank|enough|ready|yes|none|characters|letters|numbers|user|assistant",
    re.I,
)
_SEED_PHRASE = re.compile(
    r"(?:(?:seed|recovery|mnemonic) (?:phrase|words)|助记词)(?: is| are|是|"
    r"系)?:? ?((?:[a-z]{3,8},? ){11,23}[a-z]{3,8})",
    re.I,
)


def find_secrets(text: str) -> Iterator[Span]:
    for match in _KEY.finditer(text):
        yield Span("secret", *match.span())
    for match in _SEED_PHRASE.finditer(text):
        yield Span("secret", *match.span(1))
    for cue in _CUE.finditer(text):
        if span := _code_after(text, cue) or _words_after(text, cue) or _code_before(text, cue):
            yield Span("secret", *span)


def _code_after(text: str, cue: re.Match[str]) -> tuple[int, int] | None:
    for link in (_STATES.match(text, cue.end()), _ADJOINS.match(text, cue.end())):
        if not link or not (value := _VALUE.match(text, link.end())):
            continue
        if value["quoted"] and (cue["password"] or _looks_like_code(value["quoted"], cue)):
            return value.span("quoted")
        secret = value[0].rstrip(".,;:?)\"'")
        if _looks_like_code(secret, cue):
            return value.start(), value.start() + len(secret)
    return None


def _words_after(text: str, cue: re.Match[str]) -> tuple[int, int] | None:
    """A password of plain words, told from a remark about one ("my password is too weak")."""
    link = _STATES.match(text, cue.end()) if cue["password"] else None
    phrase = link and _PHRASE.match(text, link.end())
    if not phrase or len(phrase[0]) < _SHORTEST["password"]:
        return None
    parts = phrase[0].rstrip("!").split()
    descriptive = sum(_DESCRIPTION.fullmatch(part) is not None for part in parts)
    return phrase.span() if descriptive <= len(parts) // 4 else None


def _code_before(text: str, cue: re.Match[str]) -> tuple[int, int] | None:
    named = _NAMED_AFTER.search(text, max(0, cue.start() - 100), cue.start())
    return named.span(1) if named and _looks_like_code(named[1], cue) else None


def _looks_like_code(value: str, cue: re.Match[str]) -> bool:
    return (
        len(value) >= _SHORTEST[str(cue.lastgroup)] and bool(_CHARACTERISTIC.search(value)) and not _COUNT.match(value)
    )
