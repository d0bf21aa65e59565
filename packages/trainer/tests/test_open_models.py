"""GRPO, fine-tuning and evaluation through the real TRL and PEFT, on a model that guesses digits."""

import json
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file
from support import CLIMB, save_digit_model

from crosstrain_rewards import Curriculum, sample
from crosstrain_trainer.open_models import fetch, grpo, journal, models, prompts
from crosstrain_trainer.open_models.__main__ import _run as run_spec
from crosstrain_trainer.open_models.rows import read_rows
from crosstrain_trainer.open_models.spec import read_spec
from crosstrain_trainer.protocol import device
from crosstrain_trainer.protocol.errors import InputError, StageError
from crosstrain_trainer.protocol.runtime import Runtime

REWARD = """
def says(data_source, solution_str, ground_truth, extra_info=None):
    return float(solution_str == ground_truth)
"""
HARDWARE = {"device": "cpu", "threads": 1, "precision": "float32"}
GRPO = {
    **{"steps": 4, "prompts": 2, "samples": 16, "microBatch": 16, "learningRate": 0.003, "kl": 0.001},
    **{"loraRank": 4, "loraAlpha": 32, "loss": "token-mean", "checkpointSteps": 2},
    **{"vllm": False, "vllmMemoryShare": 0.4},
}
SFT = {
    **{"steps": 4, "prompts": 4, "microBatch": 2, "learningRate": 0.01, "loraRank": 4, "loraAlpha": 32},
    **{"checkpointSteps": 2, "rows": "rows.jsonl", "base": "base/model.json", "seed": 0},
}
EVALUATE = {"samples": 16, "batch": 64}


class Lab:
    def __init__(self, folder):
        self.folder = folder
        save_digit_model(folder / "model")
        (folder / "digit_reward.py").write_text(REWARD)
        rows = [
            {
                "data_source": "seven",
                "prompt": [{"role": "user", "content": str(number)}],
                "reward_model": {"ground_truth": '{"answer": "7"}'},
                "extra_info": {"id": str(number), "level": ""},
                "solution": "7",
                "config": "odd" if number % 2 else "even",
            }
            for number in range(40)
        ]
        (folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        self.run("fetch", "base", model=str(folder / "model"))

    def spec(self, stage, name, **keys):
        sampling = {
            **{"rows": "rows.jsonl", "rewards": [{"task": "seven", "function": "digit_reward:says"}]},
            **{"rewardFolder": ".", "lenient": False, "strict": False, "terminationBonus": 0},
            **{"base": "base/model.json", "seed": 0, "temperature": 1, "maxNewTokens": 1},
        }
        usual = {"fetch": {}, "sft": SFT, "grpo": sampling | GRPO, "evaluate": sampling | EVALUATE}[stage]
        (self.folder / name).mkdir(exist_ok=True)
        path = self.folder / f"{name}.json"
        path.write_text(
            json.dumps({"formatVersion": 1, "stage": stage, "out": name} | HARDWARE | usual | keys)
        )
        return path

    def run(self, stage, name, **keys):
        run_spec(self.spec(stage, name, **keys))
        return self.folder / name

    def accuracy(self, name, adapter=None):
        rollouts = read_rows(self.run("evaluate", name, adapter=adapter) / "rollouts.jsonl")
        assert len(rollouts) == 40 * 16
        return sum(rollout["acc"] for rollout in rollouts) / len(rollouts)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return Lab(tmp_path_factory.mktemp("lab"))


def adapter_of(folder):
    return load_file(folder / "adapter/adapter_model.safetensors")


def test_grpo_learns_and_a_second_stage_goes_on_from_the_first(lab):
    first = lab.run("grpo", "first", steps=20)
    assert lab.accuracy("after", "first/adapter") > 0.5 > 0.25 > lab.accuracy("before")

    second = lab.run("grpo", "second", steps=1, adapter="first/adapter", learningRate=1e-4)
    assert read_rows(second / "metrics.jsonl")[0]["metrics"]["train/accuracy"] > 0.4
    earlier, later = adapter_of(first), adapter_of(second)
    assert 0 < max((later[name] - earlier[name]).abs().max() for name in earlier) < 2e-4


@pytest.mark.parametrize("stage", ["grpo", "sft"])
def test_a_resumed_stage_equals_an_unbroken_one(lab, monkeypatch, stage):
    on_log = journal.StepJournal.on_log

    def interrupt(self, args, state, control, **given):
        on_log(self, args, state, control, **given)
        if state.global_step == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(journal.StepJournal, "on_log", interrupt)
        lab.run(stage, f"resumed-{stage}")
    (lab.folder / f"resumed-{stage}/checkpoints/checkpoint-4").mkdir()
    resumed, unbroken = lab.run(stage, f"resumed-{stage}"), lab.run(stage, f"unbroken-{stage}")
    torch.testing.assert_close(adapter_of(resumed), adapter_of(unbroken), rtol=0, atol=0)
    assert [row["step"] for row in read_rows(resumed / "metrics.jsonl")] == [1, 2, 3, 4]


def test_fine_tuning_teaches_the_solution_and_the_stop_and_grpo_goes_on_from_it(lab):
    lab.run("sft", "tuned", steps=30)
    rollouts = read_rows(lab.run("evaluate", "t", adapter="tuned/adapter", maxNewTokens=4) / "rollouts.jsonl")
    assert sum(row["acc"] == 1 and row["finish_reason"] == "stop" for row in rollouts) > len(rollouts) / 2
    first = read_rows(lab.run("grpo", "on", steps=1, adapter="tuned/adapter") / "metrics.jsonl")[0]["metrics"]
    assert first["train/accuracy"] == (first["train/accuracy/odd"] + first["train/accuracy/even"]) / 2 > 0.5


def test_fine_tuning_takes_its_loss_on_the_completion_alone(lab):
    model, tokenizer = models.load(
        read_spec(lab.spec("sft", "loss")), Runtime(torch.device("cpu")), trainable=False
    )
    reply = tokenizer.convert_tokens_to_ids(["7", "<|im_end|>"])
    losses = []
    for row in read_rows(lab.folder / "rows.jsonl")[:4]:
        prompt = tokenizer.apply_chat_template(row["prompt"], add_generation_prompt=True)["input_ids"]
        logits = model(torch.tensor([prompt + reply])).logits[0, -3:-1]
        losses.append(torch.nn.functional.cross_entropy(logits, torch.tensor(reply)).item())
    (step,) = read_rows(lab.run("sft", "loss", steps=1) / "metrics.jsonl")
    assert step["metrics"]["train/loss"] == pytest.approx(sum(losses) / 4, rel=1e-4)


def test_training_and_evaluation_stop_on_the_same_tokens(lab, monkeypatch):
    """As in a base model that ships a chat template: its turns end in a token that it does not list."""
    folder = shutil.copytree(lab.folder / "model", lab.folder / "other-end")
    changes = {"tokenizer_config": {"eos_token": "<|pad|>"}, "generation_config": {"eos_token_id": None}}
    for name, change in (changes | {"config": {"eos_token_id": None}}).items():
        file = folder / f"{name}.json"
        file.write_text(json.dumps(json.loads(file.read_text()) | change))
    lab.run("fetch", "other-base", model=str(folder))
    trainers = []
    monkeypatch.setattr(grpo, "train_adapter", lambda trainer, *_: trainers.append(trainer))
    lab.run("grpo", "stops", base="other-base/model.json")
    spec = read_spec(lab.spec("evaluate", "stops-too", base="other-base/model.json"))
    model, tokenizer = models.load(spec, Runtime(torch.device("cpu")), trainable=False)
    ends = set(tokenizer.convert_tokens_to_ids(["<|pad|>", "<|im_end|>"]))
    assert set(trainers[0].eos_token_ids) == set(model.generation_config.eos_token_id) == ends


def test_a_reply_keeps_the_special_tokens_that_could_mark_its_reasoning(lab):
    spec = read_spec(lab.spec("evaluate", "text"))
    model, tokenizer = models.load(spec, Runtime(torch.device("cpu")), trainable=False)
    tokens = tokenizer.convert_tokens_to_ids(["<|im_start|>", "7", "<|im_end|>", "<|pad|>"])
    assert models.reply_text(tokens, model, tokenizer) == "<|im_start|>7"


def test_reasoning_that_the_template_opens_is_part_of_the_reply(lab):
    spec = read_spec(lab.spec("evaluate", "text"))
    model, tokenizer = models.load(spec, Runtime(torch.device("cpu")), trainable=False)
    tokenizer.chat_template += "{% if add_generation_prompt %}<think>\n{% endif %}"
    assert models.reply_text(tokenizer.convert_tokens_to_ids(["7"]), model, tokenizer) == "<think>7"


def test_vllm_is_corrected_by_token_and_told_the_longest_sequence(lab):
    spec = read_spec(lab.spec("grpo", "with-vllm", vllm=True, maxNewTokens=100))
    config = grpo._config(spec, Runtime(torch.device("cpu")), 30)
    assert (config.use_vllm, config.vllm_max_model_length) == (True, 130)
    assert config.vllm_importance_sampling_correction
    assert config.vllm_importance_sampling_mode == "token_truncate"


def test_auto_stops_where_pytorch_cannot_use_the_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(device, "find_driver", lambda: device.Driver(gpus=1, cuda="12.4"))
    with pytest.raises(InputError, match=r"cannot use this machine's GPU.*up to CUDA 12\.4"):
        device.choose_device("auto")
    assert device.choose_device("cpu").type == "cpu"
    monkeypatch.setattr(device, "find_driver", device.Driver)
    assert device.choose_device("auto").type == "cpu"


def test_only_a_rollout_without_its_end_token_is_called_cut_off(lab):
    rollouts = read_rows(lab.run("evaluate", "lengths", maxNewTokens=3) / "rollouts.jsonl")
    assert {(row["tokens"], row["finish_reason"]) for row in rollouts} == {
        (0, "stop"),
        (1, "stop"),
        (2, "stop"),
        (3, "length"),
    }


def test_a_resumed_evaluation_equals_an_unbroken_one(lab):
    whole = (lab.run("evaluate", "whole") / "rollouts.jsonl").read_text()
    (lab.folder / "cut").mkdir()
    (lab.folder / "cut/rollouts.jsonl").write_text("".join(whole.splitlines(keepends=True)[:128]) + '{"cu')
    assert (lab.run("evaluate", "cut") / "rollouts.jsonl").read_text() == whole


def adaptive(**changes):
    """The even rows give way to fresh problems."""
    curriculum = {"config": "even", "task": "mine/climb", "settings": {}, "heldOut": []} | changes
    return {"prompts": 32, "samples": 2, "curricula": [curriculum]}


def climb_in(folder):
    steps = [row["metrics"] for row in read_rows(folder / "metrics.jsonl")]
    return [(step["difficulty/even"], step["train/accuracy/even"]) for step in steps]


def test_a_curriculum_passes_over_what_is_held_out_or_too_long(lab, monkeypatch):
    monkeypatch.setenv("CROSSTRAIN_PLUGINS", CLIMB)
    rows = Curriculum("mine/climb", start=5).draw(40)
    held_out = {row["extra_info"]["id"] for row in rows[:20]}
    spec = read_spec(lab.spec("grpo", "kept", **adaptive(heldOut=list(held_out))))
    tokenizer = prompts.load_tokenizer(str(lab.folder / "model"), None)
    room = len(
        tokenizer.apply_chat_template(
            sample("mine/climb", difficulty=4)[0]["prompt"], add_generation_prompt=True
        )["input_ids"]
    )
    curriculum = spec.curricula[0].curriculum(0, prompts.fits_in(room, tokenizer))
    curriculum.difficulty = 5
    drawn = curriculum.draw(40)
    assert not held_out & {row["extra_info"]["id"] for row in drawn}
    assert {row["reward_model"]["ground_truth"] for row in drawn} == {"2", "3", "4"}


def test_two_ranks_share_a_step_and_a_curriculum(lab, monkeypatch):
    monkeypatch.setenv("CROSSTRAIN_PLUGINS", CLIMB)
    keys = adaptive() | {"steps": 8}
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    launcher += ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    command = [*launcher, "-m", "crosstrain_trainer.open_models", lab.spec("grpo", "ranks", **keys)]
    run = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert run.returncode == 0, run.stderr
    climb = climb_in(lab.folder / "ranks")
    assert climb == climb_in(lab.run("grpo", "one-rank", **keys))
    assert (len(climb), climb[0], climb[-1][0]) == (8, (0, 1), 3)
    assert any(weight.any() for name, weight in adapter_of(lab.folder / "ranks").items() if "lora_B" in name)


@pytest.mark.parametrize(
    ("stage", "keys", "message"),
    [
        ("fetch", {"model": "nobody/nothing"}, "cannot be loaded as a causal language model"),
        ("grpo", {"microBatch": 5}, "32 rollouts do not divide into microBatch 5"),
        ("sft", {"microBatch": 3}, "4 rows do not divide into microBatch 3"),
        ("grpo", {"vllm": True}, r"lacks vLLM. Install \"trl\[vllm\]\""),
        ("grpo", {"maxNewTokens": 5000}, "Lower maxNewTokens"),
        ("grpo", {"rewards": [{"task": "seven", "function": "absent:f"}]}, "absent:f cannot be loaded"),
    ],
)
def test_bad_input_is_named_before_training(lab, stage, keys, message):
    with pytest.raises(InputError, match=message):
        lab.run(stage, "bad", **keys)
    assert not (lab.folder / "bad/metrics.jsonl").exists()


def test_a_model_too_large_for_the_machine_is_refused_before_its_weights_load(lab, monkeypatch):
    monkeypatch.setattr(fetch.psutil, "virtual_memory", lambda: SimpleNamespace(total=1000))
    with pytest.raises(StageError, match="Use a smaller model"):
        lab.run("fetch", "large", model=str(lab.folder / "model"))
