"""Compares a list's year of birth and organisation with what the news says. No hit is hidden."""

from collections.abc import Sequence

from ...formats.watchlist import Listed
from ...knowledge.listed import spellings_of
from ...store.identities.lookup import years_of_birth
from ..index import Index
from .named import Finding, match_identities

_TOGETHER = """
SELECT DISTINCT query, identity_id
FROM matched JOIN employers USING (query) JOIN names ON names.identity = matched.identity
JOIN appearances person ON person.identity = matched.identity
SEMI JOIN appearances body ON body.identity = employers.identity AND body.doc = person.doc
"""


def checks_of(
    index: Index, listed: Sequence[Listed], findings: Sequence[Finding]
) -> dict[tuple[int, str | None], str]:
    """By the number of the query and the `identity_id`."""
    pairs = {(each.query, each.identity_id) for each in findings if each.identity_id}
    born = years_of_birth(index.snapshot, {own for query, own in pairs if listed[query].born})
    together = set()
    if any(each.organisation for each in listed):
        match_identities(index, "employers", [spellings_of(e.organisation or "") for e in listed])
        together = set(index.run(_TOGETHER))

    def check(query: int, identity_id: str) -> str:
        remarks, year = [], listed[query].born
        if year and (years := born.get(identity_id)):
            # An age gives the year only to within one.
            agrees = any(abs(year - each) <= 1 for each in years)
            remarks.append("year of birth agrees" if agrees else f"born about {min(years)}")
        if listed[query].organisation:
            is_beside = (query, identity_id) in together
            remarks.append(f"{'named' if is_beside else 'never named'} with the organisation")
        return "; ".join(remarks)

    return {pair: remark for pair in pairs if (remark := check(*pair))}
