"""Makes the network to be trained out of a base: its size, its classifiers and its segments."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from ...text.errors import UsageError
from ...text.tags import OUTSIDE, Tag, canonical_label, parse_tag
from ..info import INNER_HEAD, read_model_info
from ..transformer.exits import exit_layers
from ..transformer.weights import TwoLayerHead, load_inner_head, load_model
from .targets import Labels


def with_classifiers(base: Path, labels: Labels, device: str, *, merge: bool) -> Any:
    """The base model with new classifiers. A tag that the base has keeps its trained weights."""
    model, _ = load_model(
        base,
        merge=merge,
        ignore_mismatched_sizes=True,
        # On a CPU, the fused attention kernel's backward pass halves the speed of training.
        attn_implementation="eager" if device == "cpu" else None,
    )
    config, old_head = model.config, model.classifier
    old_tags = [config.id2label[index] for index in range(config.num_labels)]
    config.id2label = dict(enumerate(labels.outer_tags))
    config.label2id = {tag: index for index, tag in config.id2label.items()}
    model.num_labels = config.num_labels
    model.classifier = nn.Linear(old_head.in_features, config.num_labels)
    _inherit(model.classifier, labels.outer_tags, old_head, old_tags)
    if labels.inner:
        inner = nn.Linear(model.classifier.in_features, len(labels.inner_tags))
        if (base / INNER_HEAD).exists():
            old_inner = read_model_info(base).inner_tags
            _inherit(inner, labels.inner_tags, load_inner_head(base), old_inner)
        model.classifier = TwoLayerHead(model.classifier, inner)
    return model


def _inherit(head: Any, tags: list[str], old_head: Any, old_tags: list[str]) -> None:
    old = [Tag(role, canonical_label(label)) for role, label in map(parse_tag, old_tags)]
    with torch.no_grad():
        head.weight.normal_(std=0.02)
        head.bias.zero_()
        for row, tag in enumerate(map(parse_tag, tags)):
            if tag in old:
                head.weight[row] = old_head.weight[old.index(tag)]
                head.bias[row] = old_head.bias[old.index(tag)]
            # A new label starts as a name of no kind, or it would take long to catch up.
            elif OUTSIDE in old and (
                alike := [n for n, each in enumerate(old) if each.role == tag.role]
            ):
                head.weight[row] += old_head.weight[alike].mean(0)
                head.bias[row] = old_head.bias[alike].mean()


def keep_layers(model: Any, count: int, *, first: bool) -> None:
    """The first ones, or else evenly spaced ones."""
    layers = model.base_model.encoder.layer
    if count > len(layers):
        raise UsageError(f"--layers: the base has only {len(layers)}")
    last = count - 1 if first else len(layers) - 1
    kept = np.linspace(0, last, count).round().astype(int)
    model.base_model.encoder.layer = nn.ModuleList(layers[index] for index in kept)
    model.config.num_hidden_layers = count


def narrowed(model: Any, width: int) -> Any:
    """A model that starts from the first dimensions, heads and neurons of this one."""
    config = model.config
    per_head = config.hidden_size // config.num_attention_heads
    if width > config.hidden_size or width % per_head:
        raise UsageError(f"--width must be a multiple of {per_head}, up to {config.hidden_size}")
    config.intermediate_size = config.intermediate_size * width // config.hidden_size
    config.hidden_size, config.num_attention_heads = width, width // per_head
    narrow = type(model)(config)
    if isinstance(model.classifier, TwoLayerHead):
        inner = nn.Linear(width, model.classifier.inner.out_features)
        narrow.classifier = TwoLayerHead(narrow.classifier, inner)
    wide = model.state_dict()
    narrow.load_state_dict(
        {
            name: wide[name][tuple(map(slice, own.shape))]
            for name, own in narrow.state_dict().items()
        }
    )
    return narrow


def add_capitals_mark(model: Any) -> None:
    """Make the second segment stand for capitals. It starts a small step away from the first."""
    embeddings = model.base_model.embeddings
    first = embeddings.token_type_embeddings.weight.detach()[0]
    step = 0.3 * embeddings.word_embeddings.weight.detach().std() * torch.randn_like(first)
    segments = torch.stack([first, first + step])
    embeddings.token_type_embeddings = nn.Embedding.from_pretrained(segments, freeze=False)
    model.config.type_vocab_size = 2


def new_exits(model: Any, labels: Labels) -> nn.ModuleDict:
    config = model.config
    numbers = exit_layers(config.num_hidden_layers)
    exits = nn.ModuleDict(
        {str(each): nn.Linear(config.hidden_size, labels.width) for each in numbers}
    )
    for weight in exits.parameters():
        nn.init.zeros_(weight)
    return exits
