"""A model as the kernels hold it."""

import ctypes
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_double, c_float, c_int64, c_void_p
from functools import partial
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

from ...protocol.runtime import Runtime
from ..model import LOGIT_CAP, Gpt
from ..operations import NORM_EPSILON
from ..spec import ALIGNMENT
from . import library
from .forest import Forest, Indices

# Each thread's gradients must be added to the others', which a smaller share would not repay.
FEWEST_TOKENS_A_THREAD = 256


class _Settings(ctypes.Structure):
    _fields_ = (
        *((name, c_int64) for name in ("layers", "token_count", "context")),
        *((name, c_float) for name in ("attention_scale", "logit_cap", "norm_epsilon")),
        *((name, c_void_p) for name in ("embedding", "cos", "sin")),
    )


class _Forest(ctypes.Structure):
    _fields_ = (
        *((name, c_void_p) for name in Forest._fields),
        ("choices", c_int64),
        ("likeliest", c_void_p),
        ("bonuses", c_void_p),
        ("losses", c_void_p),
    )


def _pointers(tensors: Sequence[Tensor]) -> Any:
    return (c_void_p * len(tensors))(*(tensor.data_ptr() for tensor in tensors))


class Network:
    def __init__(self, model: Gpt, kernels: ctypes.CDLL) -> None:
        self.model = model
        self.kernels = kernels
        self.handle: int = kernels.new_network()
        weakref.finalize(self, kernels.free_network, self.handle)
        self.threads = torch.get_num_threads()
        self.pool = ThreadPoolExecutor(self.threads, "kernels") if self.threads > 1 else None
        self.weights = [*model.blocks.parameters(), model.head, model.embedding]
        # One set for each thread.
        self.gradients: list[list[Tensor]] = []

    def _empty_gradient(self, weight: Tensor) -> Tensor:
        """As the kernels write it: the head's with room for its padding, and a contraction's unit by unit."""
        if weight is self.model.head:
            return weight.new_zeros(len(weight) + ALIGNMENT, weight.shape[1])
        if any(weight is block.contract for block in self.model.blocks):
            return weight.new_zeros(weight.T.shape).T
        return torch.zeros_like(weight)

    def run(self, calls: Sequence[Callable[[], bool]]) -> None:
        """Side by side, since ctypes releases the interpreter's lock."""
        if not all(list((self.pool.map if self.pool else map)(lambda call: call(), calls))):
            raise MemoryError

    @torch.no_grad()
    def read_weights(self) -> None:
        """The kernels keep the matrices in a layout of their own, so call this after each change."""
        model, size = self.model, self.model.size
        head = F.pad(model.head[: model.token_count], (0, 0, 0, -model.token_count % ALIGNMENT))
        matrices = [*(weight.flatten(0, -2) for weight in self.weights[:-2]), head]
        shapes = torch.tensor([matrix.shape for matrix in matrices])
        settings = _Settings(
            *(size.layers, model.token_count, size.context),
            *(model.attention_scale, LOGIT_CAP, NORM_EPSILON),
            *_pointers([model.embedding, model.cos, model.sin]),
        )
        if not self.kernels.set_weights(self.handle, byref(settings), _pointers(matrices), shapes.data_ptr()):
            raise MemoryError

    @torch.no_grad()
    def likeliest(self, forest: Forest) -> Indices:
        """The id that the model expects after each token."""
        ids = np.empty_like(forest.tokens)
        self.learn(forest, likeliest=ids)
        return ids

    def learn(
        self,
        forest: Forest,
        *,
        temperature: float = 1,
        logit_penalty: float = 0,
        likeliest: Indices | None = None,
        entropy_bonuses: NDArray[np.float32] | None = None,
        losses: NDArray[np.float32] | None = None,
    ) -> float:
        """The weighted sum of the choices' log losses. With gradients on, it adds to the model's."""
        self.read_weights()
        shares = forest.shares(min(self.threads, -(-len(forest.tokens) // FEWEST_TOKENS_A_THREAD)))
        learns = torch.is_grad_enabled()
        while learns and len(self.gradients) < len(shares):
            self.gradients.append([self._empty_gradient(weight) for weight in self.weights])
        arrays = _Forest(*(array.ctypes.data for array in forest), len(forest.sources))
        arrays.likeliest = None if likeliest is None else likeliest.ctypes.data
        arrays.bonuses = None if entropy_bonuses is None else entropy_bonuses.ctypes.data
        arrays.losses = None if losses is None else losses.ctypes.data
        sums = [c_double() for _ in shares]

        def call(index: int) -> Callable[[], bool]:
            gradients = _pointers(self.gradients[index]) if learns else None
            options = (temperature, logit_penalty, gradients, byref(sums[index]))
            return lambda: self.kernels.learn(self.handle, byref(arrays), *shares[index], *options)

        self.run([call(index) for index in range(len(shares))])
        for gradients in self.gradients[: len(shares)] if learns else ():
            for weight, gradient in zip(self.weights, gradients, strict=True):
                if weight.grad is None:
                    weight.grad = torch.zeros_like(weight)
                weight.grad += gradient[: len(weight)]
                gradient.zero_()
        return sum(each.value for each in sums)

    def orthogonalize(self, matrices: Tensor, coefficients: Sequence[float], steps: int) -> Tensor:
        """In place, for a contiguous float32 stack of matrices that have the shape of one of the model's."""
        options = (*matrices.shape[1:], (c_float * 3)(*coefficients), steps)
        self.run([partial(self.kernels.orthogonalize, matrix.data_ptr(), *options) for matrix in matrices])
        return matrices


def native_network(model: Gpt, runtime: Runtime) -> Network | None:
    """None where PyTorch must do the work."""
    if runtime.works_as_gpu or not runtime.compile:
        return None
    halved = model.precision == torch.bfloat16
    try:
        if halved and not library.has_bfloat16(model.size.head_width):
            return None
        return Network(model, library.load(model.size.width, model.size.head_width, halved))
    except library.CompilerError as error:
        runtime.without_compiler(str(error))
        return None
