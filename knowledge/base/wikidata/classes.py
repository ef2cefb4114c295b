"""Wikidata's common classes, by id. A name's last word would mislead: `body of water`."""

Kind = tuple[str, str | None]

HUMAN = "Q5"
_KINDS: dict[Kind, str] = {
    ("LOC", "country"): "Q6256 Q3624078",
    ("LOC", "former country"): "Q3024240",
    ("LOC", "city"): "Q515 Q3957 Q1549591 Q5119 Q15284 Q484170 Q747074",
    ("LOC", "village"): "Q532 Q5084 Q123705",
    ("LOC", "region"): "Q35657 Q82794 Q56061",
    ("LOC", "island"): "Q23442 Q33837",
    ("LOC", "water"): "Q15324 Q4022 Q23397 Q355304 Q47521 Q165 Q39594 Q1377943",
    ("LOC", "land"): "Q8502 Q54050 Q46831 Q39816",
    ("LOC", "site"): "Q1370598 Q16970 Q32815 Q44539 Q41176 Q55488 Q1248784 Q33506 Q483110",
    ("ORG", "company"): "Q4830453 Q783794 Q891723 Q6881511 Q22687 Q46970",
    ("ORG", "agency"): "Q327333 Q192350 Q66344",
    ("ORG", "party"): "Q7278",
    ("ORG", "school"): "Q3918 Q3914 Q9826 Q875538",
    ("ORG", "football team"): "Q476028",
    ("ORG", "band"): "Q215380",
    ("ORG", "outlet"): "Q11032 Q192283",
}
KIND_OF_CLASS = {qid: kind for kind, ids in _KINDS.items() for qid in ids.split()}
# Most of the dump: papers, taxa, genes, stars, chemicals, works and Wikimedia's own pages.
NEVER_NAMED = frozenset(
    """Q13442814 Q16521 Q7187 Q8054 Q523 Q318 Q113145171 Q11173 Q4167836 Q4167410 Q11266439
    Q13406463 Q13433827 Q3305213 Q482994 Q134556 Q101352 Q202444 Q871232 Q3331189""".split()
)
# These sound like a place or an organisation, and say nothing: `area of law`, `school of thought`.
SILENT = frozenset(
    """Q12015335 Q1756157 Q1936384 Q81517619 Q1387659 Q3048444 Q177634 Q2742167 Q28790362 Q2989352
    Q52110228 Q200538""".split()
)
