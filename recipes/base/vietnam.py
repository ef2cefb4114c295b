"""Vietnam's provinces, districts and wards, before and after the mergers of July 2025."""

import re
from collections import defaultdict
from datetime import date

from nerbeam.knowledge.base.item import VIETNAM
from nerbeam.knowledge.names import folded, loose_key
from nerbeam.text.normalize import strip_diacritics, tones_early

from .drafts import Draft, Drafts

_MERGER, _EVE = date(2025, 7, 1), date(2025, 6, 30)
_UNIT = re.compile(r"(Tỉnh|Thành phố|Quận|Huyện|Thị xã|Thị trấn|Phường|Xã|Đặc khu) (.+)", re.I)
_ENGLISH = {"quận": "District", "huyện": "District", "thị xã": "Town"}


def add_vietnam(drafts: Drafts) -> None:
    abroad = [draft for draft in drafts if draft.label == "LOC"]
    old, new = _add_provinces(drafts)
    districts = _add_districts(drafts, old, abroad)
    _add_wards(drafts, new, districts)


def _split(name: str) -> tuple[str, str]:
    match = _UNIT.fullmatch(tones_early(" ".join(name.split())))
    if not match:
        raise ValueError(f"{name!r} does not say what unit it is")
    return match[1].lower(), match[2].lstrip("0")


def _unit(drafts: Drafts, kb_id: str, kind: str, name: str, parent: Draft | None) -> Draft:
    """A unit with its official name. What other sources called it is dropped."""
    unit, bare = _split(name)
    draft = Draft(kb_id, "LOC", kind=kind, name_vi=f"{unit.capitalize()} {bare}", country=VIETNAM)
    draft.part_of = parent.kb_id if parent else VIETNAM
    if not bare.isdigit():
        draft.sure_names = [bare]
        if kind != "ward" and "ắk" in bare:  # `Đăk Lăk` is as common as `Đắk Lắk`
            draft.sure_names += [bare.replace("ắk", "ăk"), bare.replace("ắk", "ắc")]
    drafts.by_id[kb_id] = draft
    return draft


def _add_provinces(drafts: Drafts) -> tuple[dict[str, Draft], dict[str, Draft]]:
    """The provinces by their old codes, and those that remain by their new ones."""
    rows = drafts.rows("vn_provinces")
    old, new = {}, {}
    for row in rows:
        draft = old[row["old_code"]] = _unit(drafts, row["qid"], "province", row["old_name"], None)
        draft.sure_names.append(draft.name_vi or "")
        draft.name_vi = _split(row["old_name"])[1]
        draft.name_en, draft.fame = strip_diacritics(draft.name_vi), 7.5
        if row["old_name"] == row["new_name"]:
            new[row["new_code"]] = draft
    for row in rows:
        if row["old_name"] != row["new_name"]:
            old[row["old_code"]].successor_id = new[row["new_code"]].kb_id
            old[row["old_code"]].until = _EVE
    return old, new


def _add_districts(
    drafts: Drafts, provinces: dict[str, Draft], others: list[Draft]
) -> dict[str, Draft]:
    rows = {row["districtCode"]: row for row in drafts.rows("vn_admin_before_2025")}
    uses = defaultdict(list)
    for code, row in rows.items():
        uses[loose_key(_split(row["district"])[1])].append(code)
    # Other sources' places in Vietnam give a district its Wikidata id, or would be its double.
    province_ids = {province.kb_id for province in provinces.values()}
    province_keys = {loose_key(province.name_vi or "") for province in provinces.values()}
    ids: dict[str, str] = {}
    for other in sorted(others, key=lambda other: other.fame):
        keys = {loose_key(name) for name in other.names()}
        is_doubled = bool(keys & (uses.keys() | province_keys))
        is_here = other.country == VIETNAM or (not other.country and _is_vietnamese(other))
        if is_here and (is_doubled or other.kind == "city") and other.kb_id not in province_ids:
            del drafts.by_id[other.kb_id]
            codes = uses.get(loose_key(other.name_vi or other.name_en or ""), [])
            if len(codes) == 1 and other.kind == "city" and other.kb_id.startswith("Q"):
                ids[codes[0]] = other.kb_id
    districts = {}
    for code, row in rows.items():
        unit, bare = _split(row["district"])
        province, is_city = provinces[row["provinceCode"]], unit == "thành phố"
        kb_id = ids.get(code, f"vn-district:{code}")
        draft = _unit(drafts, kb_id, "city" if is_city else "district", row["district"], province)
        plain = strip_diacritics(bare)
        draft.fame = 5.0 if is_city else 4.7 if unit != "huyện" else 4.3
        # A city lives on in the news, though it is no longer a unit.
        draft.until = None if is_city else _EVE
        draft.name_en = f"{plain} {_ENGLISH.get(unit, 'City')}"
        if bare.isdigit():
            draft.name_en, draft.sure_names = f"District {bare}", [f"Q.{bare}"]
        elif loose_key(bare) in province_keys:
            draft.short_names, draft.sure_names = draft.sure_names, []
        elif is_city:
            draft.sure_names.append(draft.name_vi or "")
            draft.name_vi, draft.name_en = bare, plain
        districts[code] = draft
    return districts


def _is_vietnamese(place: Draft) -> bool:
    return bool(re.search("[đĐơư\u1ea0-\u1ef9]", place.name_en or ""))


def _add_wards(drafts: Drafts, provinces: dict[str, Draft], districts: dict[str, Draft]) -> None:
    islands = {
        (drafts.by_id[each.part_of or ""].successor_id or each.part_of, folded(name)): each
        for each in districts.values()
        for name in each.sure_names
    }
    new = {}
    for row in drafts.rows("vn_admin_2025"):
        unit, bare = _split(row["ward"])
        province = provinces[row["provinceCode"]]
        if unit == "đặc khu" and (island := islands.get((province.kb_id, folded(bare)))):
            island.sure_names.append(f"Đặc khu {bare}")  # the same island, under a new title
            island.until, new[row["wardCode"]] = None, island
            continue
        ward = _unit(drafts, f"vn-ward:{row['wardCode']}", "ward", row["ward"], province)
        ward.fame, ward.since, new[row["wardCode"]] = 1.5, _MERGER, ward
    successors = defaultdict(set)
    for row in drafts.rows("vn_admin_old_to_new"):
        successors[row["old_ward_code"]].add(row["new_ward_code"])
    for row in drafts.rows("vn_admin_before_2025"):
        if not row["ward"]:
            continue
        kb_id, district = f"vn-old-ward:{row['wardCode']}", districts[row["districtCode"]]
        ward = _unit(drafts, kb_id, "ward", row["ward"], district)
        ward.fame, ward.until = 1.5, _EVE
        heirs = [new[code] for code in sorted(successors[row["wardCode"]]) if code in new]
        if len(heirs) > 1:  # a ward that was split has a successor only if one kept its name
            heirs = [heir for heir in heirs if heir.sure_names == ward.sure_names]
        ward.successor_id = heirs[0].kb_id if len(heirs) == 1 else None
