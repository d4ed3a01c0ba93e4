"""Users' text files, and text as codes."""

import unicodedata
from pathlib import Path

import numpy as np
import torch

LARGEST = 100_000_000  # bytes


def read_file(file: str | Path, encoding: str = "utf-8", largest: int = LARGEST) -> str:
    """A file's text, the same whatever its byte-order mark, line ends and form of accents."""
    path = Path(file).expanduser()
    if path.stat().st_size > largest:
        raise ValueError(f"{path} is larger than {largest:,} bytes. Use a part of it.")
    advice = "save it as UTF-8, or name its encoding, as in --encoding cp1252 or utf-16 (ENCODING in lecture 11)."
    try:
        text = path.read_text(encoding=encoding)
    except LookupError:
        raise ValueError(f"There is no text encoding called {encoding!r}.") from None
    except UnicodeError as error:
        reason = str(error).split("codec ")[-1]
        raise ValueError(
            f"{path} is not {encoding.upper()} text ({reason}). It may be binary. If not: {advice}"
        ) from None
    if "\0" in text:
        raise ValueError(f"{path} holds zero bytes, so it is binary or UTF-16. If it is text: {advice}")
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff"))


def encode(text: str, vocabulary: str) -> tuple[torch.Tensor, str]:
    """The codes of the characters that are in the vocabulary, and the characters that were left out."""
    table = np.full(0x110000, -1, dtype=np.int32)
    table[[ord(symbol) for symbol in vocabulary]] = np.arange(len(vocabulary))
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")
    codes = table[points]
    unknown = codes < 0
    return torch.from_numpy(codes[~unknown]), "".join(map(chr, points[unknown].tolist()))


def split(codes: torch.Tensor) -> tuple[torch.Tensor, ...]:
    """The training, validation and test parts, as in lecture 11."""
    return codes.tensor_split([int(0.90 * len(codes)), int(0.95 * len(codes))])
