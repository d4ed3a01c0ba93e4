"""Texts for the character model: the Nietzsche corpus, a stand-in for it, and a user's own file."""

import json
import os
from importlib.resources import files
from pathlib import Path

import pooch

from helpers.texts import read_file

SOURCE = json.loads((files("helpers.data") / "corpus.json").read_text(encoding="utf-8"))
SHORTEST, LARGEST = 20_000, 2_000_000  # characters; bytes


class CorpusUnavailable(Exception):
    """The corpus is not on this machine and could not be downloaded."""


def how_to_supply() -> str:
    return (
        f"To supply it, download {SOURCE['url']} unchanged, put it in a folder as {SOURCE['name']}, "
        "and set the environment variable NEURAL_LECTURES_DATA to that folder before starting Jupyter."
    )


def location() -> Path:
    """Where the corpus belongs: in the folder NEURAL_LECTURES_DATA, or else in the user's cache."""
    folder = os.environ.get("NEURAL_LECTURES_DATA") or pooch.os_cache("neural-lectures")
    return Path(folder).expanduser() / SOURCE["name"]


def nietzsche() -> str:
    """The corpus, downloaded on first use."""
    path = location()
    if not path.exists():
        if os.environ.get("NEURAL_LECTURES_DATA"):
            raise unavailable(f"NEURAL_LECTURES_DATA names a folder without {SOURCE['name']}")
        if os.environ.get("NEURAL_LECTURES_OFFLINE", "") not in ("", "0"):
            raise unavailable("NEURAL_LECTURES_OFFLINE forbids downloading it")
        download(path)
    if pooch.file_hash(str(path)) != SOURCE["sha256"]:
        raise ValueError(f"{path} has the wrong SHA-256 hash, so it is not the corpus. {how_to_supply()}")
    return path.read_text(encoding="utf-8")


def unavailable(reason: str) -> CorpusUnavailable:
    return CorpusUnavailable(f"The Nietzsche corpus is not available: {reason}. {how_to_supply()}")


def download(path: Path) -> None:
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(SOURCE["url"], f"sha256:{SOURCE['sha256']}", fname=path.name, path=path.parent)
    except OSError as error:  # the errors of `requests` are among these
        raise unavailable(f"the download failed ({type(error).__name__})") from error
    except ValueError as error:
        raise ValueError(f"The downloaded corpus has the wrong SHA-256 hash. {how_to_supply()}") from error


def python_help_text() -> str:
    """The language reference behind Python's `help()`, which comes with Python itself."""
    from pydoc_data.topics import topics

    return "\n".join(topics[name] for name in sorted(topics))


def read_text(file: str | Path, encoding: str = "utf-8") -> str:
    """A user's file for lecture 11, whose n-gram tables need a text that is neither tiny nor huge."""
    text = read_file(file, encoding, LARGEST)
    if len(text) < SHORTEST:
        raise ValueError(f"{file} has {len(text):,} characters. The lecture needs at least {SHORTEST:,}.")
    return text
