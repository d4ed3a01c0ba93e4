"""Plumbing for Neural Lectures. Everything that a lecture teaches is in its own cells."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from helpers.claims import watch_claims

if TYPE_CHECKING:
    from helpers.controls import Choice, LogSlider, Slider, Text
    from helpers.lab import Lab
    from helpers.pictures import picture
    from helpers.plots import panel, panels, show
    from helpers.runs import finish

# Idle threads of PyTorch and NumPy spin for milliseconds by default, which starves everyone once the cores are shared.
# The libraries read these when they load, so a notebook imports helpers before them.
os.environ.setdefault("GOMP_SPINCOUNT", "2000")  # GNU's OpenMP
os.environ.setdefault("KMP_BLOCKTIME", "1")  # Intel's and LLVM's
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")

watch_claims()

__all__ = ["Choice", "Lab", "LogSlider", "Slider", "Text", "finish", "panel", "panels", "picture", "show"]


def __getattr__(name: str) -> Any:
    """Import these names on first use, so that the commands start without Jupyter or matplotlib."""
    if name not in __all__:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    modules = (import_module(f"helpers.{module}") for module in ("runs", "plots", "pictures", "controls", "lab"))
    return next(getattr(module, name) for module in modules if hasattr(module, name))
