"""Present each lecture in jupyterlab-slideshow at 1280 × 720, with its labs live, and check that every slide fits.

python -m tools.slides [PREFIX ...] [--arrange] [--screenshots FOLDER]

With --arrange it first measures every cell, and writes new slide breaks into the lecture.
"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Page

from tools.browser import SETTINGS, command, opened
from tools.lectures import SLIDE_STYLE, lectures

WIDTH, HEIGHT = 1280, 720
ROOM = 670  # the rest is for captions and printed lines that grow when a lecture is rerun

MEASURE_CELLS = """() => notebook.content.widgets.map(({node}) => {
    const hidden = !node.classList.contains("jp-deck-mod-onscreen");
    node.classList.add("jp-deck-mod-onscreen");
    const height = node.getBoundingClientRect().height;
    node.classList.toggle("jp-deck-mod-onscreen", !hidden);
    return height;
})"""
MEASURE_SLIDE = """() => {
    const cells = [...document.querySelectorAll(".jp-deck-mod-onscreen")];
    const boxes = cells.map((cell) => cell.getBoundingClientRect());
    const scrolling = ".cm-scroller, .jp-RenderedHTMLCommon, .jp-OutputArea-output, .jp-OutputArea, .widget-vbox";
    const parts = cells.flatMap((cell) => [...cell.querySelectorAll(scrolling)]);
    return {
        cells: cells.map((cell) => notebook.content.widgets.findIndex(({node}) => node === cell)),
        complete: cells.every((cell) => cell.classList.contains("jp-deck-mod-visible")),
        cut: boxes.some((box) => box.top < -1 || box.bottom > innerHeight + 1 || box.right > innerWidth + 1),
        wide: parts.some((part) => part.scrollWidth > part.clientWidth + 2),
    };
}"""


@contextmanager
def presenting(notebook: Any, run: bool = True) -> Iterator[Page]:
    usual_settings = {name: values for name, values in SETTINGS.items() if "notebook" not in name}
    with opened(notebook, run=False, settings=usual_settings, width=WIDTH, height=HEIGHT) as page:
        if run:
            command(page, "notebook:run-all-cells")
        page.evaluate("notebook.content.activeCellIndex = 0")
        command(page, "deck:start")
        page.wait_for_timeout(2000)  # for the mathematics to be typeset
        yield page


def slide_types(cells: list[Any], heights: list[float]) -> Iterator[str]:
    """Fill each slide in turn. What follows a question waits for a key press, so that it gives nothing away."""
    used, asked, begun = 0.0, False, False
    for cell, height in zip(cells, heights):
        is_prose = cell.cell_type == "markdown"
        begun = begun or cell.source.startswith("## ")
        is_folded = cell.metadata.get("jupyter", {}).get("source_hidden")
        if not is_prose and (not begun or (is_folded and not cell.outputs)):
            yield "skip"
            continue
        if (is_prose and cell.source.startswith("#")) or used + height > ROOM:
            used = 0
        yield "slide" if not used else "fragment" if asked else ""
        used, asked = used + height, is_prose and ("**Predict.**" in cell.source or "**Place your" in cell.source)


def arrange(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata |= SLIDE_STYLE
    with presenting(notebook, run=False) as page:  # a lab's still is about as tall as the lab
        heights = page.evaluate(MEASURE_CELLS)
    for number, (cell, kind) in enumerate(zip(notebook.cells, slide_types(notebook.cells, heights))):
        cell.metadata["slideshow"] = {"slide_type": kind}
        if kind != "skip" and heights[number] > ROOM:
            print(f"{path.name}: cell {number} is {heights[number]:.0f} px tall. Split it, or tag it output-only.")
    nbformat.write(notebook, path)


def faults_of(notebook: Any, screenshots: Path | None = None) -> Iterator[str]:
    """Go through the slides with the space bar, as a lecturer would."""
    unseen = {number for number, cell in enumerate(notebook.cells) if cell.metadata.slideshow.slide_type != "skip"}
    with presenting(notebook) as page:
        for _ in notebook.cells:
            page.wait_for_timeout(150)
            slide = page.evaluate(MEASURE_SLIDE)
            if slide["complete"] and unseen & set(slide["cells"]):
                unseen -= set(slide["cells"])
                yield from (
                    f"the slide of cells {slide['cells']} is {fault}" for fault in ("cut", "wide") if slide[fault]
                )
                if screenshots:
                    page.screenshot(path=f"{screenshots}_{slide['cells'][0]:02}.png")
            if not unseen:
                return
            page.keyboard.press("Space")
    yield f"the space bar never reaches cells {sorted(unseen)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("prefixes", nargs="*")
    parser.add_argument("--arrange", action="store_true")
    parser.add_argument("--screenshots", type=Path)
    arguments, total = parser.parse_args(), 0
    for path in lectures(*arguments.prefixes):
        if arguments.arrange:
            arrange(path)
        screenshots = arguments.screenshots and arguments.screenshots / path.name[:2]
        faults = list(faults_of(nbformat.read(path, as_version=4), screenshots))
        print(f"{path.name}: {'; '.join(faults) or 'every slide fits'}", flush=True)
        total += len(faults)
    raise SystemExit(f"{total} fault(s)." if total else 0)


if __name__ == "__main__":
    main()
