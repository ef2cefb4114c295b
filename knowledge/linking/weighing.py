"""Scores each meaning of a name by the article around it, and chooses one or none.

Scores are on the scale of fame. A meaning wins if it reaches `ENOUGH` and leads by `LEAD`.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...text.language import is_vietnamese_syllable
from ..base import Item
from ..base.item import OWN_ID_PREFIX, TRUSTED, VIETNAM
from ..base.offices import offices_by_head
from ..names import folded, is_acronym
from ..topics import TEAM_SPORTS
from .candidates import DEMONYM, OFFICE, SHORT_FORM, Candidate, candidates
from .context import Context, holders, is_national, sport_of_team
from .cues import Cues
from .features import Feature

ENOUGH = 4.0
LEAD = 1.0
_LEAD_AMONG_TEAMS = 2.5
_PREMISES = ("hospital", "school", "agency")
_WELL_KNOWN = 6.5
_KNOWN_CITY, _KNOWN = 5.0, 4.0
_SHORT_WORD_CHARS = 9
_UNITED_STATES = "Q30"


class Name(NamedTuple):
    """Mentions that are alike in all this are linked alike."""

    text: str
    key: str
    label: str
    cues: Cues
    is_sure: bool
    """Whether the tagger was sure of the label."""


class Choice(NamedTuple):
    candidate: Candidate
    score: float


def choose(choices: Sequence[Choice], name: Name, enough: float = ENOUGH) -> Choice | None:
    ranked = sorted(choices, key=lambda choice: -choice.score)
    fitting = [
        choice
        for choice in ranked
        if choice.candidate.item.label == name.label and choice.score >= ENOUGH
    ]
    if users := [choice for choice in fitting if choice.candidate.item.is_users]:
        ranked = users
    elif fitting:
        # A user's firm called `Hòa Bình` has no claim on the mentions of the province.
        ranked = [choice for choice in ranked if choice.candidate.item.fame < TRUSTED]
    if not ranked or ranked[0].score < enough:
        return None
    best = ranked[0]
    for other in ranked[1:]:
        if best.score - other.score < _lead(best, other) and _are_rivals(best, other):
            return None
    return _users_double(best, ranked) or best


def _users_double(best: Choice, choices: Sequence[Choice]) -> Choice | None:
    """The user's only row of this name, however little known, where our item has no public id."""
    ours = best.candidate.item
    if ours.is_users or not ours.kb_id.startswith(OWN_ID_PREFIX):
        return None
    doubles = [
        choice
        for choice in choices
        if (item := choice.candidate.item).is_users
        and item.label == ours.label
        and (item.country == ours.country or not item.country or not ours.country)
    ]
    return doubles[0] if len(doubles) == 1 else None


def _lead(best: Choice, other: Choice) -> float:
    """Fame says little about which of a city's two teams is meant."""
    pair = (best.candidate, other.candidate)
    are_teams = all(each.rule == SHORT_FORM and sport_of_team(each.item) for each in pair)
    return _LEAD_AMONG_TEAMS if are_teams else LEAD


def _are_rivals(one: Choice, other: Choice) -> bool:
    """A ward and the one that it became, or a town and its district, are nearly one place."""
    first, second = one.candidate.item, other.candidate.item
    if first.kb_id in (second.successor_id, second.part_of):
        return False
    if second.kind == "ward" and second.since and first.part_of == second.part_of != first.country:
        return False
    return second.kb_id not in (first.successor_id, first.part_of)


def score(candidate: Candidate, name: Name, context: Context) -> float:
    return candidate.merit + sum(each.weight for each in features(candidate, name, context))


def features(candidate: Candidate, name: Name, context: Context) -> list[Feature]:
    found = [
        *_label_features(candidate, name, context),
        _date_feature(candidate.item, context),
        *_wording_features(candidate, name, context),
        *_support(candidate, name, context),
        _sport_feature(candidate, name, context),
    ]
    return [each for each in found if each]


def _wording_features(
    candidate: Candidate, name: Name, context: Context
) -> Iterator[Feature | None]:
    item, cues = candidate.item, name.cues
    if cues.is_language and item.label == "LOC":
        yield Feature.LANGUAGE
    if cues.is_inner and candidate.rule == DEMONYM:
        yield Feature.INNER_DEMONYM
    if candidate.lacks_accents and context.has_accents:
        yield _missing_accents(name.key)
    if cues.is_qualified and candidate.rule == SHORT_FORM and item.kind == "region":
        yield Feature.QUALIFIED_REGION
    if cues.is_fragment and item.kind != "country":
        yield Feature.FRAGMENT
    if _is_surname(candidate) and not context.sport:
        yield Feature.SURNAME
    is_bare_ward = item.kind == "ward" and candidate.merit <= item.fame
    if is_bare_ward and (cues.is_inner or name.text[0].islower()):
        yield Feature.BARE_WARD
    if cues.is_namesake and item.kind != "country":
        yield Feature.NAMED_AFTER_PERSON if item.label == "PER" else Feature.NAMED_AFTER_THING


def _is_surname(candidate: Candidate) -> bool:
    """Its other bearers are of the same country, so that is no support."""
    return candidate.item.label == "PER" and candidate.rule == SHORT_FORM


def _missing_accents(key: str) -> Feature | None:
    words = key.split()
    if not all(map(is_vietnamese_syllable, words)):
        return Feature.WORD_LACKS_ACCENTS if len(key) < _SHORT_WORD_CHARS else None
    return {1: Feature.SYLLABLE_LACKS_ACCENTS, 2: Feature.PAIR_LACKS_ACCENTS}.get(len(words))


def _label_features(candidate: Candidate, name: Name, context: Context) -> Iterator[Feature]:
    item = candidate.item
    if candidate.rule == DEMONYM:
        if name.label != "MISC":
            yield Feature.DEMONYM_AS_PERSON if name.label == "PER" else Feature.DEMONYM_AS_NAME
    elif item.label == name.label:
        return
    elif name.label == "LOC" and (item.kind in _PREMISES or candidate.rule == OFFICE):
        yield Feature.PREMISES
    elif name.label == "ORG" and item.label == "LOC" and _may_be_named_after(item, name, context):
        yield Feature.NAMED_AFTER_PLACE
    elif candidate.is_classified and name.label in ("LOC", "ORG", "MISC"):
        yield Feature.CLASSIFIED
    elif name.label == "PER" and item.label == "LOC" and not item.is_users:
        yield Feature.PERSON_AS_PLACE
    else:
        other = Feature.OTHER_SURE_LABEL if name.is_sure else Feature.OTHER_LABEL
        yield Feature.__members__.get(f"{name.label}_AS_{item.label}", other)
        if candidate.rule == SHORT_FORM:
            yield Feature.RELABELLED_SHORT_FORM


def _may_be_named_after(place: Item, name: Name, context: Context) -> bool:
    """Teams, colleges and firms take the names of places: `Ohio State`, `Hòa Bình`."""
    if context.sport in TEAM_SPORTS or name.key.endswith(" state"):
        return True
    is_bare = name.key == folded(place.name)
    return name.is_sure and is_bare and place.country == VIETNAM


def _date_feature(item: Item, context: Context) -> Feature | None:
    if context.day is None:
        return Feature.MAY_NOT_EXIST_YET if item.since else None
    if item.since and context.day < item.since:
        return Feature.NOT_YET
    if item.until and context.day > item.until:
        return Feature.ABOLISHED_WARD if item.kind == "ward" else Feature.ABOLISHED
    return None


def _support(candidate: Candidate, name: Name, context: Context) -> Iterator[Feature | None]:
    """The strongest support that the article's other names give, or what they say against it."""
    item = candidate.item
    around = holders(context.bases, item)
    if name.cues.within and _is_address(around, name, context):
        yield Feature.ADDRESS
        if around[0].kind != "country" and _is_address(around[:1], name, context):
            yield Feature.NEAREST_IN_ADDRESS
    elif item.kind in ("city", "village") and _is_followed_by_state(name, context):
        yield Feature.OTHER_ADDRESS
    elif _is_another_countrys(item, name, context):
        yield Feature.ABROAD
    elif context.names(item.kb_id, besides=name.key):
        yield Feature.NAMED_OTHERWISE
    elif nearby := _place_nearby(item, around, name, context):
        yield nearby
        if nearby is Feature.SIBLING_NAMED and name.cues.is_listed:
            yield Feature.LISTED_WITH_STATES
    else:
        if item.country == VIETNAM and item.kind == "ward" and context.has_provinces():
            yield Feature.OTHER_PROVINCES
        if item.country and item.country != item.kb_id:
            yield _country_feature(candidate, name, context)


def _is_followed_by_state(name: Name, context: Context) -> bool:
    """Only of the United States, whose towns are named after those of the whole world."""
    found = [each for place in name.cues.within[:1] for each in candidates(context.bases, place)]
    best = max(found, key=lambda each: each.merit, default=None)
    is_state = best and (best.item.kind, best.item.country) == ("region", _UNITED_STATES)
    return bool(is_state) and not name.cues.is_listed


def _is_another_countrys(item: Item, name: Name, context: Context) -> bool:
    """`Bộ Ngoại giao` is Vietnam's only where the article is about Vietnam."""
    if item.kind != "agency" or item.country != VIETNAM or name.key not in offices_by_head():
        return False
    return name.cues.is_qualified or not context.is_set_in(VIETNAM, besides=name.key)


def _place_nearby(
    item: Item, around: Sequence[Item], name: Name, context: Context
) -> Feature | None:
    for depth, holder in enumerate(each for each in around if each.kind != "country"):
        ids = filter(None, (holder.kb_id, holder.successor_id))
        if any(context.implies(kb_id, besides=name.key) for kb_id in ids):
            is_parent = depth == 0 and holder.kind != "province"
            return Feature.PARENT_NAMED if is_parent else Feature.REGION_NAMED
    if item.kind == "region" and item.fame >= _WELL_KNOWN and context.has_sibling(item):
        return Feature.SIBLING_NAMED
    has_parts = item.label == "LOC" and item.kind != "country"
    if has_parts and context.implies(item.kb_id, besides=name.key):
        return Feature.PART_NAMED
    return None


def _country_feature(candidate: Candidate, name: Name, context: Context) -> Feature | None:
    item = candidate.item
    is_there = context.is_set_in(item.country or "", besides=name.key)
    if item.country == VIETNAM and item.label == "LOC":
        is_doubtful = candidate.rule == SHORT_FORM or item.kind == "ward"
        return Feature.IN_VIETNAM if is_there else Feature.OUTSIDE_VIETNAM if is_doubtful else None
    if is_there:
        return None if _is_surname(candidate) else Feature.COUNTRY_NAMED
    if _is_lookalike(item, name, context):
        return Feature.LOOKALIKE
    is_known = item.fame >= (_KNOWN_CITY if item.kind == "city" else _KNOWN)
    is_doubtful = (candidate.rule == SHORT_FORM or not is_known) and item.fame < TRUSTED
    return Feature.OTHER_COUNTRIES if is_there is False and is_doubtful else None


def _is_lookalike(place: Item, name: Name, context: Context) -> bool:
    """Chinese towns have Vietnamese names, which villages share: `An Sơn` is Anshan, and a ward."""
    is_minor = place.label == "LOC" and place.fame < _WELL_KNOWN and place.country != VIETNAM
    return is_minor and any(
        each.item.country == VIETNAM for each in candidates(context.bases, name.text)
    )


def _is_address(around: Sequence[Item], name: Name, context: Context) -> bool:
    """Whether a place that follows the name holds the item, as in `Paris, Texas`."""
    ids = {kb_id for each in around for kb_id in (each.kb_id, each.successor_id)}
    return any(
        each.item.kb_id in ids
        or (each.item.kind == "province" and each.item.successor_id in ids - {None})
        for place in name.cues.within
        for each in candidates(context.bases, place)
    )


def _is_football_by_default(team: Item, name: Name) -> bool:
    """`Đội tuyển Lào` may as well be the volleyball players, or pupils at an olympiad."""
    called = folded(name.cues.fuller_name or name.text)
    is_unstated = "tuyển" in called and "bóng đá" not in called
    return is_unstated and team.kind == "football team" and is_national(team)


def _may_be_football(context: Context) -> bool:
    return context.sport == "football" or (context.sport is None and context.is_brief)


def _sport_feature(candidate: Candidate, name: Name, context: Context) -> Feature | None:
    item = candidate.item
    if sport := sport_of_team(item):
        if _is_football_by_default(item, name) and not _may_be_football(context):
            return Feature.UNSTATED_SPORT
        if context.sport is None and context.topic == "business":
            return Feature.TEAM_IN_BUSINESS
        if context.sport is None:
            return Feature.TEAM_OUTSIDE_SPORT if candidate.rule == SHORT_FORM else None
        if sport == context.sport:
            has_initials = is_acronym(name.text) and name.key.endswith("fc")
            return Feature.CLUB_INITIALS if has_initials else Feature.SAME_SPORT
        return None if sport == "team" else Feature.OTHER_SPORT
    if item.fame >= _WELL_KNOWN or item.kind in ("federation", "outlet") or not context.sport:
        return None
    if item.label == "PER" and item.kind:
        is_player = item.kind in ("athlete", "footballer")
        return Feature.PLAYER_IN_SPORT if is_player else Feature.NON_PLAYER_IN_SPORT
    is_body = name.label == item.label == "ORG"
    return Feature.BODY_IN_SPORT if is_body and context.sport in TEAM_SPORTS else None
