"""Pictures of a run, redrawn quickly: the axes are rendered once, and only the data is drawn again."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from IPython.display import DisplayHandle
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from PIL import Image

from helpers.plots import Panel, bundle, panels, pixels_of
from helpers.runs import Run, Steps

GHOST: dict[str, Any] = {"color": "#b4b4b4", "linewidth": 1.8}

Draw = Callable[..., str | None]


@dataclass
class Picture:
    """A function `draw(run, *axes)`, which may return a caption, and the panels it draws on."""

    draw: Draw
    layout: tuple[Panel, ...]
    height: float

    @property
    def description(self) -> str:
        return " ".join((self.draw.__doc__ or "").split())

    def show(self, run: Run) -> None:
        """Display a run, with its caption beneath."""
        screen = Screen(self)
        data, metadata = bundle(screen.render(run), self.description)
        DisplayHandle().display(data, metadata=metadata, raw=True)
        if screen.caption:
            print(screen.caption)

    def watch(self, steps: Steps, every: float = 1.0, pause: float = 0.0) -> Run:
        """Run a training to its end, redrawing it every so many seconds. A pause slows it down."""
        run, screen, handle = Run(steps), Screen(self), DisplayHandle()
        publish = handle.display
        while not run.done:
            run.advance(every)
            data, metadata = bundle(screen.render(run), self.description)
            publish(data, metadata=metadata, raw=True)
            publish = handle.update
            time.sleep(pause)
        print(run.summary())
        return run


def picture(*layout: Panel, height: float = 3.9) -> Callable[[Draw], Picture]:
    """Decorate a drawing function. Its docstring becomes the picture's text description."""
    return lambda draw: Picture(draw, layout, height)


class Screen:
    """One kept figure, on which run after run is rendered."""

    def __init__(self, picture: Picture, with_ghost: bool = False) -> None:
        self.caption = ""
        self._draw = picture.draw
        self._with_ghost = with_ghost
        self._axes = list(np.atleast_1d(panels(*picture.layout, height=picture.height, wide=True)))
        self._figure = self._axes[0].figure
        self._background: Any = None
        self._finished_lines: list[tuple[Any, Any]] = []
        self._ghosts: list[tuple[Any, Line2D]] = []
        for axes in self._axes:
            axes.set_autoscale_on(False)

    def begin_run(self) -> None:
        """Turn the solid lines of the last finished run into the ghost."""
        self._ghosts = [
            (axes, Line2D(*points.T, transform=axes.transData, clip_box=axes.bbox, **GHOST))
            for axes, points in self._finished_lines
        ]

    def render(self, run: Run) -> Image.Image:
        fixed = {artist for axes in self._axes for artist in axes.get_children()}

        def drawn() -> list[Any]:
            return [artist for axes in self._axes for artist in axes.get_children() if artist not in fixed]

        try:
            with np.errstate(all="ignore"), warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Glyph .* missing")  # a user's text may be in any script
                for axes in self._axes:
                    axes.set_prop_cycle(None)
                self.caption = self._draw(run, *self._axes) or ""
                self._paint(drawn())
            if run.done:
                self._finished_lines = [(line.axes, line.get_xydata()) for line in filter(is_solid, drawn())]
        finally:
            for artist in drawn():
                artist.remove()
            for axes in self._axes:
                axes.containers.clear()
        return pixels_of(self._figure.canvas)

    def _paint(self, artists: list[Any]) -> None:
        if self._background is None:
            self._render_background(artists)
        self._figure.canvas.restore_region(self._background)
        layers = [(1.9, axes, ghost) for axes, ghost in self._ghosts]  # over shading, under lines
        layers += [(artist.get_zorder(), artist.axes, artist) for artist in artists]
        for _, axes, artist in sorted(layers, key=lambda layer: layer[0]):
            if isinstance(artist, AxesImage) and artist.get_interpolation() == "nearest":
                paint_image(artist, self._figure.canvas.get_renderer())
            else:
                axes.draw_artist(artist)

    def _render_background(self, artists: list[Any]) -> None:
        legend = {artist.get_label(): artist for artist in artists if str(artist.get_label() or "_")[0] != "_"}
        if self._with_ghost and any(map(is_solid, artists)):
            legend["previous run"] = Line2D([], [], **GHOST)
        if legend:
            spacing = {"ncols": 7, "columnspacing": 1.0, "handletextpad": 0.4, "handlelength": 1.5}
            self._figure.legend(legend.values(), legend.keys(), loc="outside lower center", **spacing)
        for artist in artists:
            artist.set_visible(False)
        self._figure.draw_without_rendering()  # square panels need a second pass of the layout
        self._figure.canvas.draw()
        self._background = self._figure.canvas.copy_from_bbox(self._figure.bbox)
        for artist in artists:
            artist.set_visible(True)


def paint_image(artist: Any, renderer: Any) -> None:
    """Enlarge an image with Pillow. Matplotlib goes through floating point, which takes most of a frame's time."""
    left, right, bottom, top = artist.get_extent()
    (x0, y0), (x1, y1) = artist.get_transform().transform([(left, bottom), (right, top)]).round().astype(int)
    colours = artist.to_rgba(artist.get_array(), bytes=True)
    upwards = (artist.origin == "lower") == (y1 > y0)  # the renderer wants the lowest row first
    small = Image.fromarray(np.ascontiguousarray(colours[:: 1 if upwards else -1, :: 1 if x1 > x0 else -1]))
    context = renderer.new_gc()
    context.set_clip_rectangle(artist.axes.bbox)
    large = small.resize((abs(x1 - x0), abs(y1 - y0)), Image.Resampling.NEAREST)
    renderer.draw_image(context, min(x0, x1), min(y0, y1), np.array(large))


def is_solid(artist: Any) -> bool:
    """Solid lines are results. Dashed and dotted ones are guides, and leave no ghost."""
    return isinstance(artist, Line2D) and artist.get_linestyle() == "-"
