"""Settings for every test, the notebooks included."""

import os
import tempfile

from tools.lectures import lectures

os.environ["NEURAL_LECTURES_OFFLINE"] = "1"
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the workers share the cores


def pytest_ignore_collect(collection_path):
    if collection_path.suffix == ".ipynb" and collection_path not in lectures():
        return True  # homework, which has tests of its own, or a user's notebook


def pytest_configure(config):
    scratch = tempfile.TemporaryDirectory()
    config.add_cleanup(scratch.cleanup)
    os.environ["NEURAL_LECTURES_RUNS"] = scratch.name
