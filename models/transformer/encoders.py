"""Chooses how a checkpoint's network runs, and trusts a fast path only after trying it."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from safetensors.numpy import load_file, save

from ...text.cache import cache_folder, write_cached
from ...text.errors import NerbeamError, UsageError, describe
from ..checkpoints import BUNDLED_FOLDERS, model_digest
from ..cores import worker_share
from ..hardware import (
    device_name,
    has_fast_bfloat16,
    is_ampere_or_later,
    pick_device,
    prepare_torch,
)
from ..info import EXITS, INNER_HEAD, INT8_WEIGHTS, read_model_info
from ..tagger import Runtime, is_out_of_memory
from .exits import Stopping
from .layers import Affine, Network, dequantize, has_fast_path, network_from, position_count
from .overflow import WideningEncoder
from .probe import Probe, Reference
from .tagger import Encoder
from .windows import Ints

if TYPE_CHECKING:
    from .int8 import Int8Encoder

_log = logging.getLogger(__name__)

# Raise this with any change of the graph, so that no cached one is used.
_GRAPH_VERSION = 2


def make_encoder(
    folder: Path, config: Mapping[str, Any], runtime: Runtime, probe: Probe
) -> Encoder:
    """The fastest encoder that agrees with transformers on the probe."""
    precision, share = runtime.precision, worker_share(runtime)
    if precision == "int8" and (runtime.device == "cuda" or not has_fast_path(config)):
        raise UsageError("int8 is for BERT, RoBERTa, XLM-R and ELECTRA models on a CPU")
    device = pick_device("cpu" if precision == "int8" else runtime.device, share.worker)
    if device == "cpu" and precision in ("auto", "int8") and has_fast_path(config):
        if encoder := _int8_encoder(folder, config, runtime, probe):
            return encoder
        if precision == "int8":
            raise UsageError(f"model {folder} is not faithful in int8; use another --precision")
    device = prepare_torch(runtime.device, runtime)
    return _torch_encoder(folder, device, _precisions(precision, device), probe)


def _int8_encoder(
    folder: Path, config: Mapping[str, Any], runtime: Runtime, probe: Probe
) -> "Int8Encoder | None":
    from .int8 import Int8Encoder

    def encoder_of(graphs: Sequence[bytes]) -> Int8Encoder:
        lanes = worker_share(runtime).threads
        return Int8Encoder(graphs, position_count(config), _stopping(folder, config), lanes)

    cached = cache_folder() / f"{model_digest(folder)}-{_GRAPH_VERSION}.graphs"
    with suppress(Exception):  # missing or damaged, it is made again
        stored = load_file(cached)
        return encoder_of([stored[str(number)].tobytes() for number in range(len(stored))])

    from .graph import build_graphs

    # The tests vouch for our own, so torch need not be imported.
    if folder in BUNDLED_FOLDERS.values() and (folder / INT8_WEIGHTS).exists():
        weights = dequantize(load_file(folder / INT8_WEIGHTS))
        graphs = build_graphs(_network(folder, config, weights))
        encoder = encoder_of(graphs)
    else:
        prepare_torch("cpu", runtime)
        model, network = _load(folder)
        assert network is not None
        graphs = build_graphs(network)
        encoder = encoder_of(graphs)
        try:
            _reference(model, network, probe.sentences).checked(encoder)
        except Exception as error:  # ONNX Runtime's errors have no common type
            _warn_of_slower_path("int8", _cause(error))
            return None
    with suppress(OSError):  # a read-only home only costs time
        arrays = {str(number): np.frombuffer(each, np.uint8) for number, each in enumerate(graphs)}
        write_cached(cached, save(arrays))
    return encoder


def _precisions(wanted: str, device: str) -> list[str]:
    """The precision to use, and then the wider ones to fall back on."""
    wide = ["bf16", "fp32"] if has_fast_bfloat16(device) else ["fp32"]
    if wanted == "auto":
        return wide if device == "cpu" else ["fp16", *wide]
    return {"fp16": ["fp16", *wide], "bf16": ["bf16", "fp32"], "fp32": ["fp32"]}[wanted]


def _torch_encoder(folder: Path, device: str, precisions: Sequence[str], probe: Probe) -> Encoder:
    """The first path that passes the probe, in the first of the precisions that has one."""
    precision, *wider = precisions
    model, network = _load(folder)
    # The second group puts sequences of very different lengths into one batch.
    reference = _reference(model, network, probe.sentences, [probe.full_window, probe.sentences[0]])
    for name, make in _paths(model, network, device, precision):
        try:
            encoder = reference.checked(make())
        except Exception as error:  # such as a kernel that this GPU or this torch lacks
            if is_out_of_memory(error):  # every later path needs more memory still
                raise NerbeamError(
                    f"model {folder}: {device_name(device)} ran out of memory while loading it; "
                    "each worker holds a copy, so lower --workers"
                ) from error
            cause = _cause(error)
            if name == "general" and not wider:
                raise NerbeamError(
                    f"model {folder} does not run on {device_name(device)}: {cause}"
                ) from error
            _warn_of_slower_path(f"{precision} {name}", cause)
        else:
            if precision != "fp16":
                return encoder
            return WideningEncoder(encoder, partial(_torch_encoder, folder, device, wider, probe))
    del model, network, make  # which frees the GPU for the next attempt
    return _torch_encoder(folder, device, wider, probe)


def _paths(
    model: Any, network: Network | None, device: str, precision: str
) -> Iterator[tuple[str, Callable[[], Encoder]]]:
    """The ways to run the model in torch, fastest first. The last one converts `model` itself."""
    from .general import DTYPES, GeneralEncoder
    from .packed import PackedEncoder

    dtype = DTYPES[precision]
    if network:
        if precision != "fp32" and is_ampere_or_later(device):
            yield "flash", partial(PackedEncoder, network, device, dtype, flash=True)
        yield "packed", partial(PackedEncoder, network, device, dtype)
    yield "general", lambda: GeneralEncoder(_converted(model, device, dtype))


def _converted(model: Any, device: str, dtype: Any) -> Any:
    """Only the weights. Buffers such as ModernBERT's rotary frequencies need all their digits."""
    for weight in model.parameters():
        weight.data = weight.data.to(dtype)
    return model.to(device)


def _load(folder: Path) -> tuple[Any, Network | None]:
    """The model in float32, and its weights for the fast paths if it has their shape."""
    from .weights import TwoLayerHead, load_inner_head, load_model

    model, missing = load_model(folder)
    if missing:
        raise UsageError(f"model {folder}: its weights lack {min(missing)}; it is not trained")
    network = None
    if has_fast_path(config := model.config.to_dict()):
        weights = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
        network = _network(folder, config, weights)
    if (folder / INNER_HEAD).exists():
        model.classifier = TwoLayerHead(model.classifier, load_inner_head(folder))
    return model.eval(), network


def _network(folder: Path, config: Mapping[str, Any], weights: Mapping[str, Any]) -> Network:
    inner = Affine(**load_file(folder / INNER_HEAD)) if (folder / INNER_HEAD).exists() else None
    stored = load_file(folder / EXITS) if (folder / EXITS).exists() else {}
    numbers = {int(name.partition(".")[0]) for name in stored}
    exits = {each: Affine(stored[f"{each}.weight"], stored[f"{each}.bias"]) for each in numbers}
    return network_from(config, weights, inner, exits, _stopping(folder, config))


def _stopping(folder: Path, config: Mapping[str, Any]) -> Stopping:
    return Stopping.of(read_model_info(folder), len(config["id2label"]))


def _reference(model: Any, network: Network | None, *groups: Sequence[Ints]) -> Reference:
    """transformers knows nothing of exits, so a network that has them is its own reference."""
    from .general import DTYPES, GeneralEncoder
    from .packed import PackedEncoder

    if network and network.stopping:
        return Reference(
            PackedEncoder(network, "cpu", DTYPES["fp32"]), model.config.num_labels, groups
        )
    return Reference(GeneralEncoder(model), model.config.num_labels, groups)


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, ArithmeticError) else describe(error)


def _warn_of_slower_path(name: str, cause: str) -> None:
    _log.warning("warning: the %s path is not used, and tagging will be slower: %s", name, cause)
