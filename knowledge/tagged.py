"""A tagged document as the tables hold it, which is all that the resolve pass may rely on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..text.normalize import normalize
from ..text.records import Article, Document, Mention


class SentenceRange(NamedTuple):
    field: str
    sentence_index: int
    start_char: int
    end_char: int


@dataclass(frozen=True, slots=True)
class TaggedDocument:
    document: Document
    sentences: Sequence[SentenceRange]
    """In reading order."""
    mentions: Sequence[Mention]
    """In reading order. What is resolved points to a mention by its index here."""

    @classmethod
    def of(cls, article: Article) -> "TaggedDocument":
        ranges = [
            SentenceRange(each.field, each.index, each.starts[0], each.ends[-1])
            for each in article.sentences
        ]
        return cls(article.document, ranges, article.mentions)


def words_around(tagged: TaggedDocument, mention: Mention, reach: int) -> tuple[str, str]:
    """The text before a mention and after it, in lower case."""
    text = getattr(tagged.document, mention.field)
    before = text[max(0, mention.start_char - reach) : mention.start_char]
    after = text[mention.end_char : mention.end_char + reach]
    return _plain(before), _plain(after)


def _plain(text: str) -> str:
    return (text if text.isascii() else normalize(text).text).lower().replace("\xa0", " ")
