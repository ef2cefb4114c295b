"""Resolves one article for callers who have no tables."""

import logging
from dataclasses import replace
from typing import Any

from ..knowledge.facts import with_mentions
from ..knowledge.identities.meanings import Meaning
from ..knowledge.resolve import resolve_document
from ..knowledge.tagged import TaggedDocument
from ..store.identities.ids import first_id
from ..store.rows import entity_id_of
from ..store.schemas import FACT_TABLES
from ..text.records import Article, MentionLink
from .resolving import MACHINE_FAULTS, failure_wording, load_knowledge
from .settings import Resolving

_log = logging.getLogger(__name__)


def mentions_and_facts(article: Article, resolving: Resolving) -> dict[str, Any]:
    """By the names of their tables. As in a run, a rule that fails leaves the mentions."""
    knowledge = load_knowledge(resolving)
    mentions = [replace(each, entity_id=entity_id_of(each)) for each in article.mentions]
    try:
        resolution = resolve_document(TaggedDocument.of(article), knowledge)
    except MACHINE_FAULTS:
        raise
    except Exception as error:
        _log.warning("warning: %s", failure_wording(error, article.document))
        return {"mentions": mentions}
    pairs = zip(mentions, resolution.meanings, strict=True)
    mentions = [replace(mention, link=_link(meaning)) for mention, meaning in pairs]
    facts = {
        table: [with_mentions(fact, mentions.__getitem__) for fact in getattr(resolution, table)]
        for table in FACT_TABLES
    }
    return {"mentions": mentions, **facts}


def _link(meaning: Meaning | None) -> MentionLink | None:
    if not meaning or not meaning.sense:
        return None
    item = meaning.item
    return MentionLink(
        identity_id=first_id(meaning.sense),
        label=meaning.sense.label,
        name=meaning.renamed or (item and item.name) or meaning.merged_into or meaning.spelling,
        name_vi=item.name_vi if item else None,
        name_en=item.name_en if item else None,
        kb_id=item.kb_id if item else None,
        role=meaning.role,
        linked_by=meaning.linked_by,
    )
