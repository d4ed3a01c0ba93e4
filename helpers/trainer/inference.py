"""Score a text with a character model, and write with one."""

import math
from collections.abc import Callable, Iterator, Sequence

import torch
import torch.nn.functional as F

from helpers.devices import single_steps
from helpers.trainer.model import CharModel, States

PIECE, MOST_PIECES, RUN_UP = 1000, 64, 100  # characters; pieces read side by side; characters
CHUNK, MOST_LOGITS = 128, 2**21  # steps, and numbers, in memory at once
TEMPERATURES = (1, 1.05, 1.1, 1.15, 1.2)
UNSCORED = -100  # the target that PyTorch's cross-entropy ignores


def bits_per_character(model: CharModel, codes: torch.Tensor, advance: Callable[[int], object] | None = None) -> float:
    """The mean over all characters but the first."""
    return bits_at_temperatures(model, codes, [1], advance)[0]


def calibrate(
    model: CharModel, codes: torch.Tensor, temperatures: Sequence[float] = TEMPERATURES
) -> tuple[float, float]:
    """The best score at any of the temperatures, and the temperature that gives it."""
    return min(zip(bits_at_temperatures(model, codes, temperatures), temperatures))


@torch.no_grad()
def bits_at_temperatures(
    model: CharModel, codes: torch.Tensor, temperatures: Sequence[float], advance: Callable[[int], object] | None = None
) -> list[float]:
    """One score for each temperature. A long text is read in pieces side by side, each after a run-up."""
    count = len(codes) - 1
    pieces = min(max(count // PIECE, 1), MOST_PIECES)
    length = math.ceil(count / pieces)
    codes, states = codes.to(model.device), None
    starts = torch.arange(pieces, device=model.device) * length
    run_ups = starts.clamp(max=RUN_UP)
    totals = torch.zeros(len(temperatures), dtype=torch.float64)
    chunk = min(CHUNK, math.ceil(MOST_LOGITS / pieces / len(model.vocabulary)))
    for steps in torch.arange(length + RUN_UP, device=model.device)[:, None].split(chunk):
        places = starts - run_ups + steps
        scored = (places >= starts) & (places < (starts + length).clamp(max=count))
        places = places.clamp(max=count - 1)
        logits, states = model(codes[places], states)
        targets = codes[places + 1].long().masked_fill(~scored, UNSCORED)
        for k, temperature in enumerate(temperatures):
            totals[k] += F.cross_entropy(logits.flatten(0, 1) / temperature, targets.flatten(), reduction="sum").item()
        if advance:
            advance(int(scored.sum()))
    return (totals / count / math.log(2)).tolist()


@torch.no_grad()
def write(model: CharModel, prompt: torch.Tensor, temperature: float, length: int, seed: int) -> Iterator[str]:
    """Continue the codes of a prompt. Without one, it writes as if after a line break, or its first symbol."""
    dice = torch.Generator().manual_seed(seed)
    unread = prompt if len(prompt) else torch.tensor([max(model.vocabulary.find("\n"), 0)])
    states: States | None = None
    for _ in range(length):
        with single_steps():
            for chunk in unread.to(model.device).split(CHUNK):
                logits, states = model(chunk[:, None], states)
        scores = logits[-1, 0].cpu().double()
        if temperature:
            unread = torch.multinomial(torch.softmax((scores - scores.max()) / temperature, 0), 1, generator=dice)
        else:
            unread = scores.argmax(0, keepdim=True)
        yield model.vocabulary[int(unread)]
