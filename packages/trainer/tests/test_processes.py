import json
import signal
import subprocess
import sys

import clear_draws
import pytest
import torch
from safetensors.torch import load_file

from crosstrain_trainer.gpt.sampler import Sampler
from crosstrain_trainer.gpt.weights import read_tensors

TRAINER = [sys.executable, "-m", "crosstrain_trainer"]
TWO_RANKS = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
TWO_RANKS += ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]


def events(command, status=0):
    run = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert run.returncode == status, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


def wait_for_progress(process):
    assert any(json.loads(line)["event"] == "progress" for line in process.stdout)


@pytest.mark.parametrize("stage", ["pretrain", "rl"])
def test_two_ranks_equal_one(workshop, monkeypatch, stage):
    monkeypatch.setattr(Sampler, "_batch", clear_draws.batch_with_clear_draws)
    keys = {"steps": 4, "microBatchTokens": 256}
    one = workshop.run(stage, "one", **keys)
    command = [*TWO_RANKS, clear_draws.__file__, workshop.spec(stage, "two", **keys)]
    names = [event["event"] for event in events(command)]
    assert names[0] == "start" and set(names[1:-1]) == {"progress"} and names[-1] == "done"
    two = workshop.result("two")
    assert (two["ranks"], two["tokens"]) == (2, one["tokens"])
    assert two["metrics"] == pytest.approx(one["metrics"], abs=1e-5)
    weights = [load_file(workshop.folder / name / "model.safetensors") for name in ("one", "two")]
    torch.testing.assert_close(*weights, atol=1e-4, rtol=0)
    if stage == "rl":
        assert one["metrics"]["train/signal"] > 0.9


def test_check_needs_no_pytorch(workshop):
    good, bad = workshop.spec("rl", "good"), workshop.spec("rl", "bad", steps=0)
    without_torch = "import runpy, sys; sys.modules['torch'] = None; "
    without_torch += "runpy.run_module('crosstrain_trainer', run_name='__main__')"
    assert events([sys.executable, "-c", without_torch, "--check", good, good]) == []
    [error] = events([*TRAINER, "--check", good, bad], 2)
    assert error["code"] == "bad_spec" and "bad.json: steps" in error["message"]


def test_a_signal_stops_a_stage_and_leaves_its_checkpoint(workshop):
    spec = workshop.spec("pretrain", steps=10**6, checkpointSeconds=0, compile=False)
    with subprocess.Popen([*TRAINER, spec], stdout=subprocess.PIPE) as process:
        wait_for_progress(process)
        process.send_signal(signal.SIGTERM)
        assert json.loads(process.stdout.readlines()[-1])["code"] == "stopped"
    assert process.returncode == 1
    assert read_tensors(workshop.folder / "out/checkpoint.safetensors")[1]["step"] >= 1


def test_a_stage_stops_when_its_parent_dies(workshop):
    launch = "import subprocess, sys; subprocess.run(sys.argv[1:])"
    command = [sys.executable, "-c", launch, *TRAINER, workshop.spec("pretrain", steps=5000)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
        wait_for_progress(parent)
        parent.kill()
        # The pipe stays open, so only the parent's death can end the stage before its last step.
        parent.stdout.read()
    assert not (workshop.folder / "out/result.json").exists()
