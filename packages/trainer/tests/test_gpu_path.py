"""What can be known of the GPU's code path without a GPU."""

import functools

import pytest
import torch

from crosstrain_trainer.checks import device_checks
from crosstrain_trainer.gpt import graph_decoder, preflight
from crosstrain_trainer.protocol import compilers, runtime
from crosstrain_trainer.protocol.device import Driver
from crosstrain_trainer.protocol.errors import StageError
from crosstrain_trainer.protocol.runtime import Runtime

HALVED = Runtime(torch.device("cpu"), torch.bfloat16, compile=True, imitates_gpu=True)


@pytest.fixture
def traced(monkeypatch):
    """Traces whole graphs as the compiler does, but skips generating code, which takes minutes."""
    monkeypatch.setattr(torch, "compile", functools.partial(torch.compile, backend="aot_eager"))
    monkeypatch.setattr(runtime, "_compiler_fault", lambda _: None)
    torch.compiler.reset()
    torch._dynamo.utils.counters.clear()
    return torch._dynamo.utils.counters["stats"]


@pytest.mark.parametrize(
    ("check", "graphs"),
    [
        (device_checks.pretraining_matches, 1),
        (device_checks.decoding_matches, 0),
        (device_checks.fast_decoding_is_close, 2),
        (device_checks.policy_gradient_matches, 0),
    ],
)
def test_the_checks_pass_in_bfloat16_with_no_graph_break_or_recompiling(traced, check, graphs):
    check(HALVED)
    assert traced["unique_graphs"] == graphs


def test_the_checks_notice_a_window_that_is_too_short(monkeypatch):
    real = graph_decoder.next_logits
    monkeypatch.setattr(graph_decoder, "next_logits", lambda *arguments: real(*arguments[:-1], 32))
    for check in device_checks.decoding_matches, device_checks.fast_decoding_is_close:
        with pytest.raises(device_checks.Mismatch):
            check(Runtime(torch.device("cpu")))


def test_without_a_compiler_auto_falls_back_and_true_fails(monkeypatch, capsys):
    monkeypatch.setattr(runtime, "_compiler_fault", lambda _: "no C++ compiler")
    assert (
        Runtime(torch.device("cpu"), compile="auto", imitates_gpu=True).compiled(abs, worthwhile=True) is abs
    )
    assert "no C++ compiler" in capsys.readouterr().err
    with pytest.raises(StageError, match="to false"):
        HALVED.compiled(abs, worthwhile=False)


@pytest.mark.parametrize(("missing", "named"), [("gcc", "a C compiler"), ("Python.h", "Python's headers")])
def test_the_check_names_what_triton_lacks(workshop, tmp_path, monkeypatch, missing, named):
    monkeypatch.setattr(preflight, "find_driver", lambda: Driver(gpus=1))
    monkeypatch.setattr(compilers.sysconfig, "get_path", lambda _: tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CC", raising=False)
    for name in "gcc", "Python.h":
        (tmp_path / name).touch(0o755)
    spec = workshop.spec("pretrain", device="auto", compile=True)
    preflight.check(spec)
    (tmp_path / missing).unlink()
    with pytest.raises(StageError, match=named):
        preflight.check(spec)
