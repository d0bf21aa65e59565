import json
import math

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from crosstrain_rewards import score
from crosstrain_trainer.checks import toy
from crosstrain_trainer.gpt import loop
from crosstrain_trainer.protocol.errors import StageError


def scalars(folder, tag):
    return [(event.step, event.value) for event in EventAccumulator(str(folder)).Reload().Scalars(tag)]


def interrupt_at(monkeypatch, step):
    real = loop.take_step

    def take_step(*arguments):
        if arguments[-1] == step:
            monkeypatch.undo()
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(loop, "take_step", take_step)


def test_pretraining_gets_close_to_the_corpus_entropy(workshop):
    # A document has two choices of header, six of literal and two of value, in 12 tokens on average.
    entropy = math.log(24) / 12
    rows = workshop.lines(workshop.base.parent, "metrics.jsonl")
    assert rows[0]["metrics"]["validation/loss"] == pytest.approx(math.log(21), abs=0.05)
    assert entropy < rows[-1]["metrics"]["validation/loss"] < 1.05 * entropy


def test_rl_learns_a_tiny_task(workshop):
    before = workshop.run("evaluate", "before", samples=20)
    result = workshop.run("rl", steps=50, optimizer={"matrixRate": 0.01, "headRate": 0.004})
    after = workshop.run("evaluate", "after", samples=20, **{"from": "out/model.safetensors"})
    assert all(0.3 < group["accuracy"] < 0.7 for group in before["groups"] if group["mode"] == "sampled")
    assert all(group["accuracy"] > 0.9 for group in after["groups"])
    assert result["metrics"]["validation/sat/trace/hard/reward"] == pytest.approx(1.1)
    assert result["rollouts"] == 50 * 16 * 8


def test_rl_without_signal_leaves_the_weights_alone(workshop):
    result = workshop.run("rl", steps=3, maxNewTokens=2, optimizer={"weightDecay": 1})
    assert result["metrics"]["train/signal"] == 0
    assert (workshop.folder / "out/model.safetensors").read_bytes() == workshop.base.read_bytes()


def test_evaluation_keeps_rollouts_that_bear_out_its_summary(workshop):
    groups = workshop.run("evaluate", samples=5, terminationBonus=0.5)["groups"]
    rows = workshop.lines("out", "rollouts.jsonl")
    assert [(g["level"], g["mode"], g["problems"], g["rollouts"]) for g in groups] == [
        ("easy", "greedy", 6, 6),
        ("easy", "sampled", 6, 30),
        ("hard", "greedy", 6, 6),
        ("hard", "sampled", 6, 30),
    ]
    for row in rows:
        verdict = score(row["data_source"], row["ground_truth"], row["completion"], termination_bonus=0.5)
        assert verdict.items() <= row.items()
    last = [row for row in rows if (row["level"], row["mode"]) == ("hard", "sampled")]
    assert groups[-1]["accuracy"] == sum(row["acc"] for row in last) / 30
    assert groups[-1]["reasons"]["ended_unsolved"] == sum(row["reason"] == "ended_unsolved" for row in last)
    assert groups[-1]["terminated"] == sum(row["score"] == 1.5 for row in last) / 30


@pytest.mark.parametrize("stage", ["pretrain", "rl"])
def test_a_resumed_run_equals_an_unbroken_one(workshop, monkeypatch, stage):
    keys = {"steps": 20, "logEvery": 3, "validateEvery": 5}
    whole = workshop.run(stage, "whole", **keys)
    # The second stop comes long after the last checkpoint, so its metrics must be dropped.
    for step, seconds in (7, 0), (16, 1000):
        interrupt_at(monkeypatch, step)
        with pytest.raises(KeyboardInterrupt):
            workshop.run(stage, "broken", checkpointSeconds=seconds, **keys)
    interrupt_at(monkeypatch, 6)
    broken = workshop.run(stage, "broken", **keys)

    def outcome(name):
        folder = workshop.folder / name
        metrics = [(row["step"], row["metrics"]) for row in workshop.lines(name, "metrics.jsonl")]
        return (folder / "model.safetensors").read_bytes(), metrics, scalars(folder, "train/loss")

    assert outcome("broken") == outcome("whole")
    assert broken["tokens"] == whole["tokens"]
    assert not (workshop.folder / "broken/checkpoint.safetensors").exists()


def test_tensorboard_reads_the_metrics(workshop):
    rows = workshop.lines(workshop.base.parent, "metrics.jsonl")[1:]
    expected = [(row["step"], pytest.approx(row["metrics"]["train/loss"])) for row in rows]
    assert scalars(workshop.base.parent, "train/loss") == expected
    assert expected[-1][0] == 400


def test_seeds_differ(workshop):
    losses = {
        workshop.run("pretrain", f"seed{seed}", steps=2, seed=seed)["metrics"]["train/loss"]
        for seed in (0, 1)
    }
    assert len(losses) == 2


def test_pretraining_can_go_on_from_stored_weights(workshop):
    workshop.run("pretrain", steps=1, model=None, **{"from": str(workshop.base)})
    start = workshop.lines("out", "metrics.jsonl")[0]["metrics"]["validation/loss"]
    assert start == pytest.approx(workshop.result(workshop.base.parent)["metrics"]["validation/loss"])


def test_a_finished_stage_is_kept_and_another_spec_is_refused(workshop):
    first = workshop.run("pretrain", steps=2)
    assert workshop.run("pretrain", steps=2, checkpointSeconds=1) == first
    with pytest.raises(StageError, match="differs in steps"):
        workshop.run("pretrain", steps=3)
    toy.write_arrow(workshop.folder / "other.arrow", [{"tokens": [5, 6]}])
    with pytest.raises(StageError, match="differs in train"):
        workshop.run("pretrain", steps=2, train=["other.arrow"])
    assert workshop.result() == first


@pytest.mark.parametrize("compiled", [True, False])
def test_probes_get_the_models_guesses_and_continuations(workshop, compiled):
    start = "[STATE] v1 [STEP] v1 F"
    probes = [
        {"mode": "continue", "text": start},
        {"mode": "predict", "text": f"{start} [EVAL] T"},
        {"mode": "predict", "text": "[STATE] v9"},
        {"mode": "continue", "text": " ".join(["T"] * 31)},
        {"mode": "predict", "text": "[STATE] v2 [STEP] v2"},
    ]
    (workshop.folder / "probes.jsonl").write_text("".join(f"{json.dumps(probe)}\n" for probe in probes))
    workshop.run("evaluate", probes="probes.jsonl", compile=compiled)
    written, guessed, unknown, long, other = (
        row["reply"] for row in workshop.lines("out", "probe-replies.jsonl")
    )
    assert written == "[EVAL] F [RES] INVALID [END]"
    assert len(guessed.split()) == 7 and guessed.endswith("[EVAL] F") and other.endswith("[STEP] v2")
    assert unknown is None and long is None


def test_a_probes_attempt_ends_soon_after_its_first_fault(workshop):
    def probe(left):
        attempt = {
            "task": "sat/trace",
            "groundTruth": json.dumps({"clauses": [[-2, left]], "budget": 12}),
            "written": f"v2 T [EVAL] v{left} [STATE] v{left} [STEP]",
        }
        return {"mode": "continue", "text": "[STATE] v1 [STEP]", "attempt": attempt}

    probes = [probe(1), probe(3), {"mode": "continue", "text": "[STATE] v1 [STEP]"}]
    (workshop.folder / "probes.jsonl").write_text("".join(f"{json.dumps(probe)}\n" for probe in probes))
    workshop.run("evaluate", probes="probes.jsonl")
    legal, illegal, unjudged = (row["reply"].split() for row in workshop.lines("out", "probe-replies.jsonl"))
    assert legal == unjudged and len(unjudged) == 7
    assert illegal == unjudged[:4]


@pytest.mark.parametrize(("limit", "reason"), [(3, "length"), (7, "stop")])
def test_a_rollout_says_whether_the_limit_cut_it_off(workshop, limit, reason):
    workshop.run("evaluate", maxNewTokens=limit, samples=0)
    assert {row["finish_reason"] for row in workshop.lines("out", "rollouts.jsonl")} == {reason}
