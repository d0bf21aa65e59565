"""Pretraining's objective: the next token of each document of a packed corpus. loop.py takes the steps."""

from collections.abc import Sequence
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

from ..protocol.errors import InputError
from ..protocol.runtime import Runtime
from ..protocol.schema import SchemaError
from .attention import read_rows
from .corpus import read_corpus
from .model import Gpt
from .native import forest
from .native.network import native_network
from .packing import PackedCorpus, pack
from .spec import PretrainSpec
from .vocabulary import IGNORED, PAD, START

GPU_MICRO_BATCH_TOKENS = 262_144
CPU_MICRO_BATCH_TOKENS = 4096
# Parameters times tokens, above which torch.compile saves more time than it takes.
WORTH_COMPILING = 1e14


def next_tokens(rows: Tensor, boundary_loss: bool) -> Tensor:
    following = F.pad(rows[:, 1:], (0, 1), value=PAD)
    ends_document = (following == PAD) | (following == START)
    targets = torch.where(ends_document, START if boundary_loss else IGNORED, following)
    return torch.where(rows == PAD, IGNORED, targets).flatten()


def corpus_loss(
    model: Gpt, blocks: list[Tensor], within_documents: bool, boundary_loss: bool, logit_penalty: float = 0
) -> tuple[Tensor, Tensor]:
    targets = torch.cat([next_tokens(rows, boundary_loss) for rows in blocks])
    return target_loss(model, blocks, targets, within_documents, logit_penalty)


def target_loss(
    model: Gpt, blocks: list[Tensor], targets: Tensor, within_documents: bool, logit_penalty: float
) -> tuple[Tensor, Tensor]:
    """The summed loss, and the number of tokens that it covers.

    The penalty is PaLM's z-loss, and shows only in the gradient. Without it a model learns an even choice,
    such as T or F, by driving both logits far past the cap. RL then gets no gradient for just that choice.
    """
    logits = model.logits(read_rows(model, blocks, within_documents=within_documents))
    counted = (targets != IGNORED).float()
    normalizer = logits.logsumexp(-1)
    loss = ((normalizer - logits.gather(1, targets.clamp(min=0)[:, None])[:, 0]) * counted).sum()
    penalty = logit_penalty * (normalizer.square() * counted).sum()
    return loss + (penalty - penalty.detach()), counted.sum()


def _micro_batch_tokens(spec: PretrainSpec, context: int, runtime: Runtime) -> int:
    """The most whole rows that fit the limit and divide a rank's share of the batch."""
    try:
        spec.check_batch(context)
    except SchemaError as error:
        raise InputError("bad_spec", f"{error}.") from error
    rows, uneven = divmod(spec.batch_tokens // context, runtime.ranks)
    if uneven:
        raise InputError(
            "bad_spec",
            f"For {runtime.ranks} ranks, batchTokens must be a multiple of {context * runtime.ranks}.",
        )
    limit = spec.micro_batch_tokens or (GPU_MICRO_BATCH_TOKENS if runtime.on_gpu else CPU_MICRO_BATCH_TOKENS)
    return context * next(
        count for count in range(max(1, min(rows, limit // context)), 0, -1) if rows % count == 0
    )


class CorpusReader:
    """`corpus_loss` in the fastest form that the device has. `options` are its last three arguments."""

    def __init__(
        self, model: Gpt, runtime: Runtime, options: tuple[bool, bool, float], *, long_lived: bool = False
    ) -> None:
        self.model = model
        self.options = options
        self.compiled_loss = runtime.compiled(corpus_loss, worthwhile=long_lived)
        self.network = native_network(model, runtime)

    def read(self, blocks: list[Tensor]) -> Tensor:
        """The summed loss and its tokens. With gradients on, it adds to the model's."""
        within_documents, boundary_loss, logit_penalty = self.options
        if self.network:
            targets = torch.cat([next_tokens(rows, boundary_loss) for rows in blocks]).numpy()
            trees = forest.of_rows([rows.numpy() for rows in blocks], targets, within_documents)
            return torch.tensor([self.network.learn(trees, logit_penalty=logit_penalty), len(trees.sources)])
        if not torch.is_grad_enabled():
            # A few batches of validation would never repay a second graph.
            return torch.stack(corpus_loss(self.model, blocks, *self.options))
        loss, tokens = self.compiled_loss(self.model, blocks, *self.options)
        torch.autograd.backward(loss)
        return torch.stack([loss.detach(), tokens])


class Pretraining:
    def __init__(self, spec: PretrainSpec, model: Gpt, runtime: Runtime) -> None:
        self.spec = spec
        self.model = model
        self.runtime = runtime
        self.micro_batch_tokens = _micro_batch_tokens(spec, model.size.context, runtime)
        self.train = self._pack(spec.train, None)
        self.validation = self._pack(spec.validation, spec.validation_limit) if spec.validation else None
        work = sum(weight.numel() for weight in model.parameters()) * spec.steps * spec.batch_tokens
        options = (spec.attention == "document", spec.boundary_loss, spec.logit_penalty)
        self.reader = CorpusReader(model, runtime, options, long_lived=work > WORTH_COMPILING)

    def _pack(self, files: Sequence[Path], limit: int | None) -> PackedCorpus:
        context = self.model.size.context
        return pack(
            read_corpus(files, self.model.vocabulary, context, limit),
            context=context,
            batch_tokens=self.micro_batch_tokens,
            mixed_rows=self.spec.attention == "document",
            seed=self.spec.seed,
            device=self.runtime.device,
        )

    def accumulate(self, step: int) -> Tensor:
        per_step = self.spec.batch_tokens // self.micro_batch_tokens
        totals = torch.zeros(2, device=self.runtime.device)
        for index in self.runtime.share_of(per_step):
            totals += self.reader.read(self.train.batch(step * per_step + index))
        return totals

    def has_signal(self, totals: Tensor) -> bool:
        return True

    def describe(self, totals: list[float]) -> dict[str, float]:
        loss, tokens = totals
        return {"train/loss": loss / max(1, tokens)}

    @torch.no_grad()
    def validate(self, *, loss_only: bool = False) -> dict[str, float]:
        if self.validation is None:
            return {}
        totals = torch.zeros(2, device=self.runtime.device)
        for index in self.runtime.share_of(self.validation.batches):
            totals += self.reader.read(self.validation.batch(index))
        self.runtime.add_up([totals])
        loss, tokens = totals.tolist()
        return {"validation/loss": loss / max(1, tokens)}
