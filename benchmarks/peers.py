"""The character models of two well-known tutorials, written from their published settings."""

import math
import time
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn

from helpers.trainer.inference import bits_per_character
from helpers.trainer.model import CharModel, States


@dataclass(frozen=True)
class Peer:
    embedding: int
    width: int
    dropouts: tuple[float, float, float]  # after the embedding and after each layer
    optimiser: type[torch.optim.SGD | torch.optim.Adam]
    rate: float
    batch: int
    window: int
    clip: float | None = None
    anneals: bool = False  # quarters the rate after an epoch that brings no gain on validation


PEERS = {
    "PyTorch's example": Peer(200, 200, (0.2, 0.2, 0.2), torch.optim.SGD, 20, 20, 35, clip=0.25, anneals=True),
    "fast.ai's lesson": Peer(42, 256, (0, 0.5, 0), torch.optim.Adam, 3e-3, 64, 8),
}


def train_peer(
    peer: Peer, vocabulary: str, codes: torch.Tensor, validation: torch.Tensor, seconds: float
) -> tuple[CharModel, int]:
    """Returns the model and the characters that it trained on. The clock leaves out set-up and validation."""
    model = CharModel(vocabulary, peer.width, depth=2)
    model.embed, model.lstms[0] = nn.Embedding(len(vocabulary), peer.embedding), nn.LSTM(peer.embedding, peer.width)
    if peer.optimiser is torch.optim.SGD:  # that example also chooses its own starting weights
        for layer in model.embed, model.read_out:
            nn.init.uniform_(layer.weight, -0.1, 0.1)
    optimiser = peer.optimiser(model.to(codes.device).parameters(), peer.rate)
    columns = codes[: len(codes) // peer.batch * peer.batch].view(peer.batch, -1).T.long().contiguous()
    deadline, best, characters = time.perf_counter() + seconds, math.inf, 0
    while True:
        states: States | None = None
        for inputs, targets in zip(columns[:-1].split(peer.window), columns[1:].split(peer.window)):
            logits, last = model(inputs, states, lambda y, level: F.dropout(y, peer.dropouts[level]))
            states, characters = [(h.detach(), c.detach()) for h, c in last], characters + targets.numel()
            optimiser.zero_grad()
            F.cross_entropy(logits.flatten(0, 1), targets.flatten()).backward()
            if peer.clip:
                nn.utils.clip_grad_norm_(model.parameters(), peer.clip)
            optimiser.step()
            if time.perf_counter() > deadline:
                return model, characters
        if peer.anneals:
            paused, bits = time.perf_counter(), bits_per_character(model, validation)
            optimiser.param_groups[0]["lr"] /= 1 if bits < best else 4
            deadline, best = deadline + time.perf_counter() - paused, min(best, bits)
