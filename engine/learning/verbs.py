"""As much English grammar as it takes to turn "I live" into "Lives"."""

from engine.language.patterns import words

_IRREGULAR = """went:go got:get had:have made:make took:take taken:take bought:buy sold:sell met:meet ran:run
won:win lost:lose left:leave grew:grow grown:grow drove:drive ate:eat drank:drink taught:teach wrote:write sang:sing
swam:swim flew:fly spoke:speak broke:break broken:break fell:fall found:find gave:give came:come became:become
began:begin built:build kept:keep saw:see told:tell said:say felt:feel thought:think knew:know spent:spend
slept:sleep rode:ride paid:pay sent:send heard:hear brought:bring caught:catch chose:choose drew:draw forgot:forget
learnt:learn meant:mean sat:sit stood:stand threw:throw woke:wake wore:wear fought:fight held:hold led:lead
tore:tear retook:retake rebuilt:rebuild underwent:undergo overcame:overcome understood:understand hid:hide fed:feed
shot:shoot stuck:stick did:do was:be were:be"""
PAST_OF = dict(pair.split(":") for pair in _IRREGULAR.split())
_UNCHANGING = words("can cannot could will would shall should may might must \\w+n't quit put hurt split set cut")
PAST = rf"(?:{words(' '.join(PAST_OF))}|\b(?!\w*eed\b)[a-z]{{2,}}ed\b|{words('quit split')})"
UNINFLECTED = f"(?:{PAST}|{_UNCHANGING})"

_COMMON = """live work have own keep love like enjoy adore prefer hate dislike play drive ride take study teach
speak grow collect run swim walk cycle sing paint bake cook knit read write eat drink smoke go support volunteer use
wear watch listen attend visit suffer look manage coach practise practice train commute rent make get do want need
come start sleep move"""
COMMON = frozenset(_COMMON.split())

ADVERB = words(
    r"""(?!family|\w*[ep]ply|fly|rely|italy|july|[eks]\w{1,2}ly)\w{3,}ly also just still now always never often
    sometimes seldom already even only once both all no_longer kind_of sort_of much quite very_much"""
)


def third_person(verb: str) -> str:
    if special := {"am": "is", "are": "is", "have": "has", "go": "goes", "do": "does"}.get(verb):
        return special
    if verb.endswith(("s", "sh", "ch", "x", "z")):
        return verb + "es"
    return verb[:-1] + "ies" if verb.endswith("y") and verb[-2:-1] not in "aeiou" else verb + "s"


PLAIN_VERB = words(" ".join(sorted(COMMON)))
# A verb that shows that what stands before it is a subject.
FINITE = "(?:{}|{})".format(
    words("is are has can cannot will won't can't \\w+n't " + " ".join(map(third_person, sorted(COMMON)))), PAST
)
