"""One pass over the articles' text: it fills in sentences, and finds what the tagger did not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
from ahocorasick_rs import BytesAhoCorasick

from ...knowledge.listed import Spelling
from ...store.parts import part_key
from ...text.folding import Folded, fold_word
from ...text.normalize import visible
from ...text.records import FIELDS
from ...text.sentences import split_sentences
from ..index import Index
from .named import Finding

TEXT_ONLY = "text only"
_CONTEXT_CHARACTERS = 400
_UNNAMED = """
SELECT query, doc, any_value(place), any_value(written), doc_key, published::DATE, story
FROM in_text JOIN articles USING (doc) ANTI JOIN (
    SELECT query, doc FROM appearances JOIN matched USING (identity) SEMI JOIN in_text USING (doc)
) USING (query, doc)
WHERE run_id > ? GROUP BY ALL ORDER BY query, published::DATE DESC NULLS LAST, doc DESC
"""


def read_texts(
    index: Index,
    findings: Sequence[Finding],
    spellings: Sequence[Sequence[Spelling]],
    since: str | None,
    most: int,
) -> list[Finding]:
    """Gives the stories that have a name in their text, and no identity for it."""
    searcher, waiting = _Searcher(spellings), defaultdict(list)
    for each in findings:
        waiting[each.doc].append(each)
    unnamed: list[Finding] = []
    stories: dict[int, dict[int, Finding]] = defaultdict(dict)
    parts = "SELECT DISTINCT doc >> 32 FROM articles WHERE run_id > ? ORDER BY 1 DESC"
    for (part,) in index.run(parts, [since or ""]):
        rows = index.snapshot.read(part_key("documents", part), ["doc_id", "url", *FIELDS])
        first = (part << 32) + 1
        own = [each for doc in waiting if doc >> 32 == part for each in waiting[doc]]
        if (seen := searcher.search(rows, first)).num_rows:
            index.connection.register("in_text", seen)
            for query, doc, place, written, key, day, story in index.run(_UNNAMED, [since or ""]):
                found = Finding(query, TEXT_ONLY, doc, key, day, place, written)
                if stories[query].setdefault(story, found) is found and len(stories[query]) <= most:
                    own.append(found)
                    unnamed.append(found)
        articles = rows.take(pa.array([each.doc - first for each in own], pa.int64())).to_pylist()
        for each, article in zip(own, articles, strict=True):
            _fill(each, article)
    for each in unnamed:
        each.stories = len(stories[each.query])
    return unnamed


class _Searcher:
    def __init__(self, spellings: Sequence[Sequence[Spelling]]) -> None:
        self._wanted: dict[bytes, list[tuple[int, Spelling]]] = defaultdict(list)
        for query, own in enumerate(spellings):
            for each in own:
                if each.is_distinctive:
                    self._wanted[b" %s " % b" ".join(map(fold_word, each.words))].append(
                        (query, each)
                    )
        self._patterns = list(self._wanted)
        self._automaton = BytesAhoCorasick(self._patterns)

    def search(self, rows: pa.Table, first_doc: int) -> pa.Table:
        found: dict[tuple[int, int], tuple[list[int], str]] = {}
        for number, field in reversed([*enumerate(FIELDS)] if self._patterns else []):
            texts = rows[field].fill_null("").to_pylist()
            for row, start, end, wanted in self._matches(texts):
                for query, spelling in wanted:
                    key, written = (query, first_doc + row), texts[row][start:end]
                    if key not in found and spelling.is_written_as(written):
                        found[key] = [number, start, end], visible(written)
        columns = zip(*((*key, *value) for key, value in found.items()), strict=True)
        return pa.table(
            dict(zip(["query", "doc", "place", "written"], map(list, columns), strict=False))
        )

    def _matches(self, texts: list[str]) -> Iterator[tuple[int, int, int, Any]]:
        for offset in range(0, len(texts), 1000):
            folded = Folded(texts[offset : offset + 1000])
            matches = self._automaton.find_matches_as_indexes(folded.content, overlapping=True)
            places = folded.places([(start + 1, end - 1) for _, start, end in matches])
            for (pattern, _, _), (row, start, end) in zip(matches, places, strict=True):
                yield offset + row, start, end, self._wanted[self._patterns[pattern]]


def _fill(found: Finding, article: dict[str, Any]) -> None:
    field, start, end = found.place
    text = article[FIELDS[field]]
    if found.match == TEXT_ONLY:
        left = max(0, start - _CONTEXT_CHARACTERS)
        sentences = split_sentences(text[left : end + _CONTEXT_CHARACTERS])
        bounds = [(left + each.starts[0], left + each.ends[-1]) for each in sentences]
        own = [at for pair in bounds if pair[0] < end and start < pair[1] for at in pair]
        start, end = min([start, *own]), max([end, *own])
    found.sentence = " ".join(visible(text[start : min(end, start + 2000)]).split())
    found.doc_id, found.url = article["doc_id"], article["url"]
    found.headline = visible(article["title"] or "") or None
