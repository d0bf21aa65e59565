import pytest
import torch

from crosstrain_trainer.protocol import precision


@pytest.fixture
def trial(monkeypatch, tmp_path):
    """Work that takes a second in float32 by a made-up clock, and gives 1."""
    clock = [0.0]
    monkeypatch.setenv("CROSSTRAIN_CACHE", str(tmp_path))
    monkeypatch.setattr(precision, "has_bfloat16", lambda _: True)
    monkeypatch.setattr(precision.time, "process_time", lambda: clock[0])

    def make(seconds, result):
        def work(kind):
            clock[0] += seconds if kind == torch.bfloat16 else 1
            return torch.tensor(result if kind == torch.bfloat16 else 1.0)

        return lambda kind: lambda: work(kind)

    return make


@pytest.mark.parametrize(
    ("seconds", "result", "chosen"),
    [
        (0.6, 1.01, torch.bfloat16),
        (1.3, 1.01, torch.float32),
        (0.6, torch.nan, torch.float32),
        (0.6, 2.0, torch.float32),
    ],
)
def test_auto_is_bfloat16_only_where_that_is_right_and_faster(trial, seconds, result, chosen):
    assert precision.fastest_on_cpu(trial(seconds, result), "work") == chosen


def test_the_choice_is_kept_for_the_same_work(trial):
    assert precision.fastest_on_cpu(trial(0.5, 1.0), "work") == torch.bfloat16
    assert precision.fastest_on_cpu(trial(2, 1.0), "work") == torch.bfloat16
    assert precision.fastest_on_cpu(trial(2, 1.0), "other work") == torch.float32
