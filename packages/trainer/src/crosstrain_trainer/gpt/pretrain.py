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
from .packing import PackedCorpus, pack
from .spec import PretrainSpec
from .vocabulary import PAD, START

IGNORED = -100
GPU_MICRO_BATCH_TOKENS = 262_144
CPU_MICRO_BATCH_TOKENS = 4096
# Parameters times tokens, above which compiling saves more time than it takes.
WORTH_COMPILING = {"cuda": 1e14, "cpu": 2e12}


def next_tokens(rows: Tensor, boundary_loss: bool) -> Tensor:
    following = F.pad(rows[:, 1:], (0, 1), value=PAD)
    ends_document = (following == PAD) | (following == START)
    targets = torch.where(ends_document, START if boundary_loss else IGNORED, following)
    return torch.where(rows == PAD, IGNORED, targets).flatten()


def corpus_loss(
    model: Gpt, blocks: list[Tensor], within_documents: bool, boundary_loss: bool, logit_penalty: float = 0
) -> tuple[Tensor, Tensor]:
    """The summed loss, and the number of tokens that it covers.

    The penalty is PaLM's z-loss, and shows only in the gradient. Without it a model learns an even choice,
    such as T or F, by driving both logits far past the cap. RL then gets no gradient for just that choice.
    """
    targets = torch.cat([next_tokens(rows, boundary_loss) for rows in blocks])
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


class Pretraining:
    def __init__(self, spec: PretrainSpec, model: Gpt, runtime: Runtime) -> None:
        self.spec = spec
        self.model = model
        self.runtime = runtime
        self.options = (spec.attention == "document", spec.boundary_loss, spec.logit_penalty)
        self.micro_batch_tokens = _micro_batch_tokens(spec, model.size.context, runtime)
        self.train = self._pack(spec.train, None)
        self.validation = self._pack(spec.validation, spec.validation_limit) if spec.validation else None
        work = sum(weight.numel() for weight in model.parameters()) * spec.steps * spec.batch_tokens
        # On a CPU in bfloat16, compiled code is no faster than the operations written by hand.
        gains = runtime.on_gpu or runtime.precision == torch.float32
        worthwhile = gains and work > WORTH_COMPILING[runtime.device.type]
        self.loss = runtime.compiled(corpus_loss, worthwhile=worthwhile)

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
            loss, tokens = self.loss(self.model, self.train.batch(step * per_step + index), *self.options)
            torch.autograd.backward(loss)
            totals += torch.stack([loss.detach(), tokens])
        return totals

    def has_signal(self, totals: Tensor) -> bool:
        return True

    def describe(self, totals: list[float]) -> dict[str, float]:
        loss, tokens = totals
        return {"train/loss": loss / max(1, tokens)}

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        """Not compiled: a few batches would never repay a second graph."""
        if self.validation is None:
            return {}
        totals = torch.zeros(2, device=self.runtime.device)
        for index in self.runtime.share_of(self.validation.batches):
            totals += torch.stack(corpus_loss(self.model, self.validation.batch(index), *self.options))
        self.runtime.add_up([totals])
        loss, tokens = totals.tolist()
        return {"validation/loss": loss / max(1, tokens)}
