"""Whether a model's sentence says only what its source says."""

from collections.abc import Iterable

from engine.language.patterns import fold_each, pattern
from engine.learning.claims import Claim
from engine.learning.people import ties
from engine.learning.terms import is_negative, is_number, names, terms
from engine.text import has_han

LONGEST_MEMORY = 200

# Words that a faithful rewording may add, and what in the source allows each.
_IMPLIED = [
    (pattern(r"\b(?:moved|relocated|settled)\b", "搬"), terms("lives")),
    (pattern(r"\b(?:am|is) an? ", r"\b(?:job|teach\w*)\b", "[是系做当]"), terms("works")),
    (
        pattern(r"\d{4}|\b(?:will|going|want\w*|hop\w+)\b", "[要会想]"),
        terms("plans scheduled appointment 计划 打算 预约"),
    ),
    (pattern(r"\b(?:don't|do not|never|stop)\b", "不要|别|唔好|唔想"), terms("wants asked prefers wishes 想 希望")),
    (pattern(r"\b(?:every|daily|always|usually|\w+days)\b", "每|逢"), terms("regularly")),
    (pattern(r"\b(?:am on|is on)\b", "[吃食]"), terms("takes 服用")),
    (pattern(r"\b(?:call me|goes by)\b"), terms("goes prefers")),
    (pattern(r"\d"), terms("aged 岁")),
]
_SEGMENT = pattern(r"[,;.。]|\b(?:but|and|who|while)\b|但|不过")


def is_grounded(memory: str, source: str) -> bool:
    said, claim = Claim(source), Claim(memory)
    if not memory or len(memory) > LONGEST_MEMORY or has_han(memory) != has_han(source):
        return False
    if claim.ended != said.ended or not claim.terms or not _same_subject(claim, said):
        return False
    return adds_nothing(memory, [source]) and keeps_polarity(memory, [source])


def keeps_specifics(memories: Iterable[str], source: str) -> bool:
    """Whether the names, numbers and people of the source survive, and at least half of all that it says."""
    kept, claim = terms(" , ".join(memories)), Claim(source)
    specifics = (names(source) | set(filter(is_number, terms(source))) | set(ties(source))) - claim.replaced
    return specifics <= kept and 2 * len(claim.terms & kept) >= len(claim.terms)


def adds_nothing(text: str, sources: Iterable[str]) -> bool:
    source = " , ".join(sources)
    implied = (added for cue, added in _IMPLIED if cue.search(fold_each(source)))
    return terms(text) <= terms(source).union(*implied)


def keeps_polarity(text: str, sources: Iterable[str]) -> bool:
    """Nothing that the sources deny is affirmed, and nothing that they affirm is denied."""
    allowed = {signed for source in sources for signed in _signed_terms(source)}
    known = {term for term, _ in allowed}
    return all(signed in allowed for signed in _signed_terms(text) if signed[0] in known)


def _signed_terms(text: str) -> set[tuple[str, bool]]:
    signed: set[tuple[str, bool]] = set()
    for segment in _SEGMENT.split(fold_each(text)):
        signed |= {(term, is_negative(segment)) for term in terms(segment)}
    return signed


def _same_subject(claim: Claim, said: Claim) -> bool:
    return claim.subject == said.subject or (
        claim.terms == said.terms and not said.assessment.sensitive and bool(claim.names)
    )
