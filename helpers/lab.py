"""A lab: controls that rerun a generator from the notebook, and a picture that follows it."""

import asyncio
import gc
import html
import inspect
import math
import sys
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, ClassVar

import ipywidgets as widgets

from helpers.controls import Control
from helpers.pictures import Picture, Screen
from helpers.plots import DPI, SCREEN_DPI, bundle, encoded
from helpers.runs import Run, Steps
from helpers.stills import still

FIRST_SLICE = 0.008  # seconds of training before the first picture
SLICE = 0.02  # seconds of training before the kernel may look at the controls again
PAUSE = 0.001  # seconds between slices; with none, NumPy starves the threads that carry events and pictures
FRAME_GAP = 0.25  # seconds of training between pictures, after the first
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

Settings = Mapping[str, Any]


class Lab:
    """Run `experiment(**controls)` afresh whenever a control moves, and draw it as it goes.

    Controls are named after the experiment's parameters and start at its defaults, or at `start`.
    An experiment with a `seed` parameter gets a button for a new seed. A preset is the starting
    settings with some changed. `reached(run)` says whether a finished run has met the goal.
    """

    _open: ClassVar[dict[tuple[str, str], "Lab"]] = {}

    def __init__(
        self,
        experiment: Callable[..., Steps],
        picture: Picture,
        *,
        goal: str,
        reached: Callable[[Run], Any],
        presets: Mapping[str, Settings],
        start: Settings | None = None,
        **controls: Control,
    ) -> None:
        self.goal, self.presets, self.controls = goal, presets, controls
        self._experiment, self._picture, self._reached = experiment, picture, reached
        self.start = starting_settings(experiment, controls, start or {})
        for settings in self.start, *presets.values():
            self._check(settings)
        self.error: Exception | None = None
        self._screen = Screen(picture, with_ghost=True)
        self._timer: asyncio.TimerHandle | None = None
        self._loop = running_loop()
        self._listening = self._stopped = False
        self._build_widgets()
        self._assign(self.start)
        self._requested = self.settings
        # The first run happens in the cell, so that a fault stops the notebook and the tests.
        self._advance(afresh=True, seconds=math.inf)
        # Running a lab's cell again retires the lab that it made before.
        key = (experiment.__name__, picture.draw.__name__)
        if key in Lab._open:
            Lab._open[key].close()
        Lab._open[key] = self

    @property
    def settings(self) -> dict[str, Any]:
        return self._uncontrolled | {name: kind.read(self.inputs[name].value) for name, kind in self.controls.items()}

    @property
    def goal_reached(self) -> bool:
        return self.run.done and not self.run.diverged and not self.error and bool(self._reached(self.run))

    def set(self, **settings: Any) -> None:
        """Move several controls at once. Outside a kernel, the run has finished when this returns."""
        self._check(settings)
        self._assign({**self.settings, **settings})
        self._request_run()

    def reset(self, **settings: Any) -> None:
        """Go back to the starting settings, except for those given."""
        self.set(**{**self.start, **settings})

    def stop(self) -> None:
        """Leave the current run where it is."""
        self._stopped = True

    def close(self) -> None:
        self._listening = False
        self._cancel()
        close_widget(self.widget)
        # Jupyter's output history keeps every lab alive, so a retired one gives up its pictures and its network.
        self.image.value = b""
        del self._screen, self._frame, self.run
        gc.collect()  # figures are cycles, which Python would otherwise let pile up

    def _check(self, settings: Settings) -> None:
        for name, value in settings.items():
            if name not in self.start:
                raise ValueError(f"this lab has no setting {name!r}; it has {', '.join(self.start)}")
            if name in self.controls and not self.controls[name].accepts(value):
                ends = self.controls[name].extremes()
                raise ValueError(f"{name} = {value!r} is outside its control, which offers {ends}")

    def _assign(self, settings: Settings) -> None:
        self._listening = False
        self._uncontrolled = {name: value for name, value in settings.items() if name not in self.inputs}
        try:
            for name, widget in self.inputs.items():
                widget.value = settings[name]
        finally:
            self._listening = True

    def _build_widgets(self) -> None:
        self.inputs = {name: kind.widget(name.replace("_", " ")) for name, kind in self.controls.items()}
        for widget in self.inputs.values():
            widget.observe(self._on_change, "value")
        self.buttons = [button("reset", self.reset), button("stop", self.stop)]
        if "seed" in self.start:
            self.buttons.append(button("new seed", lambda: self.set(seed=self.settings["seed"] + 1)))
        for name, settings in self.presets.items():
            self.buttons.append(button(name, partial(self.reset, **settings), style="info"))
        self.image = widgets.Image(format="jpeg", layout={"max_width": "100%", "margin": "0"})
        self.status = widgets.HTML()
        columns = {"grid_template_columns": "repeat(auto-fit, minmax(380px, 1fr))"}
        rows = [
            widgets.HTML(paragraph(f"<b>Goal:</b> {html.escape(self.goal)}{unseen(self._picture.description)}")),
            widgets.GridBox(list(self.inputs.values()), layout=columns),
            widgets.HBox(self.buttons, layout={"flex_flow": "row wrap"}),
            widgets.Box([self.image], layout={"align_items": "flex-start"}),
            self.status,
        ]
        self.widget = widgets.VBox(rows, layout={"max_width": "960px"})

    def _on_change(self, _: Any) -> None:
        if self._listening and self.settings != self._requested:
            self._request_run()

    def _request_run(self) -> None:
        self._requested, self._stopped = self.settings, False
        if self._loop is None:
            self._restart()
        else:
            # JupyterLab may deliver widget events on another thread. All work stays on the kernel's own.
            self._loop.call_soon_threadsafe(self._restart)

    def _restart(self) -> None:
        self._cancel()
        if self.widget.comm is not None:  # an event may arrive just after the lab was retired
            self._schedule(afresh=True)

    def _schedule(self, afresh: bool) -> None:
        if self._loop is not None:
            pause, seconds = (0, FIRST_SLICE) if afresh else (PAUSE, SLICE)
            self._timer = self._loop.call_later(pause, self._work, afresh, seconds)
        else:
            self._work(afresh, seconds=math.inf)

    def _cancel(self) -> None:
        if self._timer is not None:
            self._timer.cancel()

    def _begin(self) -> None:
        self.error, self._next_frame = None, 0.0
        self._screen.begin_run()
        self.run = Run(latest_version(self._experiment)(**self.settings))

    def _advance(self, afresh: bool, seconds: float) -> None:
        with one_thread():
            if afresh:
                self._begin()
            self.run.advance(seconds)
            if afresh and len(self.run) == 1:  # one point makes no curve, and one-step runs would be drawn twice
                self.run.advance(0)
            self._state = "done" if self.run.done else "stopped" if self._stopped else "running"
            if self._state != "running" or time.perf_counter() >= self._next_frame:
                self._draw()

    def _work(self, afresh: bool, seconds: float) -> None:
        try:
            self._advance(afresh, seconds)
        except KeyboardInterrupt:  # it may have struck anywhere, so there is nothing safe to draw
            if self._loop is None:
                raise
            self.status.value = paragraph("<span data-run='stopped'>Interrupted. Move a control to run again.</span>")
        except Exception as error:  # raised from a callback, it would end in a log that nobody reads
            self.error = error
            report = html.escape("".join(traceback.format_exception(error, limit=-2)))
            self.status.value = paragraph(f"<b>The lab failed.</b><pre>{report}</pre>")
        else:
            if self._state == "running":
                self._schedule(afresh=False)

    def _draw(self) -> None:
        self._frame = self._screen.render(self.run)
        self.image.layout.width = f"{self._frame.width * SCREEN_DPI // DPI}px"
        # For a picture that is about to be replaced, half the density will do, and spares the browser.
        sent = self._frame.reduce(2) if self._state == "running" else self._frame
        self.image.value = encoded(sent, "jpeg", quality=90)  # six times as quick as PNG
        verdict = "<b>✓ Goal reached</b> · " if self.goal_reached else ""
        self.status.value = paragraph(f"{verdict}<span data-run='{self._state}'>{html.escape(self._report())}</span>")
        self._next_frame = time.perf_counter() + FRAME_GAP

    def _report(self) -> str:
        seed = f"seed {self.settings['seed']}" if "seed" in self.start else ""
        caption = "" if self.run.diverged else self._screen.caption
        summary = f"stopped after {len(self.run):,} steps" if self._state == "stopped" else self.run.summary()
        return " · ".join(filter(None, [seed, summary, caption]))

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live widget, with a still picture for readers that cannot show it."""
        controls = [(self.controls[name], widget) for name, widget in self.inputs.items()]
        page = still(self._frame, self.goal, controls, self._report())
        data, metadata = bundle(page, f"Lab. Goal: {self.goal} {self._picture.description}")
        data[WIDGET_VIEW] = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        return data, metadata


def starting_settings(experiment: Callable[..., Steps], controls: Settings, start: Settings) -> dict[str, Any]:
    parameters = inspect.signature(experiment).parameters
    settings = dict(start)
    for name in [*controls, *({"seed"} & set(parameters))]:
        if name not in settings:
            if name not in parameters or parameters[name].default is inspect.Parameter.empty:
                raise ValueError(f"{experiment.__name__}() has no parameter {name!r} with a default")
            settings[name] = parameters[name].default
    return settings


def latest_version(function: Callable[..., Steps]) -> Callable[..., Steps]:
    """What the function's name means now, so that editing and running its cell changes the lab."""
    return function.__globals__.get(function.__qualname__, function)


def one_thread() -> AbstractContextManager[None]:
    """A lab's network is too small to gain from more, and the browser needs a core too."""
    if "torch" not in sys.modules:
        return nullcontext()
    from helpers.devices import threads

    return threads(1)


def running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def button(label: str, action: Callable[[], None], style: str = "") -> Any:
    widget = widgets.Button(description=label, button_style=style, layout={"width": "auto"})
    widget.on_click(lambda _: action())
    return widget


def paragraph(markup: str) -> str:
    return f"<div style='font-size: 15px; line-height: 1.5; white-space: pre-wrap'>{markup}</div>"


def unseen(words: str) -> str:
    """Text for screen readers alone, since an Image widget takes no description."""
    style = "position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%)"
    return f"<span style='{style}'> The picture: {html.escape(words)}</span>"


def close_widget(widget: Any) -> None:
    for part in (
        *getattr(widget, "children", ()),
        getattr(widget, "style", None),
        getattr(widget, "layout", None),
    ):
        if part is not None:
            close_widget(part)
    widget.close()
