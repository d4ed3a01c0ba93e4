"""Time each lecture from top to bottom in a fresh kernel, start-up included, with its slowest cell and peak memory.

python -m benchmarks.lectures [PREFIX ...]   (Linux)
"""

import sys
import time
from datetime import datetime
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell

from tools.lectures import lectures
from tools.save_notebooks import execute

PEAK_KILOBYTES = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"


def seconds_of(cell: Any) -> float:
    start, end = (
        datetime.fromisoformat(cell.metadata.execution[f"iopub.status.{state}"]) for state in ("busy", "idle")
    )
    return (end - start).total_seconds()


def measure(notebook: Any) -> str:
    started = time.perf_counter()
    notebook.cells.append(new_code_cell(PEAK_KILOBYTES))
    execute(notebook)
    total, peak = time.perf_counter() - started, int(notebook.cells.pop().outputs[0].text) / 1e6
    slowest = max((cell for cell in notebook.cells if cell.cell_type == "code"), key=seconds_of)
    return f"{total:.0f} | {seconds_of(slowest):.1f}, in [{slowest.execution_count}] | {peak:.1f}"


def main(prefixes: list[str]) -> None:
    print("| lecture | seconds | slowest cell (s) | peak memory (GB) |\n| --- | --- | --- | --- |")
    for path in lectures(*prefixes):
        print(f"| {path.stem} | {measure(nbformat.read(path, as_version=4))} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
