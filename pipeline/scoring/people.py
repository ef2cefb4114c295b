"""Tags, resolves and groups raw text as a run would, to score the identities."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ...evaluation.identities import Grouped, score_identities
from ...evaluation.metrics import Metrics
from ...formats.gold.people import GoldPerson, PeopleGold, read_people
from ...knowledge.identities.bridges import group_senses
from ...knowledge.identities.sense import Sense
from ...knowledge.resolve import Knowledge, resolve_document
from ...transforms.settings import Tagging
from .predict import tag_documents
from .settings import EvaluationSettings


def score_people(files: Sequence[Path], settings: EvaluationSettings) -> Metrics:
    golds = [gold for file in files for gold in read_people(file)]
    labelled, articles = gold_senses(golds, settings.tagging, settings.bases)
    group_of = {sense: group for group in group_senses(articles) for sense in group.senses}
    # A name that the tagger missed is joined to nothing.
    mentions = [
        Grouped(each.person, group_of[sense] if sense else number, each.is_accused)
        for number, (each, sense) in enumerate(labelled)
    ]
    missed = sum(sense is None for _, sense in labelled)
    return score_identities(mentions) | {"documents": len(golds), "names_missed": missed}


def gold_senses(
    golds: Sequence[PeopleGold], tagging: Tagging, bases: Sequence[Path] = ()
) -> tuple[list[tuple[GoldPerson, Sense | None]], Counter[Sense]]:
    """The sense of each labelled name, and the number of articles that have each sense."""
    knowledge = Knowledge.open(bases)
    labelled = []
    articles: Counter[Sense] = Counter()
    for gold, tagged in zip(
        golds, tag_documents([each.document for each in golds], tagging), strict=True
    ):
        meanings = resolve_document(tagged, knowledge).meanings
        senses = [
            (mention, meaning.sense)
            for mention, meaning in zip(tagged.mentions, meanings, strict=True)
            if meaning and meaning.sense
        ]
        articles.update({sense for _, sense in senses})
        for each in gold.people:
            start, end = each.name
            own = (
                sense
                for mention, sense in senses
                if sense.label == "PER" and mention.start_char < end and start < mention.end_char
            )
            labelled.append((each, next(own, None)))
    return labelled, articles
