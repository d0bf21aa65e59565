"""Rows as people have them: several rounds, long texts, any script, and no checkable answer."""

import json
import math
import random

import numpy as np
import pytest
import torch
from test_stages import interrupt_at
from test_text import MODEL, ROWS, Desk, echo_row, write_rows

from crosstrain_trainer.checks import toy
from crosstrain_trainer.gpt import losses
from crosstrain_trainer.gpt.early_stopping import has_overfitted
from crosstrain_trainer.gpt.native import forest
from crosstrain_trainer.gpt.native.network import native_network
from crosstrain_trainer.gpt.preflight import check
from crosstrain_trainer.gpt.sequences import chat_sequences
from crosstrain_trainer.gpt.spec import ModelSize
from crosstrain_trainer.gpt.vocabulary import IGNORED, REPLY, START
from crosstrain_trainer.gpt.weights import read_model, write_model
from crosstrain_trainer.protocol.best_step import best_step
from crosstrain_trainer.protocol.errors import InputError
from crosstrain_trainer.protocol.runtime import Runtime

GROWS = {"maxContext": 128}
UNTRAINED = {"from": "untrained/model.safetensors"}
TEXT = "Ünïcode, 世界 and 🙂 go on. " * 9


def row(solution, *turns):
    return echo_row(0, solution) | {
        "data_source": "chat",
        "prompt": [{"role": role, "content": content} for role, content in turns],
        "reward_model": {"style": "none", "ground_truth": ""},
        "extra_info": {"id": solution, "level": ""},
    }


CHAT = row("Né", ("system", "Be brief"), ("user", "Hi"), ("assistant", "Yo"), ("user", "Q" * 40))


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path)
    desk.run("sft", "untrained", model=MODEL, train=ROWS, steps=0)
    return desk


def sets(desk, name, rows):
    write_rows(desk.folder / f"{name}.arrow", rows)
    return [{"files": [f"{name}.arrow"]}]


def lines(desk, name):
    return [json.loads(line) for line in (desk.folder / name).read_text().splitlines()]


def report(desk, **keys):
    check(desk.spec("rows", "rows", model=MODEL, wording=ROWS, method="sft", report="read.json", **keys))
    return lines(desk, "read.json")[0]


def test_all_of_a_chat_is_read_and_only_its_replies_are_learnt(desk):
    [source] = report(desk, train=sets(desk, "chat", [CHAT]), steps=1, **GROWS)["sources"]
    assert [(piece["text"], piece["isLearnt"]) for piece in source["example"]] == [
        ("<|bos|>Be brief\n\nHi<|reply|>", False),
        ("Yo<|bos|>", True),
        ("Q" * 40 + "<|reply|>", False),
        ("Né<|bos|>", True),
    ]


def test_windows_teach_each_token_once_and_keep_a_question_with_its_reply():
    dice = random.Random(0)
    for _ in range(300):
        ids = iter(range(10, 10**4))
        rounds = [
            (
                [next(ids) for _ in range(dice.randrange(30))],
                [next(ids) for _ in range(dice.randrange(1, 70))],
            )
            for _ in range(dice.randrange(1, 5))
        ]
        windows = chat_sequences(rounds, 32)
        assert all(len(each.tokens) < 32 and each.targets[-1] != IGNORED for each in windows)
        taught = [target for each in windows for target in each.targets if target != IGNORED]
        assert taught == [token for _, reply in rounds for token in (*reply, START)]
        for question, reply in rounds:
            [(tokens, targets)] = [each for each in windows if reply[0] in each.targets]
            before = tokens[: list(targets).index(reply[0]) + 1]
            assert before[-len(question) - 2 :].tolist() == [START, *question, REPLY]


@pytest.mark.parametrize("compiles", [True, False])
def test_a_model_that_knows_nothing_pays_for_every_byte_of_any_script(desk, compiles, monkeypatch):
    monkeypatch.setattr(losses, "MEASURED_AT_ONCE", 5)
    model = read_model(desk.folder / UNTRAINED["from"])
    torch.nn.init.zeros_(model.head)
    write_model(desk.folder / UNTRAINED["from"], model)
    problems = sets(desk, "held", [CHAT, row(TEXT), row("я" * 200, ("user", "Long")), CHAT])
    desk.run("evaluate", "loss", **UNTRAINED, **GROWS, problems=problems, metric="loss", compile=compiles)
    found = lines(desk, "loss/losses.jsonl")
    sizes, ends = [5, len(TEXT.encode()), 400], [2, 1, 1]
    assert [each["bytes"] for each in found] == sizes
    expected = np.add(sizes, ends) * math.log2(model.token_count)
    assert [each["bits"] for each in found] == pytest.approx(expected, rel=1e-4)


def test_the_listed_rows_are_those_that_training_read(desk, monkeypatch):
    keys = {"train": ROWS + sets(desk, "mixed", [CHAT, row(TEXT)]), "steps": 9, "batchTokens": 64, "seed": 3}
    read, learn = [], losses.SequenceLoss.learn
    monkeypatch.setattr(
        losses.SequenceLoss,
        "learn",
        lambda self, batch, *rest: read.extend(batch) or learn(self, batch, *rest),
    )
    desk.run("sft", "mixed", **UNTRAINED, **GROWS, **keys)
    model = read_model(desk.folder / "mixed/model.safetensors")
    assert model.size.context == MODEL["context"]
    listed = report(desk, **GROWS, **keys, listedSteps=9)["rows"]
    replies = [[reply for digit in range(10) for reply in (str(digit), "pass")], ["YoNé"]]
    assert [piece or replies[index][place] for index, place, piece in listed] == [
        model.vocabulary.words(each.targets.tolist())[0] for each in read
    ]
    pieces = {piece for _, _, piece in listed if piece}
    assert len(pieces) > 5 and all(piece in TEXT for piece in pieces)


def test_long_rows_take_no_more_tokens_than_short_ones(desk):
    long = sets(desk, "long", [row("x" * 120, ("user", "Go"))])
    result = desk.run("sft", "long", **UNTRAINED, **GROWS, train=long, steps=20, batchTokens=32)
    assert result["tokens"] == pytest.approx(20 * 32, abs=125)


@pytest.mark.parametrize(
    ("keys", "rows", "message"),
    [
        ({"problems"}, [row("a", ("user", "b"))], "1 of the 1 rows of chat have no checkable answer"),
        ({"solved"}, [CHAT], "context is 32.*raise the base's model.context"),
        ({"solved", "grows"}, [row("a", ("user", "b" * 200))], "takes 203 tokens.*at most 128"),
        ({"measured"}, [echo_row(1, "")], "no solution to measure the loss on"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(desk, keys, rows, message):
    reads = dict.fromkeys(keys - {"grows"}, sets(desk, "bad", rows)) | (GROWS if "grows" in keys else {})
    with pytest.raises(InputError, match=message):
        check(desk.spec("preflight", "check", model=MODEL, wording=ROWS, **reads))


def test_the_default_limit_has_room_for_a_solution_in_any_script(desk):
    problems = sets(desk, "wide", [echo_row(1, "世界")])
    desk.run("evaluate", "wide", **UNTRAINED, problems=problems, samples=0, maxNewTokens=3, fitSolutions=True)
    assert lines(desk, "wide/rollouts.jsonl")[0]["tokens"] == 7


def test_the_best_checkpoint_is_kept_and_survives_a_stop(desk, monkeypatch):
    dice = random.Random(0)
    rows = [row("".join(dice.choices("abcdefgh", k=8)), ("user", str(index))) for index in range(16)]
    held_out = sets(desk, "held", rows[8:])
    keys = UNTRAINED | {"train": sets(desk, "few", rows[:8]), "validation": held_out, "steps": 900}
    keys |= {"batchTokens": 64, "checkpoint": "best", "optimizer": {"warmupSteps": 0, "headRate": 0.02}}
    whole = desk.run("sft", "whole", **keys)
    kept = whole["keptStep"]
    assert 3 * kept <= whole["steps"] < 200
    curve = {
        line["step"]: loss
        for line in lines(desk, "whole/metrics.jsonl")
        if (loss := line["metrics"].get("validation/bitsPerByte/chat"))
    }
    assert 0 < kept < 50 and curve[kept] == min(curve.values())
    desk.run("evaluate", "kept", problems=held_out, metric="loss", **{"from": "whole/model.safetensors"})
    assert sum(each["bits"] for each in lines(desk, "kept/losses.jsonl")) / 64 == pytest.approx(
        curve[kept], 1e-4
    )

    interrupt_at(monkeypatch, kept + 3)
    with pytest.raises(KeyboardInterrupt):
        desk.run("sft", "resumed", **keys, checkpointSeconds=0)
    resumed = desk.run("sft", "resumed", **keys)
    assert (resumed["keptStep"], resumed["steps"]) == (kept, whole["steps"])
    assert desk.weights("resumed") == desk.weights("whole")
    keys["steps"] = whole["steps"] + 40
    assert desk.run("sft", "on", **keys, stopEarly=False)["steps"] == keys["steps"]


@pytest.mark.parametrize(
    ("rule", "curve", "kept"),
    [
        ("best", [(0.5, 8), (0, 3), (0, 4)], 1),
        ("best", [(0, 8), (0.2, 2), (0.4, 5), (0.4, 4), (0.4, 6)], 3),
        ("best", [(0, None), (0, None), (0, None)], 2),
        ("best-loss", [(0, 8), (0.2, 2), (0.4, 5)], 1),
        ("best-loss", [(0, 8), (0, 9)], 0),
    ],
)
def test_accuracy_chooses_then_loss_and_random_weights_get_no_credit(rule, curve, kept):
    names = "validation/t//accuracy", "validation/bitsPerByte/t"
    history = [
        {
            "step": step,
            "metrics": {name: value for name, value in zip(names, point, strict=True) if value is not None},
        }
        for step, point in enumerate(curve)
    ]
    assert best_step(history, by_accuracy=rule == "best", starts_untrained=True) == kept


def test_only_a_new_model_is_untrained(desk):
    desk.run("sft", "one", **UNTRAINED, train=ROWS, steps=1)
    models = (read_model(desk.folder / name / "model.safetensors") for name in ("untrained", "one"))
    assert [model.is_untrained() for model in models] == [True, False]


@pytest.mark.parametrize(
    ("accuracies", "losses", "stops"),
    [
        ([0, 0.01, 0.02, 0.01, 0.03], [8, 3, 3.4, 3.5, 4], True),
        ([0, 0.6, 0.4, 0.3, 0.3], [8, 3, 3.4, 3.5, 4], True),
        ([0, 0.4, 0.4, 0.35, 0.36], [8, 3, 3.4, 3.5, 4], False),
        ([0, 0, 0, 0, 0], [8, 3, 3.4, 3.1, 4], False),
        ([0, 0, 0, 0, 0], [8, 5, 4, 3, 4], False),
    ],
)
def test_a_run_stops_only_when_neither_loss_nor_accuracy_gives_hope(accuracies, losses, stops):
    assert has_overfitted(list(zip(range(0, 500, 100), accuracies, losses, strict=True)), 100) == stops


def test_shared_prefixes_give_pytorchs_losses_and_gradient_from_fewer_tokens():
    dice, runtime = random.Random(0), Runtime(torch.device("cpu"), compile=True)
    model = toy.random_model(ModelSize(**MODEL | {"context": 64}, vocabulary=32), 32)

    def words(most):
        return dice.choices([4, 5], k=dice.randrange(1, most))

    chats = [[([*range(6, 26), *words(5)], words(6)), (words(3), words(3))][: 1 + n % 2] for n in range(150)]
    batch = [each for rounds in chats for each in chat_sequences(rounds, 64)]
    trees, _ = forest.of_sequences(batch)
    assert len(trees.tokens) < sum(len(each.tokens) for each in batch) / 3 and len(trees.shares(2)) == 2
    found = []
    for network in native_network(model, runtime), None:
        loss = losses.SequenceLoss(model, network, runtime)
        model.zero_grad()
        total = loss.learn(batch, 0.001)
        found.append(
            [total, np.concatenate(loss._measure(batch)), *(each.grad for each in model.parameters())]
        )
    torch.testing.assert_close(*found, rtol=1e-3, atol=2e-3)
