"""The C++ kernels against PyTorch, which defines the model."""

import copy
import dataclasses
from random import Random

import pytest
import torch

from crosstrain_trainer.checks import toy
from crosstrain_trainer.gpt.judge import Rollout
from crosstrain_trainer.gpt.native import library
from crosstrain_trainer.gpt.native.decoder import NativeDecoder
from crosstrain_trainer.gpt.native.network import native_network
from crosstrain_trainer.gpt.optimizer import Optimizer
from crosstrain_trainer.gpt.policy_gradient import reinforce
from crosstrain_trainer.gpt.preflight import check
from crosstrain_trainer.gpt.pretrain import Pretraining
from crosstrain_trainer.gpt.sampler import Request, Sampler
from crosstrain_trainer.gpt.spec import ModelSize, OptimizerSettings, PretrainSpec, RolloutSettings, read_spec
from crosstrain_trainer.gpt.stage import run_stage
from crosstrain_trainer.protocol.errors import StageError
from crosstrain_trainer.protocol.runtime import Runtime

PLAIN = Runtime(torch.device("cpu"))
NATIVE = dataclasses.replace(PLAIN, compile=True)
# No multiple of a vector's length, and too near the table's end for its padding to fit.
TOKENS = 108


@dataclasses.dataclass
class Variant:
    width: int
    precision: torch.dtype
    threads: int
    tolerance: float
    # In place of this processor's own.
    flags: list[str] | None = None

    def pair(self):
        reference = toy.random_model(
            ModelSize(layers=2, width=self.width, vocabulary=110, context=256), TOKENS
        )
        # A quarter of this layer's units are then active and half of the other's,
        # so the kernels take both their paths.
        reference.blocks[1].expand.detach()[::2] = 0
        return dataclasses.replace(NATIVE, precision=self.precision).place(
            copy.deepcopy(reference)
        ), reference

    def assert_same_gradients(self, model, reference):
        for (name, ours), theirs in zip(model.named_parameters(), reference.parameters(), strict=True):
            assert (ours.grad - theirs.grad).norm() / theirs.grad.norm() < self.tolerance, name


# ARM gets the vectors of four lanes that x86 has with no flags.
VARIANTS = {
    "float32": Variant(32, torch.float32, 1, 1e-4),
    "no AVX-512, three threads": Variant(48, torch.float32, 3, 1e-4, ["-march=native", "-mno-avx512f"]),
    "four lanes, more than the registers hold": Variant(64, torch.float32, 1, 1e-4, []),
    "bfloat16": Variant(32, torch.bfloat16, 1, 0.04),
}


def forget_kernels():
    library._target.cache_clear()
    library.load.cache_clear()


@pytest.fixture(autouse=True)
def own_kernels():
    """Tests here change the compiler and its flags, which a process otherwise reads once."""
    forget_kernels()
    yield
    forget_kernels()


@pytest.fixture(params=VARIANTS)
def variant(request, monkeypatch):
    chosen = VARIANTS[request.param]
    if chosen.precision == torch.bfloat16 and not library.has_bfloat16(16):
        pytest.skip("this processor does not multiply in bfloat16")
    monkeypatch.setattr(torch, "get_num_threads", lambda: chosen.threads)
    if chosen.flags is not None and library.ON_X86:
        monkeypatch.setattr(library, "PROCESSOR_FLAGS", chosen.flags)
    return chosen


@pytest.mark.parametrize(
    ("attention", "boundary_loss"), [("document", False), ("document", True), ("row", False)]
)
def test_pretraining_has_pytorchs_loss_and_gradient(variant, tmp_path, attention, boundary_loss):
    corpus = tmp_path / "corpus.arrow"
    documents = [[], [5], *toy.random_documents(14, TOKENS, 256)]
    toy.write_arrow(corpus, [{"tokens": tokens} for tokens in documents])
    keys = {
        "attention": attention,
        "boundary_loss": boundary_loss,
        "logit_penalty": 0.1,
        "batch_tokens": 2048,
    }
    spec = PretrainSpec(out=corpus, tokenizer=corpus, train=(corpus,), validation=(corpus,), **keys)
    model, reference = variant.pair()
    ours, theirs = Pretraining(spec, model, NATIVE), Pretraining(spec, reference, PLAIN)
    assert ours.reader.network and not theirs.reader.network
    for step in range(2):
        torch.testing.assert_close(
            ours.accumulate(step), theirs.accumulate(step), rtol=variant.tolerance / 10, atol=0
        )
    assert ours.validate() == pytest.approx(theirs.validate(), rel=variant.tolerance / 10)
    variant.assert_same_gradients(model, reference)


@pytest.mark.parametrize("entropy_bonus", [0, 3])
def test_reinforcing_has_pytorchs_gradient(variant, entropy_bonus):
    random, verdict = Random(0), {"score": 0, "acc": 0, "reason": "", "at": 0}
    weighted = {}
    for problem in toy.random_problems([2, 5, 70], TOKENS) * 12:
        tokens = tuple(random.choices((5, 107), (9, 1), k=random.randint(1, 90)))
        weighted[Rollout(problem, tokens, "", verdict, len(tokens))] = random.uniform(-1, 2)
    model, reference = variant.pair()
    loss = reinforce(model, weighted, 0.7, 1000, NATIVE, native_network(model, NATIVE), entropy_bonus)
    assert float(loss) == pytest.approx(
        float(reinforce(reference, weighted, 0.7, 1000, PLAIN, None, entropy_bonus)), rel=variant.tolerance
    )
    variant.assert_same_gradients(model, reference)


def test_the_optimizer_takes_pytorchs_step(variant):
    model, reference = variant.pair()
    start, random = copy.deepcopy(reference), torch.Generator().manual_seed(0)
    for ours, theirs in zip(model.parameters(), reference.parameters(), strict=True):
        ours.grad = theirs.grad = torch.randn(ours.shape, generator=random)
    # A new model's first gradients are zero for most matrices.
    model.blocks[0].expand.grad.zero_()
    for each, network in (model, native_network(model, NATIVE)), (reference, None):
        Optimizer(each, OptimizerSettings(warmup_steps=0), 10, network).step(0, torch.tensor(7.0))
    for ours, theirs, before in zip(*(m.parameters() for m in (model, reference, start)), strict=True):
        assert (ours - theirs).norm() <= variant.tolerance * (theirs - before).norm()


def test_sampling_writes_pytorchs_tokens_also_after_the_weights_change(variant):
    problems = toy.random_problems([1, 2, 16, 17, 33, 250, *range(3, 16)], TOKENS)
    requests = [
        Request(p, (index, n) if n else None) for index, p in enumerate(problems * 2) for n in range(3)
    ]
    # Rounding to bfloat16 changes a token now and then, and with it the rest of that rollout.
    halved = variant.precision == torch.bfloat16
    settings = RolloutSettings(stop_tokens=("3",), temperature=0.05, max_new_tokens=6 if halved else 80)
    models = variant.pair()
    ours, theirs = (
        Sampler(model, settings, runtime, rows=100, scorer=toy.never_settled)
        for model, runtime in zip(models, (NATIVE, PLAIN), strict=True)
    )
    assert isinstance(ours.decoder, NativeDecoder)
    for _ in range(2):
        pairs = list(zip(ours.sample(requests), theirs.sample(requests), strict=True))
        assert len({rollout.tokens for rollout, _ in pairs}) > 2 * len(problems)
        assert sum(a.tokens != b.tokens for a, b in pairs) <= (len(pairs) // 4 if halved else 1)
        for model in models:
            model.head.detach().neg_()


def test_without_a_compiler_auto_warns_and_true_is_refused_before_any_work(workshop, monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    forget_kernels()
    assert "no C++ compiler `no-such-compiler`" in workshop.run("pretrain", steps=2)["warnings"][-1]
    check(workshop.spec("rl"))
    for refuses in check, lambda path: run_stage(read_spec(path)):
        with pytest.raises(StageError, match="install g"):
            refuses(workshop.spec("rl", "other", compile=True))
