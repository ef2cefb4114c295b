"""Fine-tunes a transformer on gold corpora and saves it as a model folder."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import torch
from transformers import AutoTokenizer

from ...evaluation.counts import Counts
from ...text.errors import UsageError
from ...text.normalize import strip_diacritics
from ...text.records import Sentence, split_layers
from ..calibration import fit_calibration
from ..hardware import pick_device
from ..manifest import INNER_HEAD, Manifest, read_manifest, write_manifest
from ..transformer.general import GeneralEncoder
from ..transformer.pieces import PieceEncoder
from ..transformer.tagger import TransformerTagger
from ..transformer.weights import TwoLayerHead, load_inner_head, load_model, save_model
from .corpus import Corpus
from .examples import ExampleMaker, tag_names
from .loop import fit
from .vocabulary import prune_vocabulary

_log = logging.getLogger(__name__)

CHECKPOINT = "checkpoint.safetensors"
_WINDOW_PIECES = 192

Scored = list[tuple[float, bool]]


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    epochs: int = 3
    learning_rate: float = 1.5e-4
    batch_pieces: int = 1024
    context_pieces: int = 128
    augment: bool = False
    vocabulary_size: int | None = None
    int8: bool = False
    seed: int = 0


def train_transformer(
    corpora: Sequence[Corpus],
    dev: Sequence[Corpus],
    *,
    base: Path,
    output: Path,
    settings: TrainingSettings,
    device: str = "auto",
    vocabulary_tokens: Iterable[str] = (),
) -> dict[str, float]:
    """Train from the checkpoint in `base`, save to `output`, and return each dev corpus's F1."""
    outer_tags, inner_tags = tag_names(corpora, "outer"), tag_names(corpora, "inner")
    if not outer_tags:
        raise UsageError("the gold files hold no names to learn from")
    torch.manual_seed(settings.seed)
    device = pick_device(device)
    model = _new_classifier(base, outer_tags, inner_tags, device)
    tokenizer = AutoTokenizer.from_pretrained(base)
    if settings.vocabulary_size:
        counts = _count_tokens(corpora, vocabulary_tokens, augment=settings.augment)
        tokenizer = prune_vocabulary(model, tokenizer, counts, settings.vocabulary_size)
    # Frozen, the pieces that training never sees keep their meaning beside those that it does.
    model.get_input_embeddings().weight.requires_grad = False
    model.to(device)

    manifest = Manifest(
        languages=sorted(
            {article.lang for corpus in corpora for article in corpus.articles}
            | set(read_manifest(base).languages)
        ),
        unit="token",
        scheme="iob2",
        context_pieces=settings.context_pieces,
        window_pieces=min(_WINDOW_PIECES, model.config.max_position_embeddings - 2),
        inner_tags=inner_tags,
    )
    pieces = PieceEncoder.of(tokenizer)
    maker = ExampleMaker(
        encoder=pieces,
        outer_tags=outer_tags,
        inner_tags=inner_tags,
        context=settings.context_pieces,
        window=manifest.window_pieces - 2,
        augment=settings.augment,
    )
    tagger = TransformerTagger(GeneralEncoder(model), pieces, outer_tags, manifest)
    scores: dict[str, float] = {}
    judged: dict[str, Scored] = {}

    def score_dev(epoch: int) -> None:
        judged.clear()
        for corpus in dev:
            counts, layers = _judge(tagger, corpus)
            for layer, scored in layers.items():
                judged.setdefault(layer, []).extend(scored)
            scores[corpus.name] = counts.f1
            _log.info("epoch %d: F1 %.4f on %s", epoch + 1, scores[corpus.name], corpus.name)

    output.mkdir(parents=True, exist_ok=True)
    described = [asdict(settings), str(base), [(each.share, each.articles) for each in corpora]]
    fit(
        model,
        lambda epoch: maker.epoch(corpora, epoch, seed=settings.seed, budget=settings.batch_pieces),
        epochs=settings.epochs,
        learning_rate=settings.learning_rate,
        checkpoint=output / CHECKPOINT,
        fingerprint=hashlib.sha256(json.dumps(described).encode()).hexdigest(),
        after_epoch=score_dev,
    )
    if not scores:
        score_dev(settings.epochs - 1)
    save_model(model.cpu(), output, int8=settings.int8)
    tokenizer.save_pretrained(output)
    if tokenizer.is_fast:
        tokenizer.backend_tokenizer.save(str(output / "tokenizer.json"), pretty=False)
    lines = {layer: fit_calibration(scored) for layer, scored in judged.items()}
    write_manifest(output, replace(manifest, calibration=lines))
    (output / CHECKPOINT).unlink()
    return scores


def _new_classifier(base: Path, outer_tags: list[str], inner_tags: list[str], device: str) -> Any:
    """The base's encoder under new heads, which start from the base's rows for tags that it has."""
    old, _ = load_model(base)
    model, _ = load_model(
        base,
        id2label=dict(enumerate(outer_tags)),
        ignore_mismatched_sizes=True,
        # On a CPU, the fused attention kernel's backward pass halves the speed of training.
        attn_implementation="eager" if device == "cpu" else None,
    )
    old_tags = [old.config.id2label[index] for index in range(old.config.num_labels)]
    _inherit(model.classifier, outer_tags, old.classifier, old_tags)
    if inner_tags:
        inner = torch.nn.Linear(model.classifier.in_features, len(inner_tags))
        if (base / INNER_HEAD).exists():
            _inherit(inner, inner_tags, load_inner_head(base), read_manifest(base).inner_tags)
        model.classifier = TwoLayerHead(model.classifier, inner)
    return model


def _inherit(head: Any, tags: list[str], old_head: Any, old_tags: list[str]) -> None:
    with torch.no_grad():
        head.weight.normal_(std=0.02)
        head.bias.zero_()
        for row, tag in enumerate(tags):
            if tag in old_tags:
                head.weight[row] = old_head.weight[old_tags.index(tag)]
                head.bias[row] = old_head.bias[old_tags.index(tag)]


def _count_tokens(
    corpora: Sequence[Corpus], unlabelled: Iterable[str], *, augment: bool
) -> Counter[str]:
    counts = Counter(unlabelled)
    for corpus in corpora:
        for article in corpus.articles:
            tokens = [token for sentence in article.sentences for token in sentence.tokens]
            counts.update(tokens)
            if augment and article.lang == "vi":
                counts.update(strip_diacritics(" ".join(tokens)).lower().split())
    return counts


def _judge(tagger: TransformerTagger, corpus: Corpus) -> tuple[Counts, dict[str, Scored]]:
    """The counts of outermost names, and each layer's scores beside whether they were right."""
    documents = [
        [Sentence(each.tokens, [], []) for each in article.sentences] for article in corpus.articles
    ]
    counts = Counts()
    scored: dict[str, Scored] = {"outer": [], "inner": []}
    for article, tagged in zip(corpus.articles, tagger.tag(documents), strict=True):
        for sentence, spans in zip(article.sentences, tagged, strict=True):
            layers = dict(zip(scored, split_layers(spans), strict=True))
            for layer, predicted in layers.items():
                gold = {span[:3] for span in getattr(sentence, layer)}
                scored[layer] += [(span.score, span[:3] in gold) for span in predicted]
                if layer == "outer":
                    counts += Counts.of(gold, {span[:3] for span in predicted})
    return counts, scored if corpus.nested else {"outer": scored["outer"]}
