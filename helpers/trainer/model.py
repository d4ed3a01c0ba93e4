"""Lecture 11's character model, with the same parameters under the same names."""

from collections.abc import Callable

import torch
from torch import nn

from helpers.checkpoints import Checkpoint

EMBEDDING = 48

States = list[tuple[torch.Tensor, torch.Tensor]]


class CharModel(nn.Module):
    def __init__(self, vocabulary: str, width: int, depth: int) -> None:
        super().__init__()
        self.vocabulary, self.shape = vocabulary, {"width": width, "depth": depth}
        self.embed = nn.Embedding(len(vocabulary), EMBEDDING)
        self.lstms = nn.ModuleList(nn.LSTM(width if k else EMBEDDING, width) for k in range(depth))
        self.read_out = nn.Linear(width, len(vocabulary))

    @classmethod
    def restore(cls, checkpoint: Checkpoint) -> "CharModel":
        try:
            model = cls(checkpoint.vocabulary, **checkpoint.settings)
            model.load_state_dict(checkpoint.weights)
        except (RuntimeError, TypeError):
            raise ValueError("The checkpoint is damaged: its weights do not fit its settings.") from None
        return model

    @property
    def device(self) -> torch.device:
        return self.read_out.weight.device

    def forward(
        self,
        codes: torch.Tensor,
        states: States | None = None,
        drop: Callable[[torch.Tensor, int], torch.Tensor] = lambda y, level: y,
    ) -> tuple[torch.Tensor, States]:
        """Logits for codes of shape (time, batch), the order that cuDNN and oneDNN work in, and the last states.

        `drop` is applied to the embeddings (level 0) and to each layer's outputs.
        """
        y, new_states = drop(self.embed(codes), 0), []
        for k, lstm in enumerate(self.lstms):
            y, state = lstm(y, states[k] if states else None)
            y = drop(y, k + 1)
            new_states.append(state)
        return self.read_out(y), new_states
