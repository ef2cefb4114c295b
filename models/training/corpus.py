"""Gold documents as labelled sentences on the tokens that the pipeline will make."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...formats.gold.document import GoldDocument, token_spans
from ...text.language import identify_language
from ...text.records import FIELDS, Document, Sentence, Span, split_layers
from ...text.sentences import split_document, split_sentences
from ...text.words import segment_words

_LEAST_LANGUAGE_SHARE = 0.05
# Probabilities (tokens, tags). Those that are kept for millions of tokens are in float16.
Targets = NDArray[np.floating[Any]]


class Labelled(NamedTuple):
    """A sentence's tokens, its outermost names and the names inside them."""

    tokens: list[str]
    outer: list[Span]
    inner: list[Span]
    taught: Targets | None = None
    """If teachers have a say in it, the probability of each tag."""


class LabelledArticle(NamedTuple):
    lang: str
    sentences: list[Labelled]


@dataclass(frozen=True, kw_only=True)
class Corpus:
    name: str
    articles: list[LabelledArticle]
    share: float = 1.0
    """The fraction of the articles that each epoch draws."""

    @property
    def nested(self) -> bool:
        """Whether the corpus marks inner names. If not, it does not train the inner layer."""
        return any(each.inner for article in self.articles for each in article.sentences)

    def draw(self, epoch: int, seed: int) -> list[LabelledArticle]:
        """This epoch's articles; successive epochs go round the whole corpus."""
        order = random.Random(f"{seed} {len(self.articles)}").sample(
            self.articles, len(self.articles)
        )
        count = max(1, round(self.share * len(order)))
        return [order[(epoch * count + index) % len(order)] for index in range(count)]


class UnlabelledArticle(NamedTuple):
    lang: str
    sentences: list[Sentence]


class Unlabelled(NamedTuple):
    name: str
    articles: Iterable[UnlabelledArticle]
    share: float = 1.0


def unlabelled_articles(documents: Sequence[Document]) -> Iterator[UnlabelledArticle]:
    texts = [" ".join(getattr(each, field) or "" for field in FIELDS) for each in documents]
    languages = _languages([each.lang for each in documents], texts)
    for document, lang in zip(documents, languages, strict=True):
        if sentences := split_document(document):
            yield UnlabelledArticle(lang, sentences)


def languages_of(corpora: Sequence[Corpus]) -> list[str]:
    return sorted({article.lang for corpus in corpora for article in corpus.articles})


def sentences_of(corpora: Sequence[Corpus]) -> list[Labelled]:
    return [each for corpus in corpora for article in corpus.articles for each in article.sentences]


def plain_sentences(article: LabelledArticle, *, words: bool) -> list[Sentence]:
    """The sentences as a tagger gets them in a run, with predicted words if it needs words."""
    sentences = [_spaced(each.tokens) for each in article.sentences]
    return [*map(segment_words, sentences)] if words and article.lang == "vi" else sentences


def _spaced(tokens: list[str]) -> Sentence:
    """Gold keeps no offsets, so its tokens are taken to stand apart."""
    return Sentence(tokens, [*range(0, 2 * len(tokens), 2)], [*range(1, 2 * len(tokens), 2)])


def in_words(corpus: Corpus) -> Corpus:
    """The corpus with each predicted word as one token, such as `Hà_Nội`."""
    articles = [
        article._replace(
            sentences=[*map(_in_words, article.sentences, plain_sentences(article, words=True))]
        )
        for article in corpus.articles
    ]
    return replace(corpus, articles=articles)


def _in_words(gold: Labelled, segmented: Sentence) -> Labelled:
    """The sentence as words. A word that crosses a name's edge is cut, to keep labels exact."""
    ranges = [*segmented.word_ranges(), *(span[:2] for span in [*gold.outer, *gold.inner])]
    edges = sorted({edge for each in ranges for edge in each})
    word_at = {edge: index for index, edge in enumerate(edges)}

    def moved(spans: list[Span]) -> list[Span]:
        return [span._replace(start=word_at[span.start], end=word_at[span.end]) for span in spans]

    words = ["_".join(gold.tokens[start:end]) for start, end in pairwise(edges)]
    taught = None if gold.taught is None else gold.taught[edges[:-1]]
    return Labelled(words, moved(gold.outer), moved(gold.inner), taught)


def label_articles(documents: Sequence[GoldDocument]) -> list[LabelledArticle]:
    languages = _languages([each.lang for each in documents], [each.text for each in documents])
    pairs = zip(documents, languages, strict=True)
    return [label_article(replace(each, lang=lang)) for each, lang in pairs]


def _languages(stated: Sequence[str | None], texts: Sequence[str]) -> list[str]:
    """Each text's language.

    If a language is stated for none, and guessed for few of the texts and few of the characters,
    the guess is taken to be wrong, and those texts get the commonest language.
    """
    found = [lang or identify_language(text) for lang, text in zip(stated, texts, strict=True)]
    counts = Counter(found)
    chars: Counter[str] = Counter()
    for lang, text in zip(found, texts, strict=True):
        chars[lang] += len(text)
    trusted = set(stated)
    for sizes in counts, chars:
        trusted |= {lang for lang in sizes if sizes[lang] >= _LEAST_LANGUAGE_SHARE * sizes.total()}
    return [lang if lang in trusted else counts.most_common(1)[0][0] for lang in found]


def label_article(document: GoldDocument) -> LabelledArticle:
    if document.sentences:
        sentences = [each for own in document.sentences for each in _split(document.text, own)]
    else:
        sentences = split_sentences(document.text)
    layers = map(split_layers, token_spans(sentences, document.spans))
    labelled = [
        Labelled(sentence.tokens, _without_overlaps(outer), _without_overlaps(inner))
        for sentence, (outer, inner) in zip(sentences, layers, strict=True)
    ]
    return LabelledArticle(document.lang or identify_language(document.text), labelled)


def _split(text: str, own: Sentence) -> list[Sentence]:
    """Split one of the corpus's own sentences by our rules, keeping the document's offsets."""
    offset = own.starts[0]
    return [
        Sentence(
            part.tokens,
            [offset + start for start in part.starts],
            [offset + end for end in part.ends],
        )
        for part in split_sentences(text[offset : own.ends[-1]])
    ]


def _without_overlaps(spans: Sequence[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in spans:
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return kept
