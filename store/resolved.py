"""What the resolve pass made of a document, as rows of its tables."""

from collections.abc import Sequence
from operator import itemgetter

from ..knowledge.facts import Fact, with_mentions
from ..knowledge.facts.claims import Claim
from ..knowledge.facts.offices import Office
from ..knowledge.resolve import Resolution
from . import ids
from .identities.ids import item_id
from .identities.rows import hidden_rows, is_counted, own_story_id, sense_columns, short_hash
from .rows import Row, StoredDocument, vars_of
from .schemas import FACT_TABLES, singular

_STATED = itemgetter("mention_id", "label", "role", "linked_by", "counted")


def resolved_rows(stored: StoredDocument, resolution: Resolution) -> dict[str, list[Row]]:
    """The links have the ids that this document suggests, until the archive is settled."""
    doc_key = stored.doc_key
    story_id = own_story_id(doc_key)
    links = [
        {
            "mention_id": stored.mention_ids[index],
            "doc_key": doc_key,
            "label": meaning.label,
            "role": meaning.role,
            "linked_by": meaning.linked_by,
            "story_id": story_id,
            "counted": is_counted(stored.tagged, index, meaning),
            "sense_id": meaning.sense and sense_columns(meaning.sense)["sense_id"],
            "identity_id": meaning.sense and sense_columns(meaning.sense)["identity_id"],
            "joined_by": meaning.sense and meaning.sense.joined_by,
        }
        for index, meaning in enumerate(resolution.meanings)
        if meaning
    ]
    facts = {
        table: [_fact_row(table, stored, *each) for each in enumerate(getattr(resolution, table))]
        for table in FACT_TABLES
    }
    stated = [(*_STATED(row), not row["sense_id"]) for row in links]
    rows_hash = short_hash(stated, *facts.values())
    hidden = hidden_rows(doc_key, stored.tagged, resolution, rows_hash=rows_hash)
    claims = [_claim_row(stored, each, facts["posts"]) for each in resolution.claims]
    stories = [{"doc_key": doc_key, "story_id": story_id}]
    return hidden | facts | {"links": links, "stories": stories, "_claims": claims}


def _claim_row(stored: StoredDocument, claim: Claim, posts: Sequence[Row]) -> Row:
    post = {} if claim.post is None else posts[claim.post]
    office = claim.office or Office("")
    return {
        "doc_key": stored.doc_key,
        "published": stored.tagged.document.published,
        "person_mention_id": stored.mention_ids[claim.person],
        "says": claim.says.value,
        "day": claim.day,
        **{name: post.get(name) for name in ("post_id", "title", "organisation_mention_id")},
        "role": office.role or None,
        "place_id": office.place and item_id(office.place),
        "home_id": claim.home and item_id(claim.home),
        "is_national": office.is_national,
        "is_single": office.is_single,
    }


def _fact_row(table: str, stored: StoredDocument, number: int, fact: Fact) -> Row:
    kind = singular(table)
    row = {"doc_key": stored.doc_key, f"{kind}_id": ids.digest(kind, stored.doc_key, number)}
    for name, value in vars_of(with_mentions(fact, stored.mention_ids.__getitem__)).items():
        row[f"{name}_mention_id" if name in fact.ROLES else name] = value
    return row
