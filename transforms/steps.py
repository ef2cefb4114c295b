"""The stages as plain functions on shards. The transforms and `nerbeam tag` both use these."""

import threading
from collections.abc import Mapping
from dataclasses import replace
from time import perf_counter

from ..models.loading import load_tagger
from ..models.tagger import Tagger, tag_or_blame
from ..store.staging import Tally
from ..text.formats.fields import document_fault
from ..text.language import identify_language
from ..text.mentions import decode_mentions
from ..text.records import Article
from ..text.sentences import split_document
from ..text.words import segment_words
from .settings import Tagging
from .shards import Shard, failed, for_each_article

# Runners share a process among threads, and neither tokenizers nor piece caches allow that.
_TAGGING = threading.Lock()


def split(shard: Shard, tagging: Tagging) -> Shard:
    def step(article: Article) -> Article:
        document = article.document
        if fault := document_fault(document):
            return failed(article, "read", fault)
        sample = f"{document.title or ''}\n{document.text[:4000]}"
        lang = document.lang or identify_language(sample, tagging.models)
        if lang not in tagging.models:
            reason = f"the language is {lang}, which no model covers; add --model {lang}=NAME"
            return failed(article, "language", reason)
        return Article(replace(document, lang=lang), split_document(document))

    shard = for_each_article(shard, "sentences", step)
    tokens = sum(len(each.tokens) for article in shard.articles for each in article.sentences)
    return replace(shard, tally=shard.tally + Tally(tokens=tokens))


def segment(shard: Shard, tagging: Tagging) -> Shard:
    def step(article: Article) -> Article:
        if article.document.lang != "vi" or not (tagging.words or tagging.models["vi"].needs_words):
            return article
        return replace(article, sentences=[*map(segment_words, article.sentences)])

    return for_each_article(shard, "words", step)


def load_taggers(tagging: Tagging) -> dict[str, Tagger]:
    return {lang: load_tagger(spec, tagging.runtime) for lang, spec in tagging.models.items()}


def tag(shard: Shard, taggers: Mapping[str, Tagger]) -> Shard:
    articles = list(shard.articles)
    waiting: dict[Tagger, list[int]] = {}
    for index, article in enumerate(articles):
        if not article.error:
            waiting.setdefault(taggers[article.document.lang or ""], []).append(index)
    with _TAGGING:
        started = perf_counter()
        for tagger, indexes in waiting.items():
            results = tag_or_blame(tagger, [articles[index].sentences for index in indexes])
            for index, result in zip(indexes, results, strict=True):
                if isinstance(result, str):
                    articles[index] = failed(articles[index], "tag", result)
                else:
                    articles[index] = replace(articles[index], spans=result)
    return shard.advanced("tag", articles, started)


def decode(shard: Shard, tagging: Tagging) -> Shard:
    def step(article: Article) -> Article:
        mentions = decode_mentions(
            article.document, article.sentences, article.spans, min_score=tagging.min_score
        )
        return replace(article, mentions=mentions, spans=())

    return for_each_article(shard, "decode", step)


def extract(shard: Shard, tagging: Tagging) -> Shard:
    """Every stage in turn, with no pipeline around them."""
    segmented = segment(split(shard, tagging), tagging)
    return decode(tag(segmented, load_taggers(tagging)), tagging)
