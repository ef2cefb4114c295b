"""Fine-tunes a transformer on gold and on what teachers say, and saves it as a model folder."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file

from ...formats.gold import map_label
from ...text.errors import UsageError
from ...text.normalize import strip_diacritics
from ..checkpoints import find_checkpoint, pinned
from ..hardware import prepare_torch
from ..info import EXITS, ModelInfo, write_model_info
from ..transformer.exits import Stopping
from ..transformer.layers import has_fast_path
from ..transformer.loading import load_tokenizer, model_info, read_config
from ..transformer.pieces import PieceEncoder
from ..transformer.tagger import TransformerTagger
from ..transformer.weights import load_adapter, save_model
from . import shaping
from .adapters import add_adapters, save_adapter
from .corpus import Corpus, Unlabelled, in_words, languages_of
from .examples import ExampleMaker
from .exits import fit_exits
from .judging import Judge
from .loop import CHECKPOINT, fingerprint, fit
from .settings import TransformerSettings
from .student import Student
from .targets import Labels, labels_of
from .teaching import Faculty, find_teacher
from .vocabulary import prune_vocabulary, take_vocabulary

_log = logging.getLogger(__name__)

_WINDOW_PIECES = 192
# A new classifier has further to go than the adapters under it.
_ADAPTER_CLASSIFIER_BOOST = 3.0
_SHAPES = "BERT, RoBERTa, XLM-R and ELECTRA models"


@dataclass(frozen=True, kw_only=True)
class Material:
    """All that a transformer learns from."""

    gold: Sequence[Corpus]
    unlabelled: Sequence[Unlabelled] = ()
    renamed: Mapping[str, str] = field(default_factory=dict)
    """What `--map-label` does to the teachers' labels."""
    vocabulary_tokens: Iterable[str] = ()


def train_transformer(
    material: Material, judge: Judge, output: Path, settings: TransformerSettings, device: str
) -> None:
    base = find_checkpoint(settings.base)
    tokenizer = load_tokenizer(find_checkpoint(settings.vocabulary_from or settings.base))
    has_exits = _check_shape(base, settings, material)
    if not has_exits and not settings.epochs:
        raise UsageError(f"with no --epochs, only exits are fitted, and those are for {_SHAPES}")
    faculty = _faculty(settings, material, device)
    labels = labels_of(material.gold) | faculty.labels
    info = _info(base, settings, material, labels)
    corpora = faculty.complete(material.gold, labels)
    if info.unit == "word":
        corpora = [*map(in_words, corpora)]
    corpora += [faculty.teach(each, labels, info.unit) for each in material.unlabelled]
    info = replace(info, languages=sorted({*info.languages, *languages_of(corpora)}))

    torch.manual_seed(settings.seed)
    device = prepare_torch(device)
    model = shaping.with_classifiers(base, labels, device, merge=not settings.adapter)
    if settings.vocabulary_from:
        take_vocabulary(model, find_checkpoint(settings.vocabulary_from))
    if settings.vocabulary_size:
        counts = _count_tokens(corpora, material.vocabulary_tokens, augment=settings.augment)
        tokenizer = prune_vocabulary(model, tokenizer, counts, settings.vocabulary_size)
    if info.marks_capitals and not model_info(base).marks_capitals:
        shaping.add_capitals_mark(model)
    if settings.layers:
        # Exits have taught the first layers to tag on their own. An adapter could not bridge gaps.
        first = (base / EXITS).exists() or settings.adapter
        shaping.keep_layers(model, settings.layers, first=first)
    if settings.width:
        model = shaping.narrowed(model, settings.width)
    # Frozen, the pieces that training never sees keep their meaning beside those that it does.
    # Narrowed, they have lost much of that meaning. In a model with few layers and few pieces,
    # all of them are seen, and they must hold what the lost layers knew.
    is_small = settings.width or (settings.layers and settings.vocabulary_size)
    model.get_input_embeddings().weight.requires_grad = bool(is_small)
    if settings.adapter:
        add_adapters(model, load_adapter(base), device)
    exits = shaping.new_exits(model, labels) if has_exits else torch.nn.ModuleDict()
    student = Student(model, exits, labels, Stopping.of(info, len(labels.outer_tags))).to(device)

    pieces = PieceEncoder.of(tokenizer, marks_capitals=info.marks_capitals)
    maker = ExampleMaker(encoder=pieces, labels=labels, info=info, settings=settings)
    tagger = TransformerTagger(student, pieces, labels.outer_tags, info)
    batches_of = lru_cache(maxsize=1)(partial(maker.epoch, corpora))
    if exits and not (output / CHECKPOINT).exists():
        fit_exits(student, batches_of(0))

    def score(epoch: int) -> None:
        student.take_share_of_work()
        judge.score(tagger, words=info.unit == "word", epoch=epoch)
        if exits and (share := student.take_share_of_work()):
            _log.info("the exits leave %.0f%% of the work", 100 * share)

    fit(
        student,
        batches_of,
        student.loss,
        epochs=settings.epochs,
        learning_rate=settings.learning_rate,
        checkpoint=output / CHECKPOINT,
        fingerprint=fingerprint(settings, corpora),
        after_epoch=score,
        classifier_boost=_ADAPTER_CLASSIFIER_BOOST if settings.adapter else 1.0,
    )
    _save(student.cpu(), tokenizer, output, settings)
    write_model_info(output, replace(info, calibration=judge.calibration()))
    (output / CHECKPOINT).unlink(missing_ok=True)


def _check_shape(base: Path, settings: TransformerSettings, material: Material) -> bool:
    """Refuse what the base's architecture cannot do, and say whether the model gets exits."""
    for name in ("width", "vocabulary_size", "vocabulary_from", "int8"):
        if settings.adapter and getattr(settings, name):
            raise UsageError(f"--{name.replace('_', '-')} changes the base, which --adapter keeps")
    if has_fast_path(read_config(base)):
        by_default = bool(material.unlabelled) or (base / EXITS).exists()
        return by_default if settings.exits is None else settings.exits
    for name in ("exits", "capitals", "layers", "width", "adapter"):
        if getattr(settings, name):
            raise UsageError(f"--{name} is for {_SHAPES}")
    return False


def _faculty(settings: TransformerSettings, material: Material, device: str) -> Faculty:
    """The teachers that were named, or else the base if it tags names."""
    teachers = [*map(find_teacher, settings.teacher)]
    if not teachers and (material.unlabelled or not settings.only_gold_labels):
        with suppress(UsageError):
            teachers = [find_teacher(settings.base)]
    if material.unlabelled and not teachers:
        raise UsageError("--unlabelled needs a --teacher, or a --base that tags names")
    kept = labels_of(material.gold)

    def rename(label: str) -> str:
        new = map_label(label, material.renamed)
        return "O" if settings.only_gold_labels and new not in kept.outer + kept.inner else new

    return Faculty(teachers, rename, device)


def _info(
    base: Path, settings: TransformerSettings, material: Material, labels: Labels
) -> ModelInfo:
    old = model_info(base)
    name, digest = None, None
    if settings.adapter:
        name, digest = (old.base, old.base_digest) if old.base else pinned(settings.base)
    return ModelInfo(
        base=name,
        base_digest=digest,
        languages=old.languages,
        # Gold keeps no offsets, so it does not show which of its tokens form compounds.
        unit="token" if material.gold and old.unit != "word" else old.unit,
        scheme="iob2",
        context_pieces=settings.context_pieces,
        window_pieces=min(_WINDOW_PIECES, old.window_pieces)
        if settings.epochs
        else old.window_pieces,
        inner_tags=labels.inner_tags,
        relabel_below=settings.relabel_below,
        marks_capitals=settings.capitals or old.marks_capitals,
        exit_doubt=_given_or(settings.exit_doubt, old.exit_doubt),
        exit_name_doubt=_given_or(settings.exit_name_doubt, old.exit_name_doubt),
        exit_neighbours=settings.exit_neighbours or old.exit_neighbours,
    )


def _given_or(given: float | None, inherited: float) -> float:
    return inherited if given is None else given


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


def _save(student: Student, tokenizer: Any, output: Path, settings: TransformerSettings) -> None:
    if student.exits:
        save_file(student.exits.state_dict(), output / EXITS)
    if settings.adapter:
        save_adapter(student.model, output)
        return
    save_model(student.model, output, int8=settings.int8)
    tokenizer.save_pretrained(output)
    if tokenizer.is_fast:
        tokenizer.backend_tokenizer.save(str(output / "tokenizer.json"), pretty=False)
