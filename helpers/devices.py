"""Choose where to train."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

import torch


@cache
def cuda_works() -> bool:
    """Whether there is a CUDA GPU that can train. PyTorch also lists old cards that cuDNN then refuses."""
    if not torch.cuda.is_available():
        return False
    try:
        with torch.random.fork_rng(devices=[0]), torch.enable_grad():
            outputs, _ = torch.nn.LSTM(2, 2, device="cuda")(torch.ones(1, 2, device="cuda"))
            outputs.sum().backward()
            torch.cuda.synchronize()
    except RuntimeError as error:
        print(f"There is a GPU, but PyTorch cannot use it: {str(error).splitlines()[0]}", file=sys.stderr)
        return False
    return True


def usable_device(name: str = "auto") -> torch.device:
    """The device of that name. "auto" means CUDA, then Apple's MPS, then the CPU."""
    checks: dict[str, Callable[[], bool]] = {
        "cuda": cuda_works,
        "mps": torch.backends.mps.is_available,
        "cpu": lambda: True,
    }
    if name == "auto":
        return torch.device(next(kind for kind, works in checks.items() if works()))
    if name not in checks:
        raise ValueError(f"There is no device {name!r}. Choose from auto, {', '.join(checks)}.")
    if not checks[name]():
        raise ValueError(f"PyTorch finds no usable {name} device on this machine.")
    return torch.device(name)


@contextmanager
def threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def single_steps() -> AbstractContextManager[Any]:
    """For feeding an LSTM one step at a time. oneDNN would repack its weights for each, which takes longest."""
    return torch.backends.mkldnn.flags(enabled=False, allow_tf32=None)


def describe(device: torch.device) -> str:
    if device.type == "cuda":
        return f"the GPU ({torch.cuda.get_device_name()})"
    return "Apple's GPU (MPS)" if device.type == "mps" else "the CPU"


def pick_device() -> torch.device:
    """The best device of this machine. Prints which."""
    device = usable_device()
    print(f"Training runs on {describe(device)}.")
    return device
