"""Muon for the blocks' matrices, and AdamW for the embedding and the head.

torch.optim's Muon takes one matrix at a time and always works in bfloat16, which most CPUs emulate slowly.
"""

from collections import defaultdict

import torch
from torch import Tensor

from .model import Gpt
from .native.network import Network
from .spec import OptimizerSettings

# Keller Jordan's quintic Newton-Schulz iteration.
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
NEWTON_SCHULZ_STEPS = 5
ADAM_BETAS = (0.8, 0.95)
ADAM_EPSILON = 1e-10
FIRST_MOMENTUM = 0.85
MOMENTUM_RAMP_STEPS = 300


def orthogonalize(matrices: Tensor) -> Tensor:
    """Moves every singular value of each matrix in a stack close to 1."""
    if matrices.size(1) > matrices.size(2):
        return orthogonalize(matrices.mT).mT
    linear, cubic, quintic = NEWTON_SCHULZ
    x = matrices / (torch.linalg.vector_norm(matrices, dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic), x, beta=linear)
    return x  # type: ignore[no-any-return]


def rate_share(settings: OptimizerSettings, step: int, steps: int) -> float:
    """Rises through the warm-up, stays at 1, then falls in a line. `step` counts from 0."""
    rising = min(1.0, (step + 1) / max(1, settings.warmup_steps))
    left = min(1.0, (steps - step) / max(1.0, settings.decay_share * steps))
    return rising * (settings.final_share + (1 - settings.final_share) * left)


def _gradient(weight: Tensor) -> Tensor:
    return torch.zeros_like(weight) if weight.grad is None else weight.grad


def _stack(matrix: Tensor) -> Tensor:
    return matrix.view(-1, *matrix.shape[-2:])


class Optimizer:
    def __init__(
        self, model: Gpt, settings: OptimizerSettings, steps: int, network: Network | None = None
    ) -> None:
        self.model = model
        self.network = network
        self.settings = settings
        self.steps = steps
        self.tables = {
            "embedding": (model.embedding, settings.embedding_rate),
            "head": (model.head, settings.head_rate),
        }
        self.matrices: dict[str, list[Tensor]] = defaultdict(list)
        for weight in model.blocks.parameters():
            self.matrices[f"momentum.{weight.size(-2)}x{weight.size(-1)}"].append(weight)
        self.state = {
            name: torch.zeros_like(torch.cat([_stack(weight) for weight in weights]))
            for name, weights in self.matrices.items()
        }
        for name, (weight, _) in self.tables.items():
            self.state |= {
                f"mean.{name}": torch.zeros_like(weight),
                f"square.{name}": torch.zeros_like(weight),
            }

    @torch.no_grad()
    def step(self, step: int, divisor: Tensor) -> None:
        """Follows the model's gradients, which are sums over `divisor` tokens."""
        share = rate_share(self.settings, step, self.steps)
        for name, weights in self.matrices.items():
            self._muon(weights, self.state[name], divisor, step, share * self.settings.matrix_rate)
        for name, (weight, rate) in self.tables.items():
            self._adam(name, weight, divisor, step, share * rate)

    def _muon(self, weights: list[Tensor], average: Tensor, divisor: Tensor, step: int, rate: float) -> None:
        ramp = min(1.0, step / MOMENTUM_RAMP_STEPS)
        momentum = min(
            self.settings.momentum, FIRST_MOMENTUM + ramp * (self.settings.momentum - FIRST_MOMENTUM)
        )
        gradients = torch.cat([_stack(_gradient(weight)) for weight in weights]).div_(divisor)
        average.lerp_(gradients, 1 - momentum)
        gradients.lerp_(average, momentum)
        if self.network:
            updates = self.network.orthogonalize(gradients, NEWTON_SCHULZ, NEWTON_SCHULZ_STEPS)
        else:
            updates = orthogonalize(gradients.to(self.model.precision))
        tallness = max(1.0, updates.size(1) / updates.size(2)) ** 0.5
        for weight, update in zip(
            weights, torch.split(updates, [len(_stack(w)) for w in weights]), strict=True
        ):
            if self.settings.weight_decay:
                weight.mul_(1 - rate * self.settings.weight_decay)
            _stack(weight).sub_(update, alpha=rate * tallness)

    def _adam(self, name: str, weight: Tensor, divisor: Tensor, step: int, rate: float) -> None:
        first, second = ADAM_BETAS
        gradient = _gradient(weight) / divisor
        mean = self.state[f"mean.{name}"].lerp_(gradient, 1 - first)
        square = self.state[f"square.{name}"].lerp_(gradient.square(), 1 - second)
        spread = (square / (1 - second ** (step + 1))).sqrt_().add_(ADAM_EPSILON)
        weight.addcdiv_(mean, spread, value=-rate / (1 - first ** (step + 1)))
