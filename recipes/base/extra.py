"""A later extract of Wikidata, which counts the Wikipedias that have a page on each thing."""

import re
from math import log2

from nerbeam.knowledge.base.kinds import kind_of_class, kind_of_person

from .drafts import Drafts, Row

_GROUPS = [
    (r"^company|brands-and-companies|restaurant-chains|airlines", ("ORG", "company")),
    (r"^newspapers|^tv-channels|^social-networking", ("ORG", "outlet")),
    (r"^football competition", ("MISC", "competition")),
    (r"^football-clubs", ("ORG", "football team")),
    (r"^f1-teams", ("ORG", "team")),
    (r"^mobile-apps|^operating-systems|^web-browsers", ("MISC", "product")),
    (r"^stadiums", ("LOC", "site")),
    (r"(?:presidents|prime-ministers|chancellors)-taking-office", ("PER", "politician")),
    (r"^person|^nobel-laureates|^famous-(?!monarchs)", ("PER", None)),
]
# Of these there are thousands, and the news names few.
_LEAST_SITELINKS = {"PER": 30, "band": 70, "site": 45, "event": 80, "product": 40, "award": 50}
_LEAST_SITELINKS |= {"former country": 120, "city": 60, "village": 200, "land": 80, "region": 60}
_FEWEST_SITELINKS = 15
# A source that counts none lists only what is in the news.
_UNCOUNTED_FAME = 3.2
_MOST_FAME = 6.5


def add_extra(drafts: Drafts) -> None:
    for row in drafts.rows("wikidata_extra"):
        sitelinks, name = row.get("sitelinks"), row["label_en"]
        fame = min(_MOST_FAME, log2(sitelinks) - 1.5) if sitelinks else _UNCOUNTED_FAME
        if known := drafts.by_id.get(row["qid"]):
            known.raise_fame(fame if known.label != "LOC" else 0)
            known.aliases += row["en"]
            continue
        label, kind = _label_and_kind(row)
        least = _LEAST_SITELINKS.get(
            kind or "", _LEAST_SITELINKS.get(label or "", _FEWEST_SITELINKS)
        )
        if not label or name.islower() or (sitelinks and sitelinks < least):
            drafts.leave_out(row["qid"], row["en"])
            continue
        draft = drafts.add(row["qid"], label, kind, [name, *row["en"]])
        draft.fame = fame
        draft.about = "; ".join([*row.get("types", ()), row.get("description") or ""])


def _label_and_kind(row: Row) -> tuple[str | None, str | None]:
    types, description = row.get("types") or [], row.get("description") or ""
    group = next((own for words, own in _GROUPS if re.search(words, row.get("group") or "")), None)
    as_person = kind_of_person(description) or kind_of_person(" ".join(types))
    is_person = "human" in types or (group and group[0] == "PER")
    if is_person or (as_person and "film" not in description and len(row["label_en"].split()) > 1):
        is_described = is_person or not kind_of_class(types or [description])
        if is_described and (is_person or not row.get("group")):
            return "PER", as_person or (group and group[1])
    return group or kind_of_class(types or [description]) or (None, None)
