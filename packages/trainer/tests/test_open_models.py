"""GRPO, fine-tuning and evaluation through the real TRL and PEFT, on a model that guesses digits."""

import contextlib
import errno
import fcntl
import gc
import json
import math
import multiprocessing
import os
import shutil
import socket
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from accelerate.state import AcceleratorState
from peft import AutoPeftModelForCausalLM
from safetensors.torch import load_file
from support import CLIMB, save_digit_model
from transformers import AutoTokenizer

from crosstrain_rewards import Curriculum, sample
from crosstrain_trainer.open_models import fetch, finding, grpo, journal, losses, models, prompts
from crosstrain_trainer.open_models.__main__ import _check as check_spec
from crosstrain_trainer.open_models.__main__ import _run as run_spec
from crosstrain_trainer.open_models.rows import read_rows
from crosstrain_trainer.open_models.spec import read_spec
from crosstrain_trainer.protocol import best_step, device
from crosstrain_trainer.protocol.errors import InputError, StageError
from crosstrain_trainer.protocol.run_folder import claim_folder
from crosstrain_trainer.protocol.runtime import Runtime

REWARD = """
def says(data_source, solution_str, ground_truth, extra_info=None):
    return float(solution_str == ground_truth)
"""
REWARDS = [{"task": "seven", "function": "digit_reward:says"}]
HARDWARE = {"device": "cpu", "threads": 1, "precision": "float32"}
GRPO = {
    **{"steps": 4, "prompts": 2, "samples": 16, "microBatch": 16, "learningRate": 0.003, "kl": 0.001},
    **{"loraRank": 4, "loraAlpha": 32, "loss": "token-mean", "checkpointSteps": 2},
    **{"vllm": False, "vllmMemoryShare": 0.4},
}
SFT = {
    **{"steps": 4, "prompts": 4, "microBatch": 2, "learningRate": 0.01, "loraRank": 4, "loraAlpha": 32},
    **{"checkpointSteps": 2, "rows": "rows.jsonl", "base": "base/model.json", "seed": 0, "rewardFolder": "."},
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
            **{"rows": "rows.jsonl", "rewards": REWARDS},
            **{"rewardFolder": ".", "lenient": False, "strict": False, "terminationBonus": 0},
            **{"base": "base/model.json", "seed": 0, "temperature": 1, "maxNewTokens": 1},
        }
        usual = {
            "fetch": {},
            "preflight": {"rows": "rows.jsonl"},
            "sft": SFT,
            "grpo": sampling | GRPO,
            "evaluate": sampling | EVALUATE,
        }[stage]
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

    keys = {"validation": "rows.jsonl", "validateEvery": 1, "maxNewTokens": 1, "rewards": REWARDS}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(journal.StepJournal, "on_log", interrupt)
        lab.run(stage, f"resumed-{stage}", **keys)
    (lab.folder / f"resumed-{stage}/checkpoints/checkpoint-4").mkdir()
    resumed, unbroken = lab.run(stage, f"resumed-{stage}", **keys), lab.run(stage, f"unbroken-{stage}")
    # So validating changes nothing either.
    torch.testing.assert_close(adapter_of(resumed), adapter_of(unbroken), rtol=0, atol=0)
    history = read_rows(resumed / "metrics.jsonl")
    assert [row["step"] for row in history] == [0, 1, 2, 3, 4]
    assert list(history[0]["metrics"]) == [
        f"validation/{measure}/{config}"
        for measure in ("accuracy", "bitsPerByte")
        for config in ("even", "odd")
    ]


def chats(lab, name, *conversations):
    """Each conversation's turns alternate from the user's. One turn alone is plain text."""
    rows = [
        {
            "data_source": "chats",
            "prompt": [
                {"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(turns)
            ],
            "reward_model": {"style": "none", "ground_truth": ""},
            "extra_info": {"id": str(place), "level": ""},
            "solution": solution,
        }
        for place, (*turns, solution) in enumerate(conversations)
    ]
    (lab.folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def bits_per_byte(lab, name, **keys):
    measured = read_rows(lab.run("evaluate", name, samples=0, temperature=0, **keys) / "losses.jsonl")
    return sum(row["bits"] for row in measured) / sum(row["bytes"] for row in measured)


def test_the_best_checkpoint_is_kept_through_a_resume(lab, monkeypatch):
    """Learning to end a reply helps these rows at first, and learning 7 then hurts them."""
    held_out = chats(lab, "held-out.jsonl", ["1", "7"], ["2", "7"], ["3", "5"])
    keys = {
        "validation": held_out,
        "validateEvery": 2,
        "checkpoint": "best",
        "steps": 24,
        "learningRate": 0.03,
    }
    on_save = journal.StepJournal.on_save

    def interrupt(self, args, state, control, **given):
        on_save(self, args, state, control, **given)
        if state.global_step == 22:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(journal.StepJournal, "on_save", interrupt)
        lab.run("sft", "best", **keys)
    folder = lab.run("sft", "best", **keys)
    history = [row for row in read_rows(folder / "metrics.jsonl") if row["step"] % 2 == 0]
    curve = {row["step"]: row["metrics"]["validation/bitsPerByte/chats"] for row in history}
    kept = json.loads((folder / "result.json").read_text())["keptStep"]
    assert 0 < kept == min(curve, key=curve.get) < 22
    assert bits_per_byte(lab, "kept", rows=held_out, adapter="best/adapter") == pytest.approx(curve[kept])


def test_accuracy_goes_before_loss_and_the_start_counts():
    def history(*points):
        names = (best_step.ACCURACY + "a", best_step.BITS_PER_BYTE + "a")
        return [{"step": n, "metrics": dict(zip(names, each, strict=True))} for n, each in enumerate(points)]

    assert best_step.best_step(history((0.2, 1), (0.5, 3), (0.5, 2), (0.4, 0.1))) == 2
    assert best_step.best_step(history((0.5, 1), (0.5, 2), (0.4, 0.5))) == 0
    assert best_step.best_step(history((0.5, 1), (0.5, 1))) == 1


def test_an_adapter_loads_with_its_tokenizer_and_gives_the_losses_that_we_measure(lab, monkeypatch):
    monkeypatch.setattr(losses, "LOGITS_AT_ONCE", 4)
    rows = chats(lab, "chats.jsonl", ["12", "345", "6", "78"], ["9", "0"], ["31415926"], ["1" * 300, "2"])
    folder = lab.run("sft", "chatty", rows=rows, microBatch=1, steps=1)
    model = AutoPeftModelForCausalLM.from_pretrained(folder / "adapter")
    tokenizer = AutoTokenizer.from_pretrained(folder / "adapter")

    def nats(row):
        turns = [*row["prompt"], {"role": "assistant", "content": row["solution"]}]
        for place in range(len(turns) > 1, len(turns), 2):
            asked = (
                tokenizer.apply_chat_template(turns[:place], add_generation_prompt=True) if place else None
            )
            start = asked["input_ids"] if asked else [tokenizer.eos_token_id]
            reply = tokenizer(turns[place]["content"] + "<|im_end|>")["input_ids"]
            logits = model(torch.tensor([start + reply])).logits[0, len(start) - 1 : -1]
            yield from torch.nn.functional.cross_entropy(
                logits, torch.tensor(reply), reduction="none"
            ).tolist()

    keys = {"rows": rows, "adapter": "chatty/adapter", "samples": 0, "temperature": 0}
    measured = read_rows(lab.run("evaluate", "chatty-loss", **keys) / "losses.jsonl")
    given = read_rows(lab.folder / rows)
    assert [row["bits"] for row in measured] == pytest.approx(
        [sum(nats(row)) / math.log(2) for row in given], 1e-4
    )
    assert [row["bytes"] for row in measured] == [5, 1, 8, 1]
    with model.disable_adapter():
        before = [loss for row in given for loss in nats(row)]
    (step,) = read_rows(folder / "metrics.jsonl")
    assert step["metrics"]["train/loss"] == pytest.approx(sum(before) / len(before), rel=1e-4)


def test_fine_tuning_teaches_the_solution_and_the_stop_and_grpo_goes_on_from_it(lab):
    lab.run("sft", "tuned", steps=30)
    rollouts = read_rows(lab.run("evaluate", "t", adapter="tuned/adapter", maxNewTokens=4) / "rollouts.jsonl")
    assert sum(row["acc"] == 1 and row["finish_reason"] == "stop" for row in rollouts) > len(rollouts) / 2
    first = read_rows(lab.run("grpo", "on", steps=1, adapter="tuned/adapter") / "metrics.jsonl")[0]["metrics"]
    assert first["train/accuracy"] == (first["train/accuracy/odd"] + first["train/accuracy/even"]) / 2 > 0.5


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
    model, chat = models.load(spec, Runtime(torch.device("cpu")), trainable=False)
    ends = set(chat.tokenizer.convert_tokens_to_ids(["<|pad|>", "<|im_end|>"]))
    assert set(trainers[0].eos_token_ids) == set(model.generation_config.eos_token_id) == ends


def test_a_reply_keeps_the_special_tokens_that_could_mark_its_reasoning(lab):
    _, chat = finding.load_format(str(lab.folder / "model"), None)
    tokens = chat.tokenizer.convert_tokens_to_ids(["<|im_start|>", "7", "<|im_end|>", "<|pad|>"])
    assert chat.reply_text(tokens) == "<|im_start|>7"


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


def test_a_card_older_than_pytorchs_kernels_is_refused():
    built_for = ["sm_75", "sm_80", "sm_100", "compute_120"]
    device._require_kernels((8, 6), built_for)
    with pytest.raises(InputError, match=r"capability 7\.0, and this PyTorch starts at 7\.5.*cu126"):
        device._require_kernels((7, 0), built_for)


def test_a_gpu_without_a_compiler_is_refused_for_training_alone(lab, monkeypatch):
    monkeypatch.setattr(device, "find_driver", lambda: device.Driver(gpus=1, cuda="13.0"))
    monkeypatch.setenv("CC", "no-such-compiler")
    check_spec(lab.spec("preflight", "check", device="cuda"))
    with pytest.raises(StageError, match=r"TRL cannot train.*install gcc"):
        check_spec(lab.spec("preflight", "check", device="cuda", trains=True))


def test_a_file_system_without_locks_runs_a_stage(lab, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", refuse)
    with claim_folder(read_spec(lab.spec("sft", "unlocked"))):
        assert (lab.folder / "unlocked/stage.json").exists()


def test_a_cached_model_loads_after_one_try_of_a_hub_that_is_cut_off(lab, monkeypatch, tmp_path):
    repository, commit = tmp_path / "models--some--digits", "a" * 40
    shutil.copytree(lab.folder / "model", repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(commit)
    tries = []

    def hang_up(server):
        with contextlib.suppress(OSError):
            while True:
                tries.append(server.accept()[0].close())

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=hang_up, args=[server], daemon=True).start()
        hub, constants = f"http://127.0.0.1:{server.getsockname()[1]}", finding.hub.constants
        address = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, hub)
        changes = {"ENDPOINT": hub, "HUGGINGFACE_CO_URL_TEMPLATE": address, "HF_HUB_CACHE": str(tmp_path)}
        for name, value in (changes | {"HF_HUB_OFFLINE": False}).items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(
            finding.hub.HfApi, "list_repo_tree", lambda *_, **__: pytest.fail("It asked the Hub.")
        )
        _, chat = finding.load_format("some/digits", None)
    assert (chat.tokenizer.eos_token, len(tries)) == ("<|im_end|>", 1)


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
    _, chat = finding.load_format(str(lab.folder / "model"), None)
    room = len(chat.prompt(sample("mine/climb", difficulty=4)[0]["prompt"]))
    curriculum = spec.curricula[0].curriculum(0, prompts.fits_in(room, chat))
    curriculum.difficulty = 5
    drawn = curriculum.draw(40)
    assert not held_out & {row["extra_info"]["id"] for row in drawn}
    assert {row["reward_model"]["ground_truth"] for row in drawn} == {"2", "3", "4"}


def run_on_two_ranks(spec):
    """With torchrun's variables, in forks that have the libraries loaded."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        meeting = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(server.getsockname()[1])}

    def run(rank):
        os.environ.update(meeting, RANK=rank, LOCAL_RANK=rank, WORLD_SIZE="2", LOCAL_WORLD_SIZE="2")
        os.environ["GLOO_SOCKET_IFNAME"] = socket.if_indextoname(1)
        AcceleratorState._reset_state(reset_partial_state=True)
        run_spec(spec)
        # Freeing the trainer must not have joined gloo's threads, which hangs now and then.
        gc.collect()
        assert any("gloo" in name.read_text() for name in Path("/proc/self/task").glob("*/comm"))

    ranks = [
        multiprocessing.get_context("fork").Process(target=run, args=[rank], daemon=True) for rank in "01"
    ]
    for process in ranks:
        process.start()
    for process in ranks:
        process.join(120)
    assert [process.exitcode for process in ranks] == [0, 0]


def test_two_ranks_with_unequal_passes_fine_tune_and_validate_as_one_does(lab):
    rows = chats(lab, "uneven.jsonl", *[["1" * 200, "2"], ["3" * 210, "45"], ["6", "789"], ["0"]] * 2)
    keys = {"rows": rows, "validation": rows, "microBatch": 1, "steps": 2, "learningRate": 1e-3}
    run_on_two_ranks(lab.spec("sft", "sft-ranks", **keys))
    two, one = lab.folder / "sft-ranks", lab.run("sft", "sft-rank", **keys)
    torch.testing.assert_close(adapter_of(two), adapter_of(one), atol=1e-4, rtol=0)
    last = [read_rows(folder / "metrics.jsonl")[-1]["metrics"] for folder in (two, one)]
    for name in ("train/loss", "validation/bitsPerByte/chats"):
        assert last[0][name] == pytest.approx(last[1][name], rel=1e-4)


def test_two_ranks_share_a_step_and_a_curriculum(lab, monkeypatch):
    monkeypatch.setenv("CROSSTRAIN_PLUGINS", CLIMB)
    keys = adaptive() | {"steps": 8}
    run_on_two_ranks(lab.spec("grpo", "ranks", **keys))
    climb = climb_in(lab.folder / "ranks")
    assert climb == climb_in(lab.run("grpo", "one-rank", **keys))
    assert (len(climb), climb[0], climb[-1][0]) == (8, (0, 1), 3)
    drawn = [read_rows(lab.folder / name / "drawn/7.jsonl") for name in ("ranks", "one-rank")]
    assert drawn[0] == drawn[1]
    assert [row["data_source"] for row in drawn[0]] == ["mine/climb", "seven"] * 16
    assert any(weight.any() for name, weight in adapter_of(lab.folder / "ranks").items() if "lora_B" in name)


@pytest.mark.parametrize(
    ("stage", "keys", "message"),
    [
        ("fetch", {"model": "nobody/nothing"}, "cannot be loaded as a causal language model"),
        ("grpo", {"microBatch": 5}, "32 rollouts do not divide into microBatch 5"),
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
