"""Time every lab in JupyterLab: from a key press on its text box or first slider to a new picture, and to the end.

python -m benchmarks.labs [PREFIX ...] [--screenshots FOLDER]
"""

import argparse
import statistics
from pathlib import Path

from tools.browser import labs_on, running_lecture, time_change
from tools.lectures import lectures

KEYS = ["PageUp"] * 3 + ["PageDown"] * 2  # five runs, none at the starting settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("prefixes", nargs="*")
    parser.add_argument("--screenshots", type=Path)
    arguments = parser.parse_args()
    print("| lecture | lab | first picture (s) | finished (s) |\n| --- | --- | --- | --- |")
    for path in lectures(*arguments.prefixes):
        with running_lecture(path) as page:
            for number, lab in enumerate(labs_on(page), start=1):
                lab.scroll_into_view_if_needed()
                box = lab.locator("input[type=text]")
                control, keys = (box, list("12345")) if box.count() else (lab.get_by_role("slider").first, KEYS)
                timings = [time_change(lab, control, key) for key in keys]
                first, finished = map(statistics.median, zip(*timings))
                print(f"| {path.stem} | {number} | {first:.2f} | {finished:.2f} |", flush=True)
                if arguments.screenshots:
                    lab.screenshot(path=arguments.screenshots / f"{path.stem}_{number}.png")


if __name__ == "__main__":
    main()
