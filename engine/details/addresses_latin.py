"""Street addresses in alphabetic scripts. The town stays: only the street, the flat and the postcode go."""

import re
from collections.abc import Iterator
from functools import cache

from engine.details.spans import Span, merge
from engine.details.spelling import SMALL_WORDS
from engine.language.dates import ANY_MONTH, WEEKDAY, YEAR

_LETTER = "A-Za-zÀ-ɏͰ-ӿ"
_START = rf"(?<![{_LETTER}\d])"
_END = rf"(?![{_LETTER}\d])"
_GAP = r"(?: ?,)?\s{1,3}"
_MEASURES = (
    "[ap]m|seconds?|min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?|months?|years?|times?|miles?|km|blocks?|people|lanes?|way|"
    "point|star|percent"
)
_CALENDAR = rf"(?i:{ANY_MONTH}|{WEEKDAY}|christmas|easter){_END}"
_WORD = rf"(?!(?i:{SMALL_WORDS}|{_MEASURES}){_END})[{_LETTER}][{_LETTER}'-]{{0,30}}+"
_NAME = rf"(?:(?:St|Dr|Mt|Jr|[A-Z])\.|(?=[A-ZÀ-ÞĀ-ɏΆ-ΫЀ-Я]){_WORD}|\d{{1,3}}(?:st|nd|rd|th))"
_PARTICLES = r"(?:(?:d[aeiou]s?|de[lnr]|dell[aeo]|l[aeo]s?|van|von|e|y) |[dl]'){0,2}"
_NAMES = rf"{_PARTICLES}{_NAME}(?: {_PARTICLES}{_NAME}){{0,4}}"
_HOUSE = rf"\d{{1,5}}[A-Za-z]?(?:[-/]\d{{1,4}}[A-Za-z]?)?{_END}(?![.,:]\d)"
_HOUSES = rf"(?<!\d[.,:/-])(?!(?i:(?<=\bin )|(?<=since )){YEAR} )(?:(?i:no\. ?|number )|#)?(?:{_HOUSE} )?{_HOUSE}"

_SURE_TYPE = "street|st|road|rd|avenue|ave|boulevard|blvd|lane|ln|crescent|terrace|parkway|pkwy|highway|hwy|mews"
_TYPE = (
    f"{_SURE_TYPE}|drive|dr|ct|pl|close|way|sq|cir|row|walk|parade|quay|wharf|rise|path|gate|vale|dale|end|broadway|"
    "circus|esplanade|causeway|turnpike|expressway|freeway|bypass|crossing|junction|landing|hollow|approach|chase|"
    "(?:court|place|square|circle|garden|grove|hill|park|plaza|trail|alley|green|view|height|loop|pike|ridge|cove|"
    "meadow|creek|common|yard|cottage|villa|spring|field|glen|lodge|manor|point|shore|estate|flat|brook|knoll)s?"
)
_AFTER_TYPE = rf"(?: (?:[NS][EW]?|[EW]|North|South|East|West|Central){_END}| \d{{1,3}}{_END}(?! ?[a-z]|[.:,/-]\d))?"
_BUILDING = (
    r"(?:House|Court|Towers?|Building|Mansions?|Estate|Gardens?|Cent(?:re|er)|Plaza|Apartments|Villas?|Chuen|Cottage|"
    r"Farm|Lodge)"
)
_TYPE_FIRST = (
    r"(?i:rue|r[uú]a|avenida|avda\.?|av\.|chemin|allée|impasse|quai|viale|piazza|piazzetta|corso|vicolo|strada|calle|"
    r"carrer|carretera|paseo|praça|travessa|estrada|ul\.|ulica|aleja|jalan|lorong|ул\.|улица|οδός|λεωφόρος|πλατεία)"
)
# These are English words too, so the name after them must have its capital.
_TYPE_FIRST_DOUBTFUL = r"(?:(?i:avenue|boulevard|bd|camino|alameda|al\.|r\.)|Via|Plaza)"
_TYPE_JOINED = (
    r"stra(?:ss|ß)e|str\.?|gasse|weg|platz|allee|damm|ufer|straat|laan|plein|gracht|kade|dreef|vej|(?<!bri)gade|stræde|"
    r"veien|vei|vegen|gata|gatan|vägen|gränd|katu|kuja|ntie|polku|braut|vegur|stræti"
)
_TYPE_LAST = r"(?i:stra(?:ss|ß)e|str\.|weg|platz|allee|út|útja|utca|tér|körút|rkp\.|põik|vei|cesta|ulica|sokak|caddesi)"
_UNIT = (
    r"(?:(?i:apt|apartment|suite|ste|flat|unit|room|rm|floor|block|blk|tower|building|bldg|phase|sec|lane|alley|no(?=\.))"
    r"\.? ?#?(?:[A-Z]?\d{1,5}[A-Za-z]?(?:-\d{1,4})?|(?<= )[A-HJ-Z])|#\d{1,5}[A-Z]?(?:-\d{1,4})?|"
    rf"(?:\d{{1,3}}|G)/F|\d{{1,3}}(?:st|nd|rd|th) [Ff]loor){_END}"
)
_UK_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? ?\d[ABD-HJLNP-UW-Z]{2}"

_STREETS = (
    rf"(?:{_HOUSES},? |(?:{_UNIT}{_GAP}){{1,4}})(?!{_CALENDAR},? [a-z])(?:(?:{_NAME} ){{1,5}}|The )"
    rf"(?:(?=[A-Z])(?i:{_TYPE})|{_SURE_TYPE}){_END}{_AFTER_TYPE}",
    rf"{_HOUSES} (?:{_WORD} ){{1,3}}(?i:{_SURE_TYPE}){_END}(?! (?:trip|bike|race|sign|light|food|test|part))",
    rf"{_HOUSES} (?:[NSEW]\.? )?Broadway",
    rf"(?:{_NAME} ){{1,2}}{_BUILDING}, (?:{_NAME} ){{1,3}}(?i:{_SURE_TYPE})",
    rf"(?:{_HOUSES},? )?(?:{_TYPE_FIRST}(?: {_WORD}){{1,6}}|{_TYPE_FIRST_DOUBTFUL} {_NAMES}),? {_HOUSE}",
    rf"{_HOUSES},? (?:{_TYPE_FIRST}|{_TYPE_FIRST_DOUBTFUL}) {_NAMES}",
    rf"(?:{_HOUSES} )?(?:[{_LETTER}-]{{3,30}}(?:{_TYPE_JOINED})|(?:{_NAME} ){{0,2}}{_WORD} {_TYPE_LAST}) {_HOUSE}",
    rf"(?:{_HOUSES} )?(?i:p\.? ?o\.? box|post office box|gpo box|postbox|postfach) #?\d{{1,6}}",
    r"(?i:(?:(?:psc|unit) \d{1,5},? box \d{1,5}|us(?:s|ns|nv|cgc) \w{1,30}),?\s{1,3}[adf]po,? a[aep] \d{5})",
    rf"(?:{_UNIT}{_GAP}){{1,4}}(?:[A-Z][a-z]{{1,20}} ){{1,4}}{_BUILDING}",
    rf"{_UNIT}(?:{_GAP}{_UNIT}){{1,4}}",
    # With a flat or a postcode after it, a name and a number are a street, whatever the language.
    rf"(?:(?:{_HOUSES} )?{_NAMES} {_HOUSE}\.?|{_HOUSES} {_NAMES})(?={_GAP}{_UNIT})",
    rf"{_HOUSES} {_NAMES}(?={_GAP}{_NAMES},? (?:[A-Z]{{2}} \d{{5}}|{_UK_POSTCODE}))",
    rf"{_NAMES} {_HOUSE}(?=, \d{{5}} {_NAME})",
    rf"{_UK_POSTCODE}|[A-Z]\d[A-Z] ?\d[A-Z]\d",
    r"(?i:apt\.?|apartment|suite) #?(?:\d{2,5}[A-Za-z]?|\d[A-Z])" + rf"(?! (?:{_MEASURES}){_END})",
)
_STREET = rf"{_START}(?:{'|'.join(_STREETS)}){_END}"

_HOME = (
    r"(?i:address(?:es)?(?: is| was| to| with|'s)?:?|(?:liv(?:e|es|ed|ing)|resid(?:e|es|ing)|located) at|"
    r"(?:house|home|flat|office|place) is at)"
)
_TOWARDS = r"(?i:(?:mov(?:e|ed|ing)|ship(?:ped)?|deliver(?:ed)?|sen[dt]|mail(?:ed)?|post(?:ed)?)(?: it| them)? to)"
_INTRODUCED = (
    rf"{_HOME}\s{{1,3}}(?!(?:\d+ )?{_CALENDAR})(?P<any_name>{_HOUSES},? {_NAMES}(?: {_HOUSE})?|"
    rf"{_NAMES} (?!{YEAR}){_HOUSE}(?! (?:{_MEASURES}){_END})){_END}|"
    rf"(?:{_HOME}|{_TOWARDS}|(?:liv(?:e|es|ed|ing)|house is) [oi]n)\s{{1,3}}"
    rf"(?P<street>{_HOUSES} (?:{_WORD} ){{1,3}}(?i:{_TYPE})|(?:{_NAME} ){{1,3}}(?i:{_SURE_TYPE}|drive)|{_UNIT}){_END}|"
    rf"corner of (?P<corner>(?=[A-Z\d]|\w+\.)(?:\S{{1,30}} ){{1,4}}?(?:and|&) {_NAMES}){_END}|"
    rf"(?i:zip(?: ?code)?|post(?:al)? ?code)(?: is)?:? (?P<postcode>\d{{4,6}}(?:-\d{{4}})?|(?i:{_UK_POSTCODE})){_END}"
)
_UNITS_BEFORE = re.compile(rf"{_START}(?:{_UNIT}{_GAP}){{1,4}}\Z")
_UNITS_AFTER = re.compile(rf"\.?(?:{_GAP}{_UNIT}){{1,4}}")
_POSTCODE_AFTER = re.compile(
    rf"(?:[\s,]{{1,4}}{_NAME}){{0,6}}[\s,]{{1,4}}(?:[A-Z]{{2}} )?(\d{{5}}-\d{{4}}|"
    rf"(?!{YEAR}\b)\d{{4,6}}){_END}(?![.,:/-]\d)"
)
_WORTH_A_LOOK = re.compile(r"\d|corner of| (?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Crescent|Terrace|Boulevard)\b")


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compiling takes a tenth of a second, which a process that redacts nothing should not spend."""
    return re.compile(pattern)


def find_latin_addresses(text: str) -> Iterator[Span]:
    if not _WORTH_A_LOOK.search(text):
        return
    streets = [Span("address", *match.span()) for match in _compiled(_STREET).finditer(text)]
    streets += [Span("address", *match.span(match.lastgroup or 0)) for match in _compiled(_INTRODUCED).finditer(text)]
    for _, start, end in merge(streets):
        before = _UNITS_BEFORE.search(text, max(0, start - 60), start)
        after = _UNITS_AFTER.match(text, end)
        end = after.end() if after else end
        yield Span("address", before.start() if before else start, end)
        if postcode := _POSTCODE_AFTER.match(text, end):
            yield Span("address", *postcode.span(1))
