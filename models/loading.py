"""Checks the user's choice of models on the driver, and loads them where they run."""

import pkgutil
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from ..store.storage import Storage, is_remote
from ..store.storage.copies import local_copy
from ..text.errors import NerbeamError, UsageError, describe
from ..text.language import language_code
from .checkpoints import (
    BUNDLED,
    DEFAULT_STORAGE,
    find_checkpoint,
    is_bundled,
    is_on_hub,
    is_table,
    model_digest,
)
from .hub import hub_snapshot
from .info import SEGMENTER, read_model_info
from .tagger import Runtime, Tagger

# Each names a module with `check(folder) -> needs words` and `load(folder, runtime) -> Tagger`.
ARCHITECTURES = {
    "transformer": f"{__package__}.transformer.loading",
    **dict.fromkeys(["hmm", SEGMENTER], f"{__package__}.hmm.loading"),
    **dict.fromkeys(["crf", "lifelong-crf"], f"{__package__}.crf.loading"),
    **dict.fromkeys(["bilstm-crf", "ftcn"], f"{__package__}.neural.loading"),
}
GAZETTEER = f"{__package__}.gazetteer"

_OUR_LANGUAGES = ("vi", "en")
_FOR_LANGUAGE = re.compile(r"([A-Za-z]{2,10}(?:[-_][A-Za-z]{2,4})?)=(.+)")
_LOADING = threading.Lock()


@dataclass(frozen=True, kw_only=True)
class ModelSpec:
    """What a worker needs to find a model, and to check that it is the same as the driver's."""

    name: str
    digest: str
    loader: str
    needs_words: bool
    languages: tuple[str, ...] = ()
    """Those that the model says it covers."""
    revision: str | None = None
    """For a model from the hub, the commit that the driver found."""
    storage: Storage = DEFAULT_STORAGE
    """For a model in an object store, the way to reach it."""


def choose_models(
    choices: Sequence[str], storage: Storage = DEFAULT_STORAGE
) -> dict[str, ModelSpec]:
    """The model for each language, from `NAME` and `LANG=NAME` choices.

    A plain `NAME`, or else the bundled model, takes the languages that are not named.
    """
    named: dict[str | None, str] = {}
    for choice in choices:
        match = None if Path(choice).exists() else _FOR_LANGUAGE.fullmatch(choice)
        lang = language_code(match[1]) if match else None
        if lang in named:
            raise UsageError(f"two models for {lang or 'every language'}; write --model LANG=NAME")
        named[lang] = match[2] if match else choice
    general = named.pop(None, None)
    models = {str(lang): inspect_model(name, storage) for lang, name in named.items()}
    if general or not set(_OUR_LANGUAGES) <= set(models):
        spec = inspect_model(general or BUNDLED, storage)
        models = dict.fromkeys(spec.languages or _OUR_LANGUAGES, spec) | models
    return dict(sorted(models.items()))


def choose_segmenters(
    names: Sequence[str], storage: Storage = DEFAULT_STORAGE
) -> dict[str, ModelSpec]:
    """The segmenter for each language that one of them was trained on."""
    segmenters = {}
    for name in names:
        if not is_remote(name) and not Path(name).expanduser().is_dir():
            raise UsageError(f"segmenter {name}: no such folder")
        spec = inspect_model(name, storage, segmenter=True)
        for lang in spec.languages:
            if lang in segmenters:
                raise UsageError(f"two segmenters for {lang}")
            segmenters[lang] = spec
    return segmenters


def choose_gazetteer(name: str, storage: Storage = DEFAULT_STORAGE) -> ModelSpec:
    place = name if is_remote(name) else str(Path(name).expanduser().absolute())
    if not (storage.info(place) if is_remote(place) else Path(place).is_file()):
        raise UsageError(f"gazetteer {name}: no such file")
    path = local_copy(storage, place)
    pkgutil.resolve_name(GAZETTEER).check(path)
    spec = ModelSpec(name=place, digest=model_digest(path), loader=GAZETTEER, needs_words=False)
    return replace(spec, storage=storage) if is_remote(place) else spec


def load_tagger(spec: ModelSpec, runtime: Runtime) -> Tagger:
    """The tagger, loaded once in each process."""
    with _LOADING:
        return _load(spec, runtime)


@lru_cache(maxsize=8)
def _load(spec: ModelSpec, runtime: Runtime) -> Tagger:
    folder = _files_of(spec)
    try:
        tagger: Tagger = pkgutil.resolve_name(spec.loader).load(folder, runtime)
    except NerbeamError:
        raise
    except Exception as error:  # transformers and its tokenizers raise many unrelated types
        raise UsageError(f"model {spec.name} cannot be loaded: {describe(error)}") from error
    return tagger


def _files_of(spec: ModelSpec) -> Path:
    if spec.revision:
        pinned = f"{spec.name.partition('@')[0]}@{spec.revision}"
        folder = hub_snapshot(pinned)
        # Two caches may hold different parts of one commit, so a mismatch is no error.
        if model_digest(folder) != spec.digest:
            return hub_snapshot(pinned, trust_cache=False)
        return folder
    folder = find_checkpoint(spec.name, spec.storage)
    if model_digest(folder) != spec.digest:
        raise NerbeamError(f"model {spec.name}: its files differ from those the run started with")
    return folder


def inspect_model(
    name: str, storage: Storage = DEFAULT_STORAGE, *, segmenter: bool = False
) -> ModelSpec:
    folder = find_checkpoint(name, storage)
    if is_table(folder) and not segmenter:
        return choose_gazetteer(name, storage)
    info = read_model_info(folder)
    arch = info.arch
    if arch not in ARCHITECTURES:
        raise UsageError(f"model {name}: this nerbeam knows no architecture {arch!r}")
    if arch == SEGMENTER and not segmenter:
        raise UsageError(f"model {name} finds words, not names; give it as --segmenter")
    if segmenter and arch != SEGMENTER:
        raise UsageError(f"segmenter {name} was not trained with --arch hmm --words")
    try:
        needs_words = pkgutil.resolve_name(ARCHITECTURES[arch]).check(folder)
    except UsageError as error:
        raise UsageError(f"model {name}: {error}") from error
    spec = ModelSpec(
        name=name,
        digest=model_digest(folder),
        loader=ARCHITECTURES[arch],
        needs_words=needs_words,
        languages=tuple(info.languages),
    )
    if is_remote(name):
        return replace(spec, storage=storage)
    if is_on_hub(name):
        return replace(spec, revision=folder.name)
    return spec if is_bundled(name) else replace(spec, name=str(folder))
