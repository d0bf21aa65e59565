import json
import re
import signal
import subprocess
import sys

import clear_draws
import pytest
import torch
from safetensors.torch import load_file
from support import CLIMB
from test_text import MODEL, ROWS, Desk, climbing_keys, levels_reached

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


def test_two_ranks_equal_one(workshop, monkeypatch):
    monkeypatch.setattr(Sampler, "_batch", clear_draws.batch_with_clear_draws)
    monkeypatch.setenv("CROSSTRAIN_PLUGINS", CLIMB)
    desk, short = Desk(workshop.folder), {"steps": 4, "microBatchTokens": 256}
    desk.run("sft", "base", model=MODEL, train=ROWS, steps=300, batchTokens=128)
    text = {"from": "base/model.safetensors", "train": ROWS, "validation": ROWS, "checkpoint": "best"}
    runs = {
        "pretrain": (workshop, "pretrain", short),
        "rl": (workshop, "rl", short),
        "sft": (desk, "sft", short | text),
        "climb": (desk, "rl", climbing_keys(desk)),
    }
    specs = [place.spec(stage, f"two-{name}", **keys) for name, (place, stage, keys) in runs.items()]
    names = [event["event"] for event in events([*TWO_RANKS, clear_draws.__file__, *specs])]
    assert re.fullmatch("(start (progress )+done ){4}", " ".join([*names, ""]))
    ones = {name: place.run(stage, name, **keys) for name, (place, stage, keys) in runs.items()}
    for name in "pretrain", "rl", "sft":
        one, two = ones[name], workshop.result(f"two-{name}")
        assert (two["ranks"], two["tokens"], two.get("keptStep")) == (2, one["tokens"], one.get("keptStep"))
        assert two["metrics"] == pytest.approx(one["metrics"], abs=1e-5)
        weights = [load_file(workshop.folder / each / "model.safetensors") for each in (name, f"two-{name}")]
        torch.testing.assert_close(*weights, atol=1e-4, rtol=0)
    assert ones["rl"]["metrics"]["train/signal"] > 0.9
    assert levels_reached(desk, "two-climb") == levels_reached(desk, "climb")


def test_check_needs_no_pytorch(workshop):
    good, bad = workshop.spec("rl", "good"), workshop.spec("rl", "bad", steps=0)
    without_torch = "import runpy, sys; sys.modules['torch'] = None; "
    without_torch += "runpy.run_module('crosstrain_trainer', run_name='__main__')"
    misspelt = workshop.spec("rl", "misspelt", optimizer={"momentun": 0})
    errors = events([sys.executable, "-c", without_torch, "--check", good, bad, good, misspelt], 2)
    assert [(each["spec"], each["code"], each["key"], each["detail"]) for each in errors] == [
        (str(bad), "bad_spec", ["steps"], "must be a whole number of 1 or more, not 0."),
        (str(misspelt), "bad_spec", ["optimizer", "momentun"], "is not a key. Did you mean momentum?"),
    ]
    assert "bad.json: steps" in errors[0]["message"]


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
