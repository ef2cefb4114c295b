"""Labels and kinds, from the English names of Wikidata's classes and from its descriptions."""

import re
from collections.abc import Sequence

# The first that fits wins. A pattern matches the end of a class, less any `of France`.
_CLASSES = [
    ("ORG", "american football team", "american football team"),
    ("ORG", "football team", "association football (club|team)|(?<!rules )football (club|team)"),
    ("ORG", "rugby team", r"rugby \w+ (club|team)"),
    ("ORG", "cricket team", "cricket (club|team)"),
    ("ORG", "baseball team", "baseball team"),
    ("ORG", "basketball team", "basketball team"),
    ("ORG", "hockey team", "hockey team"),
    ("ORG", "volleyball team", "volleyball team"),
    ("ORG", "international body", "(international|intergovernmental|regional) organi[sz]ation"),
    ("LOC", "former country", "historical country|former country|empire|colony|dynasty"),
    ("LOC", "country", "sovereign state"),
    (
        "LOC",
        "city",
        "city|town|capital|municipality|comune|commune|settlement|borough|seat|metropolis"
        "|populated place|urban area|municipiu",
    ),
    ("LOC", "village", "village|parish|community|neighborhood|suburb|township|locality|place"),
    (
        "LOC",
        "region",
        "state|province|region|county|oblast|prefecture|governorate|territory|republic|canton"
        "|country|continent|territorial entity|voivodeship|krai|area|emirate|district",
    ),
    ("LOC", "island", "island|archipelago|island group|atoll|peninsula"),
    ("LOC", "water", "river|lake|sea|ocean|bay|gulf|strait|canal|reservoir"),
    ("LOC", "land", "mountain|mountain range|volcano|desert|valley|plateau|planet"),
    ("ORG", "party", "party"),
    ("ORG", "school", "university|college|school|educational institution|academy|conservatory"),
    (
        "ORG",
        "outlet",
        "newspaper|magazine|news agency|broadcaster|(television|radio) (station|channel|network)"
        "|specialty channel|periodical|journal|website|social networking service",
    ),
    (
        "ORG",
        "company",
        "business|company|enterprise|manufacturer|airline|bank|developer|publisher|corporation"
        "|brand|marque|chain|record label|conglomerate|firm|exchange|studio|subsidiary|brewery",
    ),
    (
        "ORG",
        "agency",
        "agency|ministry|executive departments?|legislature|parliament|court|government|senate"
        "|(upper|lower) house|army|navy|forces?|police|council|authority|military branch",
    ),
    ("ORG", "team", "team|sports? club"),
    ("ORG", "band", "musical (group|duo|ensemble)|band|girl group|orchestra"),
    (
        "ORG",
        None,
        "organi[sz]ation|institute|institution|association|society|body|federation|union"
        "|foundation|committee|hospital|think tank|alliance",
    ),
    (
        "LOC",
        "site",
        "airport|stadium|venue|arena|museum|building|palace|castle|park|bridge|square|street"
        "|tower|skyscraper|cathedral|temple|attraction|ground",
    ),
    ("MISC", "competition", "league|cup|championships?|tournament|competition|sporting event"),
    ("MISC", "event", "war|festival|treaty|holiday|conflict|revolution|pageant"),
    ("MISC", "award", "awards?|prize"),
    ("MISC", "religion", "religion|denomination"),
    ("MISC", "product", "software|operating system|automobile model|browser|aircraft family|index"),
]
_PEOPLE = {
    "athlete": "(?:basketball|baseball|tennis|hockey|rugby|american football) (?:player|coach)"
    "|cricketer|golfer|boxer|athlete|cyclist|swimmer|racing driver|quarterback",
    "footballer": "footballer|(?:football|soccer) (?:player|manager|coach)",
    "politician": "politician|president of|prime minister|senator|governor|statesman|diplomat",
    "artist": "act(?:or|ress)|singer|musician|rapper|composer|film|comedian|songwriter|writer",
    "executive": "business(?:man|woman)|entrepreneur|investor|magnate",
}
_CLASS_PATTERNS = [
    (label, kind, re.compile(rf"\b(?:{ending})$")) for label, kind, ending in _CLASSES
]
_PEOPLE_PATTERN = re.compile("|".join(rf"\b(?P<{kind}>{words})" for kind, words in _PEOPLE.items()))
_QUALIFIER = re.compile(r" (?:of|in|for|with|from|based|located|and|by|that|which) |[,(;]")
_VIETNAMESE_UNIT = re.compile(
    r"(?:(?P<province>province|municipality)|(?P<ward>.*(?:commune|ward).*)"
    r"|(?P<district>.*district.*)) of vietnam"
)
_NO_THING = re.compile(r"fictional|wikimedia|film genre|\btype of|\bclass of")


def kind_of_class(
    classes: Sequence[str], known: Sequence[tuple[str, str | None]] = ()
) -> tuple[str, str | None] | None:
    """The label and kind for things of these classes, or None for what the news does not name.

    `known` are the kinds of further classes, which need no reading.
    """
    lowered = [each.lower() for each in classes]
    if any(map(_NO_THING.search, lowered)):
        return None
    if unit := next(filter(None, map(_VIETNAMESE_UNIT.fullmatch, lowered)), None):
        return "LOC", unit.lastgroup
    heads = [_QUALIFIER.split(each, maxsplit=1)[0].strip() for each in lowered]
    for label, kind, pattern in _CLASS_PATTERNS:
        if (label, kind) in known or any(map(pattern.search, heads)):
            return label, kind
    return None


def kind_of_person(description: str) -> str | None:
    match = _PEOPLE_PATTERN.search(description.lower())
    return match and match.lastgroup
