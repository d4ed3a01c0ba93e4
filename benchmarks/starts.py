"""Time the imports, and each command on the least work that it can be given. Each figure is the median of five.

python -m benchmarks.starts
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

STATEMENTS = ["import helpers", "from helpers import Lab", "import torch"]
COMMANDS = [
    "--help",
    "open mine --copy-only",
    "check",
    "sample --length 1",
    "score short.txt",
    "train --text short.txt --out run --updates 1",
]


def seconds_for(arguments: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "short.txt").write_text("A few words, and then a few more.\n" * 30, encoding="utf-8")
        started = time.perf_counter()
        subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - started


def main() -> None:
    jobs = {statement: ["-c", statement] for statement in STATEMENTS}
    jobs |= {f"neural-lectures {command}": ["-m", "helpers", *command.split()] for command in COMMANDS}
    print("| start | seconds |\n| --- | --- |")
    for name, arguments in jobs.items():
        print(f"| `{name}` | {median(seconds_for(arguments) for _ in range(5)):.2f} |", flush=True)


if __name__ == "__main__":
    main()
