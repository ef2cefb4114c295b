"""Countries, regions and cities."""

import re
from collections import Counter, defaultdict
from math import log10

from nerbeam.knowledge.names import loose_key

from .drafts import Draft, Drafts, Row

_NATURAL_KINDS = {"admin1": "region", "river": "water", "lake": "water", "sea": "water"}
_CAPITALS = {"Admin-0 capital": 1.5, "Admin-1 capital": 0.5}
# `Georgia, United States` and `Washington (state)`.
_QUALIFIED = re.compile(r"(.+?)(?:, | \()([^,()]+)\)?")
_PROPER = re.compile(r"[A-Z][\w.]+(?: [A-Z][\w.]+)*")
_LARGE_REGION = 4.5
_NEARBY_DEGREES = 0.6


def _territories(drafts: Drafts) -> list[Row]:
    """In the news, Denmark and the Netherlands are the countries, not the realms around them."""
    rows = drafts.rows("countries")
    natural = {
        row["en"]: row["qid"]
        for row in drafts.rows("natural_earth_regions")
        if row["kind"] == "country"
    }
    for row in rows:
        if row["code"] in ("DK", "NL"):
            drafts.by_id.pop(row["qid"], None)
            row["qid"] = natural[row["en"][0]]
    ids = {row["qid"] for row in rows if row["is_country"]}
    return [row for row in rows if row["is_country"] or row["qid"] not in ids]


def add_regions(drafts: Drafts) -> None:
    for row in _territories(drafts):
        drafts.countries[row["code"]] = row["qid"]
        if "-" not in row["code"]:
            drafts.countries |= dict.fromkeys(row["en"], row["qid"])
    for row in drafts.rows("natural_earth_regions"):
        if row["country"] == "VN" or not row["en"]:  # some of its Vietnamese ids are wrong
            continue
        kind = _NATURAL_KINDS.get(row["kind"], "island" if "Island" in row["type"] else "region")
        known = drafts.by_id.get(row["qid"])
        if known and known.kind == "city":
            kind = "city"
        others = [name for name in row["other"] if not name.isupper()]
        draft = drafts.add(row["qid"], "LOC", kind, [row["en"], row["vi"], *others])
        draft.name_vi = draft.name_vi or row["vi"]
        if row["kind"] == "admin1":
            draft.country = draft.part_of = drafts.countries.get(row["country"])
        draft.raise_fame(4.0 if row["kind"] == "sea" else 3.0 if row["kind"] == "admin1" else 2.5)


def add_countries(drafts: Drafts) -> None:
    for row in _territories(drafts):
        code, names = row["code"], _unqualified(row["en"])
        if code in ("ZZ", "EU", "UN") or not names or names == ["Cyberspace"]:
            continue
        is_part = "-" in code and not row["is_country"]
        known = drafts.by_id.get(row["qid"])
        kind = "country" if not is_part else known.kind if known else "region"
        # Its other names include the places that a sanctions list files under the country.
        draft = drafts.add(row["qid"], "LOC", kind if kind in ("country", "city") else "region", [])
        draft.name_en = names[0]
        draft.sure_names += [*names, *row["vi"]]
        draft.name_vi = min(row["vi"], key=len, default=draft.name_vi)
        parent = drafts.countries.get((row["parent"] or "").upper())
        draft.part_of, draft.country = parent, parent if is_part else None
        if row["is_historical"]:
            draft.fame = min(max(draft.fame, 4.5), 6.5)
        else:
            draft.raise_fame(9.0 if row["is_country"] else 5.5 if is_part else 6.5)
            draft.fame = max(draft.fame, 7.0) if code.startswith("US-") else draft.fame


def _unqualified(names: list[str]) -> list[str]:
    """The names without brackets. The state of Georgia has only such as `Georgia (USA)`."""
    plain = [name for name in names if "(" not in name]
    return plain or [name.partition(" (")[0] for name in names[:1]]


def place_wikidata_items(drafts: Drafts) -> None:
    """Find each item's country, and a town's region, in its classes, description and aliases."""
    regions: dict[str, Draft] = {}
    for draft in sorted(drafts, key=lambda draft: draft.fame):
        if draft.kind == "region" and draft.country and draft.name_en:
            regions[draft.name_en] = draft
    for draft in drafts:
        if draft.kind == "country" or draft.country:
            continue
        qualifiers = [match[2] for name in draft.aliases if (match := _QUALIFIED.fullmatch(name))]
        named = _PROPER.findall(draft.about) + (qualifiers if draft.label != "PER" else [])
        countries = [*filter(None, (drafts.countries.get(name) for name in named if len(name) > 2))]
        if draft.kind in ("region", "water", "land") and len(set(countries)) > 1:
            continue  # it spans them
        draft.country = next(iter(countries), None)
        region = next((regions[name] for name in named if name in regions), None)
        if region and region is not draft and draft.country in (None, region.country):
            draft.country = region.country
            # A large region's description names the states in it.
            is_large = draft.kind == "region" and draft.fame >= _LARGE_REGION
            draft.part_of = region.kb_id if draft.label == "LOC" and not is_large else None
        if draft.kind == "former country":
            draft.fame -= 2


def add_cities(drafts: Drafts) -> None:
    regions = _regions_by_name(drafts)
    located = [row for row in drafts.rows("natural_earth_cities") if row["en"]]
    for row in located:
        others = [name for name in row["other"] if name and not name.isupper()]
        is_country = row["qid"] in drafts.by_id and drafts.by_id[row["qid"]].kind == "country"
        if is_country:
            continue
        draft = drafts.add(row["qid"], "LOC", "city", [row["en"], row["vi"], *others])
        draft.name_vi = draft.name_vi or row["vi"]
        draft.country = drafts.countries.get(row["country"])
        region = regions.get((draft.country, loose_key(row["admin1"] or "")))
        draft.part_of = region.kb_id if region else draft.part_of or draft.country
        draft.raise_fame(_city_fame(row["population"] or 0) + _CAPITALS.get(row["type"], 0))
    _add_geonames(drafts, located)
    for draft in drafts:
        if draft.kind == "city" and draft.name_en:
            region = regions.get((draft.country, loose_key(draft.name_en)))
            # `Kyiv` alone is the city, but `Victoria` is not a small town in another state.
            if region and region.fame < 7 and (draft.part_of == region.kb_id or draft.fame >= 4.5):
                region.short_names.append(draft.name_en)
                region.fame = min(region.fame, draft.fame)


def _regions_by_name(drafts: Drafts) -> dict[tuple[str | None, str], Draft]:
    """By country and name. An alias counts only if no other region of the country has it."""
    bearers: defaultdict[tuple[str | None, str], list[Draft]] = defaultdict(list)
    regions = sorted((each for each in drafts if each.kind == "region"), key=lambda each: each.fame)
    for region in regions:
        for key in dict.fromkeys(map(loose_key, region.names())):
            bearers[region.country, key].append(region)
    found = {key: same[0] for key, same in bearers.items() if len(same) == 1}
    return found | {(each.country, loose_key(each.name_en or "")): each for each in regions}


def _add_geonames(drafts: Drafts, located: list[Row]) -> None:
    """A city of GeoNames ranks the town of that name and country, or else is added."""
    rows = [row for row in drafts.rows("geonames_cities15000") if row["country"] != "VN"]
    uses = Counter(loose_key(row["name"]) for row in rows)
    taken = {row["geonameid"] for row in located}
    places = drafts.by_name("LOC")
    cities: defaultdict[str, list[Row]] = defaultdict(list)
    for row in located:
        cities[row["country"]].append(row)
    for row in sorted(rows, key=lambda row: -row["population"]):
        key, country = loose_key(row["name"]), drafts.countries.get(row["country"])
        same = [each for each in places[key] if each.country in (None, country)]
        towns = [each for each in same if each.kind in ("city", "village")]
        fame = _city_fame(row["population"])
        if row["geonameid"] in taken:
            continue
        if len(towns) == 1 and uses[key] == 1:
            towns[0].country = country
            towns[0].raise_fame(fame)
        elif not same and (row["population"] >= 100_000):
            draft = drafts.add(f"geonames:{row['geonameid']}", "LOC", "city", [row["name"]])
            draft.country, draft.fame = country, fame - 0.5
            draft.part_of = _region_around(drafts, row, cities[row["country"]]) or country


def _region_around(drafts: Drafts, row: Row, cities: list[Row]) -> str | None:
    """The region that all the nearby cities are in, if there are several."""
    nearby = [
        drafts.by_id[city["qid"]].part_of
        for city in cities
        if max(abs(city["lat"] - row["lat"]), abs(city["lon"] - row["lon"])) < _NEARBY_DEGREES
    ]
    return nearby[0] if len(nearby) > 1 and len(set(nearby)) == 1 else None


def _city_fame(population: int) -> float:
    return max(1.5, 2 * log10(max(population, 1)) - 6.7)
