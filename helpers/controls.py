"""The kinds of control that a lab can have. Each sets the parameter that it is named after."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets


def common(label: str) -> dict[str, Any]:
    return {"description": label, "style": {"description_width": "105px"}, "layout": {"width": "auto"}}


@dataclass
class Slider:
    """A linear slider. It gives whole numbers if its step is one."""

    low: float
    high: float
    step: float = 1

    def widget(self, label: str) -> Any:
        kind = widgets.IntSlider if isinstance(self.step, int) else widgets.FloatSlider
        return kind(min=self.low, max=self.high, step=self.step, **common(label))

    def read(self, value: float) -> float:
        return round(value, 10)  # the browser's steps gather rounding errors

    def accepts(self, value: Any) -> bool:
        return bool(self.low <= value <= self.high)

    def extremes(self) -> list[Any]:
        return [self.low, self.high]

    def position(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


@dataclass
class LogSlider(Slider):
    """A slider on which equal distances are equal factors; its step is in powers of ten."""

    step: float = 0.02

    def widget(self, label: str) -> Any:
        low, high = math.log10(self.low), math.log10(self.high)
        return widgets.FloatLogSlider(min=low, max=high, step=self.step, readout_format=".2r", **common(label))

    def read(self, value: float) -> float:
        """Two digits, as displayed. The browser snaps 0.04 to its grid, and reports 0.0398."""
        return float(f"{value:.2g}")

    def position(self, value: float) -> float:
        return math.log(value / self.low) / math.log(self.high / self.low)


class Choice:
    """A menu. Give it names, or a dictionary from names to values."""

    def __init__(self, options: Mapping[str, Any] | Iterable[str]) -> None:
        self.options = dict(options) if isinstance(options, Mapping) else {name: name for name in options}

    def widget(self, label: str) -> Any:
        return widgets.Dropdown(options=list(self.options.items()), **common(label))

    def read(self, value: Any) -> Any:
        return value

    def accepts(self, value: Any) -> bool:
        return value in self.options.values()

    def extremes(self) -> list[Any]:
        return list(self.options.values())


class Text:
    """A line of text."""

    def widget(self, label: str) -> Any:
        return widgets.Text(**common(label))

    def read(self, value: str) -> str:
        return value

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str)

    def extremes(self) -> list[Any]:
        return ["", "<script>alert(1)</script> $x_{$ 日本語 🙂", "long " * 400]


Control = Slider | Choice | Text
