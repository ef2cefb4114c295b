"""All that decides what each pass makes of a document."""

from dataclasses import dataclass, field
from typing import Any

from ..knowledge.corrections import Pins
from ..models.loading import GAZETTEER, ModelSpec
from ..models.tagger import Runtime
from ..store.storage import Storage, absolute


@dataclass(frozen=True, kw_only=True)
class Tagging:
    models: dict[str, ModelSpec]
    """By language."""
    runtime: Runtime = field(default_factory=Runtime)
    min_score: float = 0.0
    words: bool = True
    """Whether to segment words even for a model that does not need them."""
    segmenters: dict[str, ModelSpec] = field(default_factory=dict)
    """By language. Vietnamese has underthesea's otherwise."""
    gazetteer: ModelSpec | None = None
    patterns: tuple[str, ...] = ()

    def segmented_languages(self) -> set[str]:
        """Those whose words are found, to be stored or for the model to read."""
        wanted = {lang for lang, spec in self.models.items() if self.words or spec.needs_words}
        return wanted & {"vi", *self.segmenters}

    def gazetteers(self, lang: str) -> list[ModelSpec]:
        specs = (self.models[lang], self.gazetteer)
        return [spec for spec in specs if spec and spec.loader == GAZETTEER]

    def gazetteer_paths(self) -> list[str]:
        return sorted(
            {absolute(each.name) for lang in self.models for each in self.gazetteers(lang)}
        )

    def model_identities(self) -> dict[str, dict[str, str]]:
        return {
            lang: {"name": spec.name, "digest": spec.digest}
            | ({"revision": spec.revision} if spec.revision else {})
            for lang, spec in self.models.items()
        }

    def result_settings(self) -> dict[str, Any]:
        return {
            "models": {lang: spec.digest for lang, spec in self.models.items()},
            # As it was asked for, so that `auto` means the same on every machine of a cluster.
            "precision": self.runtime.precision,
            "min_score": self.min_score,
            "words": self.words,
            "segmenters": {lang: spec.digest for lang, spec in self.segmenters.items()},
            "gazetteer": self.gazetteer and self.gazetteer.digest,
            "patterns": self.patterns,
        }


@dataclass(frozen=True, kw_only=True)
class Resolving:
    bases: tuple[str, ...] = ()
    gazetteers: tuple[str, ...] = ()
    corrections: str | None = None
    pins: Pins = ()
    storage: Storage = field(default_factory=Storage)
    resolve_id: str
    """Stands for the content of those files, the bundled base and the rules."""
