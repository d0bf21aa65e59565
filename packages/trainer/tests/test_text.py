import json

import pyarrow as pa
import pytest
from support import CLIMB
from test_stages import interrupt_at

from crosstrain_rewards import sample
from crosstrain_trainer.gpt.preflight import check
from crosstrain_trainer.gpt.problems import problem_of_row, read_problems
from crosstrain_trainer.gpt.spec import ProblemSet, read_spec
from crosstrain_trainer.gpt.stage import run_stage
from crosstrain_trainer.gpt.text_vocabulary import fit_vocabulary
from crosstrain_trainer.gpt.vocabulary import vocabulary_of
from crosstrain_trainer.gpt.weights import read_model
from crosstrain_trainer.protocol.errors import InputError

MODEL = {"layers": 2, "width": 32, "heads": 2, "context": 32}
ROWS = [{"files": ["rows.arrow"]}]
REWARD = {"rewards": [{"task": "echo", "function": "echo_reward:score"}], "rewardFolder": "."}
BASE = {"from": "base/model.safetensors"}


def write_rows(path, rows):
    table = pa.Table.from_pylist(rows)
    with pa.ipc.new_file(path, table.schema) as writer:
        writer.write_table(table)


def echo_row(digit, solution):
    return {
        "data_source": "echo",
        "prompt": [{"role": "user", "content": f"Please say {digit}."}],
        "reward_model": {"ground_truth": json.dumps({"answer": str(digit)})},
        "extra_info": {"id": str(digit), "level": "easy"},
        "solution": solution,
    }


class Desk:
    """Runs stages on a task whose teacher echoes a digit in one row of two, and otherwise passes."""

    def __init__(self, folder):
        self.folder = folder
        rows = [echo_row(digit, reply) for digit in range(10) for reply in (str(digit), "pass")]
        write_rows(folder / "rows.arrow", rows)
        (folder / "echo_reward.py").write_text(
            "def score(solution_str, ground_truth, **_):\n    return float(solution_str == ground_truth)\n"
        )

    def spec(self, stage, name, **keys):
        path = self.folder / f"{name}.json"
        common = {"formatVersion": 1, "stage": stage, "device": "cpu", "threads": 1, "precision": "float32"}
        path.write_text(
            json.dumps(common | REWARD | ({} if stage in ("preflight", "rows") else {"out": name}) | keys)
        )
        return path

    def run(self, stage, name, **keys):
        run_stage(read_spec(self.spec(stage, name, **keys)), silent=True)
        return json.loads((self.folder / name / "result.json").read_text())

    def weights(self, name):
        return (self.folder / name / "model.safetensors").read_bytes()


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("text"))
    desk.run("sft", "base", model=MODEL, train=ROWS, steps=300, batchTokens=128)
    return desk


def gcd_examples():
    return [(row["prompt"][0]["content"], row["solution"]) for row in sample("omega/gcd", 60)]


def test_a_fitted_vocabulary_joins_wording_and_keeps_digits_apart():
    examples = gcd_examples()
    vocabulary = fit_vocabulary([examples])
    assert all(len(token) == 1 for token in vocabulary.tokens[260:] if any(map(str.isdigit, token)))
    assert any("Show your work" in token for token in vocabulary.tokens)
    texts = [*examples[0], "naïve 世界 🙂\r\n\t\0", "<|bos|><|reply|><0xC3>", "Shows", ""]
    for text, ids in zip(texts, vocabulary_of(vocabulary.tokens).encode(texts), strict=True):
        assert vocabulary.words(ids) == [text]


def test_a_vocabulary_does_not_depend_on_the_order_of_the_tasks():
    tasks = [gcd_examples(), [(f"Please say {digit}.", str(digit)) for digit in range(10)]]
    assert fit_vocabulary(tasks).tokens == fit_vocabulary(tasks[::-1]).tokens


def test_the_kernels_and_pytorch_learn_the_same_from_solutions_alone(desk):
    results = [
        desk.run("sft", f"step-{compiles}", **BASE, train=ROWS, steps=3, batchTokens=256, compile=compiles)
        for compiles in (True, False)
    ]
    assert results[0]["metrics"] == pytest.approx(results[1]["metrics"], rel=1e-3)
    # A reply is one even choice and its end. The prompt's digit, which is one in ten, would add 2.3 nats.
    assert results[0]["metrics"]["train/loss"] == pytest.approx(0.693 / 2, abs=0.1)


def test_rl_keeps_the_model_that_it_began_with_if_it_only_gets_worse(desk):
    rates = {"matrixRate": 1, "headRate": 1}
    keys = {"train": ROWS, "validation": ROWS, "steps": 4, "validateEvery": 2, "optimizer": rates}
    assert desk.run("rl", "ruined", **BASE, **keys, checkpoint="best-loss")["keptStep"] == 0
    assert desk.weights("ruined") == desk.weights("base")


def test_rl_improves_on_the_teacher_with_a_reward_of_the_users(desk):
    before = desk.run("evaluate", "before", **BASE, problems=ROWS, samples=8)["groups"][1]
    desk.run("rl", "rl", **BASE, train=ROWS, steps=25, samples=8, optimizer={"matrixRate": 0.005})
    after = desk.run("evaluate", "after", problems=ROWS, samples=8, **{"from": "rl/model.safetensors"})
    assert 0.3 < before["accuracy"] < 0.7
    assert after["groups"][1]["accuracy"] > 0.85


@pytest.mark.parametrize(("limit", "ending"), [(1, "length"), (8, "stop")])
def test_a_rollout_says_what_ended_it(desk, limit, ending):
    desk.run("evaluate", ending, **BASE, problems=ROWS, samples=0, maxNewTokens=limit)
    lines = (desk.folder / ending / "rollouts.jsonl").read_text().splitlines()
    assert {json.loads(line)["finish_reason"] for line in lines} == {ending}


def test_solution_losses_cover_the_reply_and_its_end_but_not_the_prompt(desk):
    desk.run("evaluate", "losses", **BASE, problems=ROWS, samples=0, solutionLosses=True)
    lines = (desk.folder / "losses/solution-losses.jsonl").read_text().splitlines()
    losses = [json.loads(line)["losses"] for line in lines]
    assert len(losses) == 20
    # A reply is one even choice, and what follows is certain.
    assert sum(each[0] for each in losses) / 20 == pytest.approx(0.693, abs=0.15)
    assert max(each[-1] for each in losses) < 0.05


def test_supervised_training_resumes_into_the_same_weights(desk, monkeypatch):
    keys = {"model": MODEL, "train": ROWS, "steps": 6, "batchTokens": 64, "checkpointSeconds": 0}
    desk.run("sft", "whole", **keys)
    interrupt_at(monkeypatch, 3)
    with pytest.raises(KeyboardInterrupt):
        desk.run("sft", "resumed", **keys)
    desk.run("sft", "resumed", **keys)
    assert desk.weights("resumed") == desk.weights("whole")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (echo_row(10**40, "1"), r"echo takes \d+ tokens with its solution, and the model's context is 32"),
        (echo_row(1, " "), "1 of the 1 rows of echo have no solution"),
    ],
)
def test_a_check_refuses_rows_that_cannot_be_learnt(tmp_path, row, message):
    desk = Desk(tmp_path)
    write_rows(tmp_path / "bad.arrow", [row])
    with pytest.raises(InputError, match=message):
        check(desk.spec("preflight", "check", model=MODEL, wording=ROWS, solved=[{"files": ["bad.arrow"]}]))


def climbing_keys(desk):
    """Half of each step is of a task whose levels up to 2 are always solved, and no higher one."""
    write_rows(desk.folder / "climb.arrow", sample("mine/climb", 4))
    curriculum = {"config": "climb", "task": "mine/climb", "settings": {}, "heldOut": [], "trainSet": 1}
    train = [*ROWS, {"files": ["climb.arrow"]}]
    return BASE | {"train": train, "curricula": [curriculum], "steps": 12, "samples": 2, "logEvery": 1}


def levels_reached(desk, name):
    lines = (desk.folder / name / "metrics.jsonl").read_text().splitlines()
    return [json.loads(line)["metrics"]["difficulty/climb"] for line in lines]


def test_difficulty_climbs_to_the_edge_and_survives_a_stop(desk, monkeypatch):
    monkeypatch.setenv("CROSSTRAIN_PLUGINS", CLIMB)
    climbing = climbing_keys(desk)
    desk.run("rl", "climbed", **climbing)
    levels = levels_reached(desk, "climbed")
    assert levels == sorted(levels) and set(levels) == {1, 2, 3}
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        interrupt_at(patch, 3)
        desk.run("rl", "stopped", **climbing, checkpointSeconds=0)
    desk.run("rl", "stopped", **climbing)
    assert levels_reached(desk, "stopped") == levels
    assert desk.weights("stopped") == desk.weights("climbed")


def test_a_drawn_problem_is_read_as_a_stored_one_unless_it_is_too_long(desk):
    vocabulary = read_model(desk.folder / BASE["from"]).vocabulary
    stored = read_problems(ProblemSet(files=(desk.folder / "rows.arrow",)), vocabulary, 32)[0]
    assert problem_of_row(echo_row(0, "0"), vocabulary, 32).prompt.tolist() == stored.prompt.tolist()
    assert problem_of_row(echo_row(0, "0" * 32), vocabulary, 32) is None
