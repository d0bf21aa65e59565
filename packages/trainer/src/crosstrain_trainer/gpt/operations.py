"""The model's three elementwise operations.

Each has a plain form, which the compiler fuses and a GPU runs well. On a CPU without the compiler, autograd
would make a dozen passes over memory for each, so there they have a backward pass written by hand.
"""

from typing import Any, cast

import torch
import torch.nn.functional as F
from torch import Tensor

NORM_EPSILON = 1e-6
_EPSILON = torch.tensor(NORM_EPSILON)


def _by_hand(x: Tensor) -> bool:
    return not torch.compiler.is_compiling() and x.is_cpu


def _apply(function: Any, *tensors: Tensor) -> Tensor:
    return cast(Tensor, function.apply(*tensors))


def norm(x: Tensor) -> Tensor:
    if not _by_hand(x):
        return F.rms_norm(x, (x.size(-1),), eps=NORM_EPSILON)
    return _apply(_Norm, x) if x.requires_grad else x * _inverse_rms(x)


def squared_relu(x: Tensor) -> Tensor:
    return _apply(_SquaredRelu, x) if _by_hand(x) and x.requires_grad else F.relu(x).square()


def rotate(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    """Turns each channel of the first half with its twin in the second, where `sin` is negated."""
    if _by_hand(x) and x.requires_grad:
        return _apply(_Rotate, x, cos, sin)
    return torch.addcmul(x * cos, _swap_halves(x), sin)


def _inverse_rms(x: Tensor) -> Tensor:
    length: Tensor = torch.linalg.vector_norm(x, dim=-1, keepdim=True)
    return torch.addcmul(_EPSILON, length, length, value=1 / x.size(-1)).rsqrt_()


def _swap_halves(x: Tensor) -> Tensor:
    return torch.unflatten(x, -1, (2, -1)).flip(-2).flatten(-2)


class _Norm(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor) -> Tensor:
        scale = _inverse_rms(x)
        normed = x * scale
        context.save_for_backward(normed, scale)
        return normed

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        normed, scale = context.saved_tensors
        scratch = gradient * normed
        along = scratch.sum(-1, keepdim=True)
        return torch.addcmul(gradient, normed, along, value=-1 / normed.size(-1), out=scratch).mul_(scale)


class _SquaredRelu(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor) -> Tensor:
        positive = x.clamp(min=0)
        context.save_for_backward(positive)
        return positive * positive

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        return torch.addcmul(gradient.new_zeros(()), gradient, context.saved_tensors[0], value=2)


class _Rotate(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        context.save_for_backward(cos, sin)
        return _swap_halves(x).mul_(sin).addcmul_(x, cos)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        cos, sin = context.saved_tensors
        return (gradient * cos).addcmul_(_swap_halves(gradient), sin, value=-1), None, None
