"""Universities and agencies, brands, football clubs and Vietnam's listed companies."""

import re

from nerbeam.knowledge.base.item import VIETNAM
from nerbeam.knowledge.names import loose_key

from .drafts import Drafts

_RESEARCH_KINDS = {
    "education": "school",
    "government": "agency",
    "company": "company",
    "healthcare": "hospital",
}
_IN_THE_NEWS = "US GB AU CA SG NZ CN JP KR".split()
_CLUB_FORM = re.compile(
    r"(?<![\w.])(?:[A-Z]\.? ?){1,3}[CKFSV]\.?(?![\w.])|\b(?:Football Club|Calcio|Club|Vf[BL]|1\.)"
    r"|\b(?:18|19|0)\d+\b|\(.*\)"
)
_CLUB_EPITHET = re.compile(
    r" (?:United|City|Town|Rovers|Wanderers|County|Athletic|Albion|Hotspur|County Cricket Club)$"
    r"|^(?:Borussia|Olympique(?: de)?|Real|Racing|Sporting|Stade|Werder|Eintracht|Bayer) "
)
_FRANCHISES = ("baseball team", "basketball team", "hockey team", "american football team")
_LEGAL_FORM = re.compile(
    r"^(?:(?:Tổng )?Công ty|Tập đoàn|Ngân hàng)(?: Cổ phần| Thương mại Cổ phần)?(?: Tập đoàn)? "
    r"| - (?:CTCP|Công ty Cổ phần)$",
    re.I,
)


def add_research_bodies(drafts: Drafts) -> None:
    for row in drafts.rows("ror_orgs"):
        known = drafts.by_id.get(row["qid"])
        kind = next(filter(None, map(_RESEARCH_KINDS.get, row["types"])), None)
        is_university = kind == "school" and "University" in row["name"]
        is_in_news = kind in ("agency", "company") and row["country"] in _IN_THE_NEWS[:2]
        is_in_news |= is_university and row["country"] in _IN_THE_NEWS
        if known and known.label != "ORG":
            continue
        if not (known or row["country"] == "VN" or is_in_news):
            drafts.leave_out(row["qid"], [row["name"]])
            continue
        name = re.sub(r" \(.*\)$", "", row["name"])
        names = [name, *row["vi"], *row["acronyms"], *(row["names"] if known else [])]
        draft = drafts.add(row["qid"], "ORG", (known and known.kind) or kind, names)
        draft.name_vi = draft.name_vi or next(iter(row["vi"]), None)
        draft.country = drafts.countries.get(row["country"])
        draft.raise_fame(3.5 if row["country"] == "VN" else 2.0)


def add_brands(drafts: Drafts) -> None:
    for row in drafts.rows("brands_operators_nsi"):
        known, about = drafts.by_id.get(row["qid"]), row["description"] or ""
        is_large = re.search(r"multinational|international|global|bank|airline|manufact", about)
        if (known and known.label != "ORG") or not (known or row["in_vn"] or is_large):
            drafts.leave_out(row["qid"], [row["label"]])
            continue
        names = [row["label"], *row["vi"], *(row["names"] if row["in_vn"] else [])]
        draft = drafts.add(row["qid"], "ORG", (known and known.kind) or "company", names)
        draft.raise_fame(4.0 if row["in_vn"] or "multinational" in about else 2.0)
        named = map(drafts.countries.get, re.findall(r"[A-Z]\w{2,}(?: [A-Z]\w+)*", about))
        draft.country = draft.country or next(filter(None, named), None)


def add_clubs(drafts: Drafts) -> None:
    for row in drafts.rows("football_teams"):
        known = drafts.by_id.get(row["qid"])
        if known and known.label != "ORG":
            continue
        if known or row["external_ids"] >= 3 or row["country"] == "Vietnam":
            draft = drafts.add(row["qid"], "ORG", "football team", [row["name"]])
            draft.country = drafts.countries.get(row["country"], draft.country)
            # The more databases list a club, the better known it is.
            draft.raise_fame(min(6.0, 1.0 + 0.55 * row["external_ids"]))
    places = drafts.by_name("LOC")
    for draft in drafts:
        name = draft.name_en or ""
        if not (draft.kind or "").endswith(" team") or "national" in name:
            continue
        plain = " ".join(_CLUB_FORM.sub("", name.replace(" County Cricket Club", "")).split())
        draft.aliases.append(plain)
        if (town := _CLUB_EPITHET.sub("", plain)) != plain or " " not in plain:
            draft.short_names.append(town)
        if draft.kind in _FRANCHISES:
            words = name.split()
            towns = (" ".join(words[:size]) for size in range(len(words) - 1, 0, -1))
            if home := next((town for town in towns if places[loose_key(town)]), None):
                draft.short_names += [home, name.removeprefix(home).strip()]


def add_listed_companies(drafts: Drafts) -> None:
    """A company that another source has keeps its Wikidata id. Otherwise its ticker is its id."""
    known = drafts.by_name("ORG")
    in_vietnam = {row["qid"] for row in drafts.rows("brands_operators_nsi") if row["in_vn"]}
    in_vietnam |= {
        each.kb_id for each in drafts if (each.country, each.kind) == (VIETNAM, "company")
    }
    for row in drafts.rows("vn_listed_companies"):
        name, short = " ".join(row["name"].split()), " ".join(row["short"].split())
        # Only a bank is matched by its other names. Those of a group include its subsidiaries.
        keys = [loose_key(each) for each in (short, name, row["ticker"])]
        same = [
            each
            for key in keys
            for each in known[key]
            if each.kb_id in in_vietnam
            and (name.startswith("Ngân hàng") or loose_key(each.name_en or "") == key)
        ]
        kb_id = same[0].kb_id if same else f"ticker:{row['ticker']}"
        draft = drafts.add(kb_id, "ORG", "company", [])
        draft.name_vi, draft.country = name, VIETNAM
        draft.aliases += [short, _LEGAL_FORM.sub("", name)]
        draft.aliases.append(row["ticker"])
        draft.short_names.append(row["ticker"])
        draft.raise_fame(3.5 if row["exchange"] == "VNINDEX" else 2.5)
