"""Reads the sentences around quotations, with each passage in marks as a single phrase."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from ...tagged import TaggedDocument
from ..phrases import Clause, Phrase, names_by_sentence, read_clause
from ..phrases.kinds import Kind
from ..phrases.lexicon import Lexicon
from .marks import Passage, find_passages


@dataclass(kw_only=True)
class Stretch:
    """A sentence, or the sentences that a quotation joins."""

    field: str
    text: str
    """All of the field."""
    start: int
    end: int
    lexicon: Lexicon
    names: list[Phrase]
    passages: list[Passage]
    speakers: list[int | None]
    """One for each quotation that has been attributed so far."""

    @cached_property
    def clause(self) -> Clause:
        """A quotation's `ref` is its index in `passages`. Names inside one are left out."""
        quotes = [
            Phrase(Kind.QUOTE, passage.opening, passage.closing, ref=index)
            for index, passage in enumerate(self.passages)
        ]
        known = sorted([*quotes, *self.names], key=lambda phrase: phrase.start)
        return read_clause(self.text, self.start, self.end, known, self.lexicon)


def find_stretches(tagged: TaggedDocument, lexicon: Lexicon) -> Iterator[Stretch]:
    """None if the document has no passage in marks."""
    fields = {sentence.field for sentence in tagged.sentences}
    passages = {name: find_passages(getattr(tagged.document, name)) for name in fields}
    if not any(passages.values()):
        return
    names = names_by_sentence(tagged)
    for name, sentences in groupby(tagged.sentences, key=lambda sentence: sentence.field):
        text = getattr(tagged.document, name)
        waiting = passages[name][::-1]
        stretch = None
        for sentence in sentences:
            if stretch is None or sentence.start_char >= stretch.end:
                if stretch:
                    yield stretch
                stretch = Stretch(
                    field=name,
                    text=text,
                    start=sentence.start_char,
                    end=sentence.end_char,
                    lexicon=lexicon,
                    names=[],
                    passages=[],
                    speakers=[],
                )
            stretch.end = max(stretch.end, sentence.end_char)
            stretch.names += names.get((name, sentence.sentence_index), ())
            while waiting and waiting[-1].opening < stretch.end:
                stretch.passages.append(passage := waiting.pop())
                stretch.start = min(stretch.start, passage.opening)
                stretch.end = max(stretch.end, passage.closing)
        if stretch:
            yield stretch
