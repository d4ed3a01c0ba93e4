"""One update of the character model. The text stays on the device, and nothing here waits for it."""

import copy

import torch
import torch.nn.functional as F
from torch import nn

from helpers.trainer.model import CharModel
from helpers.trainer.optimisers import Adam, Muon
from helpers.trainer.recipes import Recipe, fastest_precision

WARM_UP = 10  # updates


class Learner:
    """Trains on `codes`, on their device. `average` is the model to use."""

    def __init__(self, vocabulary: str, codes: torch.Tensor, recipe: Recipe) -> None:
        self.recipe, self.codes, self.updates = recipe, codes, 0
        self.updates_per_epoch, device = len(codes) / (recipe.batch * recipe.window), codes.device
        self.precision = precision = fastest_precision(device)
        self.model = fresh_model(vocabulary, recipe).to(device).requires_grad_(False)
        self.average = copy.deepcopy(self.model).to(device)  # moving it packs the LSTMs' weights again for cuDNN
        self._working = copy.deepcopy(self.model).to(device, precision).requires_grad_(True)
        self._rules = {name: self._rule_for(name, p) for name, p in self.model.named_parameters()}
        starts = torch.arange(recipe.batch) * len(codes) // recipe.batch
        self._places = (starts + torch.arange(recipe.window + 1)[:, None]).to(device)
        self._states = torch.zeros(recipe.depth, 2, 1, recipe.batch, recipe.width, device=device, dtype=precision)
        self.loss = torch.zeros((), device=device)

    def _rule_for(self, name: str, parameter: torch.Tensor) -> tuple[Muon | Adam, float]:
        recipe = self.recipe
        if ".weight_" in name and recipe.muon_rate:
            return Muon(parameter, recipe.momentum, self.precision), recipe.muon_rate
        return Adam(parameter, recipe.momentum), recipe.adam_rate

    @property
    def epochs(self) -> float:
        return self.updates / self.updates_per_epoch

    @property
    def _dropout_grown(self) -> float:
        return min(max(self.epochs - self.recipe.dropout_delay, 0) / self.recipe.dropout_epochs, 1)

    def state(self) -> dict[str, torch.Tensor]:
        """The tensors that training changes. Copying saved ones into them resumes it."""
        state = {"places": self._places, "states": self._states}
        for (name, weights), average in zip(self.model.named_parameters(), self.average.parameters()):
            parts = {"latest": weights, "average": average, **self._rules[name][0].state}
            state |= {f"{name}/{part}": tensor for part, tensor in parts.items()}
        return state

    @torch.no_grad()
    def update(self, progress: float) -> None:
        """Learn from the next windows. `progress` is the share of the budget that has been spent."""
        recipe, self.updates = self.recipe, self.updates + 1
        falling = (1 - progress) / recipe.decay_share if recipe.decay_share else 1
        pace, newest_share = min(self.updates / WARM_UP, 1, falling), 1 / max(recipe.average_share * self.updates, 1)
        triples = zip(self.model.named_parameters(), self.average.parameters(), self._gradients())
        for (name, weights), average, gradient in triples:
            rule, rate = self._rules[name]
            weights.mul_(1 - recipe.weight_decay * rate * pace).sub_(rule.direction(gradient), alpha=rate * pace)
            average.lerp_(weights, newest_share)

    def _gradients(self) -> list[torch.Tensor]:
        """They are found on a working copy, in low precision and with holes in its recurrent matrices."""
        recipe, working, masks = self.recipe, dict(self._working.named_parameters()), {}
        for name, weights in self.model.named_parameters():
            working[name].copy_(weights)
            if "weight_hh" in name and recipe.weight_dropout * self._dropout_grown:
                masks[name] = self._mask(recipe.weight_dropout, *weights.shape)
                working[name].mul_(masks[name])
        rows = self.codes[self._places % len(self.codes)].long()
        with torch.enable_grad():
            logits, states = self._working(rows[:-1], [(h, c) for h, c in self._states], self._drop)
            loss = F.cross_entropy(logits.float().flatten(0, 1), rows[1:].flatten())
            gradients = torch.autograd.grad(loss, list(working.values()))
        self.loss.copy_(loss)
        self._places += recipe.window
        if recipe.carry_state:  # except for the first reader, which practises starting from nothing
            self._states[:, :, :, 1:] = torch.stack([torch.stack(state) for state in states])[:, :, :, 1:]
        masked = [gradient * masks[name] if name in masks else gradient for name, gradient in zip(working, gradients)]
        return [gradient.float() for gradient in masked]

    def _drop(self, y: torch.Tensor, level: int) -> torch.Tensor:
        """Inputs lose whole characters. A layer loses the same units all through a window."""
        steps, batch, width = y.shape
        share = self.recipe.dropout if level else self.recipe.symbol_dropout
        shape = (batch, width) if level else (steps, batch, 1)
        return y * self._mask(share, *shape) if share * self._dropout_grown else y

    def _mask(self, share: float, *shape: int) -> torch.Tensor:
        kept = 1 - share * self._dropout_grown
        return torch.rand(shape, device=self.codes.device).lt_(kept).div_(kept).to(self.precision)


def fresh_model(vocabulary: str, recipe: Recipe) -> CharModel:
    model = CharModel(vocabulary, recipe.width, recipe.depth)
    for name, parameter in model.named_parameters():
        if "bias" in name:
            nn.init.zeros_(parameter)
        elif "embed" not in name:
            nn.init.normal_(parameter, std=(1 if "weight_ih" in name else 0.6) / parameter.shape[1] ** 0.5)
    return model
