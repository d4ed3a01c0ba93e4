"""Train lecture 11's model in one kernel, and then in four at once, as on a shared server.

python -m benchmarks.shared

To see the libraries' own behaviour, set GOMP_SPINCOUNT=300000 KMP_BLOCKTIME=200 first.
"""

import time
from concurrent.futures import ThreadPoolExecutor

from nbformat.v4 import new_code_cell, new_notebook

from tools.lectures import definition_cells, lectures, sections
from tools.save_notebooks import execute

WARM_UP = 20  # seconds, in which all the kernels start
RACE = """
import time
steps, count = train(updates=10**6), 0
next(steps)
time.sleep({start} - time.time())
while time.time() < {start} + 10:
    next(steps)
    count += 1
print(count / (time.time() - {start}))
"""


def updates_per_second(start: float) -> float:
    sources = [*definition_cells(sections(lectures("11")[0])[:6]), RACE.format(start=start)]
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    execute(notebook)
    return float(notebook.cells[-1].outputs[0].text)


def main() -> None:
    for kernels in 1, 4:
        with ThreadPoolExecutor(kernels) as pool:
            rates = pool.map(updates_per_second, [time.time() + WARM_UP] * kernels)
            print(f"{kernels} kernel(s), updates per second:", *(f"{rate:.1f}" for rate in rates), flush=True)


if __name__ == "__main__":
    main()
