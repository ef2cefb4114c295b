"""Chooses the device and number format that this machine is fastest at."""

import ctypes
import os
from typing import TYPE_CHECKING

from ..text.errors import UsageError

if TYPE_CHECKING:
    from .tagger import Runtime

DEVICES = ("auto", "cpu", "cuda")
PRECISIONS = ("auto", "fp32", "bf16", "fp16", "int8")


def pick_device(wanted: str) -> str:
    """`cpu` or `cuda`, for those and for `auto`."""
    if wanted == "cpu":
        return wanted
    if _has_nvidia_driver():
        import torch

        if torch.cuda.is_available():
            return "cuda"
    if wanted == "cuda":
        raise UsageError("--device cuda: torch sees no GPU; install a CUDA build or use the CPU")
    return "cpu"


def place_worker(device: str, runtime: "Runtime") -> str:
    """Gives torch this worker's share of the threads, and returns its device among the GPUs."""
    import torch

    if runtime.threads:
        torch.set_num_threads(runtime.threads)
    return f"cuda:{runtime.worker % torch.cuda.device_count()}" if device == "cuda" else device


def _has_nvidia_driver() -> bool:
    """Spares a machine without one the seconds that torch takes to import."""
    try:
        ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return False
    return True


def has_fast_bfloat16(device: str) -> bool:
    """Whether bfloat16 runs in hardware. Emulated, it is slower than float32."""
    import torch

    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())


def usable_cores() -> int:
    if (stated := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(stated):
        return int(stated)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
