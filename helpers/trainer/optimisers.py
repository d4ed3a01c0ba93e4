"""Muon and Adam, as directions to step in.

They are written out because `torch.optim.Muon` always works in bfloat16, which makes training nine times slower on
processors without it, and because making any `torch.optim` optimiser spends a second on imports.
"""

import torch


def orthogonalise(matrix: torch.Tensor, rounds: int = 4) -> torch.Tensor:
    """A tall matrix with the same singular vectors, and all but its faintest singular values moved near 1."""
    x = matrix / (matrix.norm() + 1e-7)
    for _ in range(rounds):
        gram = x.T @ x
        x = torch.addmm(x, x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), beta=3.4445)
    return x


class Muon:
    def __init__(self, parameter: torch.Tensor, momentum: float, precision: torch.dtype) -> None:
        self.momentum, self.precision = momentum, precision
        self.state = {"mean": torch.zeros_like(parameter)}

    def direction(self, gradient: torch.Tensor) -> torch.Tensor:
        mean = self.state["mean"].lerp_(gradient, 1 - self.momentum)
        ahead = gradient.lerp(mean, self.momentum)  # Nesterov's look-ahead
        return orthogonalise(ahead.to(self.precision)) * (len(gradient) / gradient.shape[1]) ** 0.5


class Adam:
    def __init__(self, parameter: torch.Tensor, momentum: float, beta: float = 0.99) -> None:
        self.momentum, self.beta = momentum, beta
        zeros = torch.zeros_like(parameter)
        self.state = {"mean": zeros, "square": zeros.clone(), "count": parameter.new_zeros(())}

    def direction(self, gradient: torch.Tensor) -> torch.Tensor:
        count = self.state["count"].add_(1)
        mean = self.state["mean"].lerp_(gradient, 1 - self.momentum)
        square = self.state["square"].lerp_(gradient.square(), 1 - self.beta)
        return mean / (1 - self.momentum**count) / ((square / (1 - self.beta**count)).sqrt() + 1e-8)
