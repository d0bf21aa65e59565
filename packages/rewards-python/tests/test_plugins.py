import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ROOT, command_rows, run_python

import crosstrain_rewards as rewards

PYTHON_TASK = ROOT / "examples/python-task/letter_count.py"
DOUBLE = (ROOT / "packages/rewards-python/tests/double.mjs").read_text()


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    def use(text, name="plugin.mjs"):
        (tmp_path / name).write_text(text)
        monkeypatch.setenv("CROSSTRAIN_PLUGINS", str(tmp_path / name))

    return use


def through_each_trainer(row, completion):
    task, label, prompt = row["data_source"], row["reward_model"], row["prompt"][0]["content"]
    return {
        rewards.score(task, label["ground_truth"], completion)["score"],
        rewards.compute_score(task, completion, label["ground_truth"])["score"],
        rewards.trl_reward([completion], [task], [label])[0],
        rewards.reward_func([prompt + completion], [prompt], [label])["rewards"],
    }


@pytest.mark.parametrize("level", ["easy", "hard"])
def test_sample_gives_the_commands_rows(dataset, level):
    for task in rewards.task_ids():
        [file] = dataset.glob(f"{task.replace('/', '-')}-{level}/test-*.jsonl")
        built = [json.loads(line) for line in file.read_bytes().splitlines()]
        assert rewards.sample(task, 3, seed=1, level=level, split="test") == built


def test_a_difficulty_gives_the_commands_rows():
    assert rewards.ladder("omega/gcd")[5]["operandDigits"] == [8, 8]
    rows = rewards.sample("omega/gcd", 2, difficulty=5)
    assert rows == command_rows("omega/gcd", "-n", "2", "--difficulty", "5")
    assert {(row["extra_info"]["level"], row["extra_info"]["size"]) for row in rows} == {("difficulty-5", 8)}
    with pytest.raises(ValueError, match="runs from 0 to 8"):
        rewards.sample("omega/gcd", difficulty=9)


def test_a_python_task_brings_its_ladder(plugin):
    source = PYTHON_TASK.read_text()
    plugin(source, "climbs.py")
    [row] = rewards.sample("mine/letter-count", difficulty=5)
    assert len(row["prompt"][0]["content"].split("?")[0].split()[-1]) == 60
    plugin(source.replace("LADDER", "UNUSED"), "flat.py")
    with pytest.raises(ValueError, match="has no ladder"):
        rewards.ladder("mine/letter-count")
    plugin(source + "LADDER = [4, 6]\n", "wrong.py")
    with pytest.raises(rewards.PluginError, match="must be a list of dicts"):
        rewards.task_ids()


def test_sample_has_the_commands_defaults_and_settings():
    assert rewards.sample("omega/comp") == command_rows("omega/comp")
    rows = rewards.sample("sat/answer", 2, settings={"variables": 5})
    assert rows == command_rows("sat/answer", "-n", "2", "--settings", "variables=5")
    assert rows != rewards.sample("sat/answer", 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"n": -1}, "count is -1"),
        ({"level": "medium"}, "easy, hard"),
        ({"settings": {"x": 1}}, "x is not a known"),
    ],
)
def test_sample_names_a_bad_argument(arguments, message):
    with pytest.raises(ValueError, match=message):
        rewards.sample("omega/gcd", **arguments)


def test_plain_ecmascript_needs_no_node(plugin, monkeypatch):
    plugin(DOUBLE)
    monkeypatch.setenv("PATH", "")
    [row] = rewards.sample("mine/double")
    assert through_each_trainer(row, row["solution"]) == {1}
    assert through_each_trainer(row, f"<answer>{row['reward_model']['ground_truth']}</answer>") == {0}
    assert rewards.score("mine/double", "2", "<answer>5</answer>")["reason"] == "not twice it"
    with pytest.raises(rewards.PluginError, match=r'plug-in "plugin\.mjs" failed in score: too loud'):
        rewards.score("mine/double", "2", "boom")


def test_openrlhf_is_told_the_task_and_never_chooses_between_two(plugin, monkeypatch):
    plugin(DOUBLE)
    call = (["Go. <answer>4</answer>"], ["Go. "])
    with pytest.raises(ValueError, match="could be of any of omega/gcd, mine/double"):
        rewards.reward_func(*call, [{"ground_truth": "2"}])
    assert rewards.reward_func(*call, [{"ground_truth": "2", "data_source": "mine/double"}])["rewards"] == 1
    assert rewards.reward_func(*call, ["2"], data_source="mine/double")["rewards"] == 1
    monkeypatch.setenv("CROSSTRAIN_TASK", "omega/gcd")
    assert rewards.reward_func(*call, ["2"])["rewards"] == 0


def test_rows_for_openrlhf_name_their_task(dataset):
    done = run_python(
        "-m", "crosstrain_rewards", "--openrlhf-rows", dataset / "omega-comp-easy", "--split", "test"
    )
    assert [json.loads(line)["label"]["data_source"] for line in done.stdout.splitlines()] == [
        "omega/comp"
    ] * 3


def test_a_bundle_of_typescript_gives_the_same_rows(tmp_path, monkeypatch):
    source = ROOT / "examples/typescript-task/digit-sum.ts"
    monkeypatch.setenv("CROSSTRAIN_PLUGINS", str(source))
    with pytest.raises(rewards.PluginError, match="crosstrain bundle"):
        rewards.task_ids()
    expected = command_rows("mine/digit-sum", "-n", "5")
    monkeypatch.setenv("CROSSTRAIN_PLUGINS", "")
    subprocess.run(["node", ROOT / "dist/cli.js", "bundle", source], cwd=tmp_path, check=True)
    rewards.load_plugins(tmp_path / "digit-sum.bundle.mjs")
    assert rewards.sample("mine/digit-sum", 5) == expected


def test_a_python_task_gives_the_same_rows_and_scores_on_threads(monkeypatch):
    monkeypatch.setenv("CROSSTRAIN_PLUGINS", str(PYTHON_TASK))
    rows = rewards.sample("mine/letter-count", 8, level="hard")
    assert rows == command_rows("mine/letter-count", "-n", "8", "--level", "hard")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda row: through_each_trainer(row, row["solution"]), rows)) == [{1}] * 8
    assert through_each_trainer(rows[0], "<answer>many</answer>") == {0}


def test_a_scorer_gets_back_the_values_that_its_generator_gave(plugin):
    plugin(
        "from fractions import Fraction\n"
        "DATA = {'pair': (1, [2]), 3: {Fraction(1, 3)}, 'big': 10**30, 'odd': {'$tuple': 1}}\n"
        "def generate(random): return {'question': str(random.random()), 'answer': 'a', 'data': DATA}\n"
        "def score(answer, problem): return (problem['data'] == DATA) / len(answer)\n",
        "kept.py",
    )
    truth = rewards.sample("kept")[0]["reward_model"]["ground_truth"]
    assert rewards.score("kept", truth, "<answer>a</answer>")["acc"] == 1
    assert rewards.score("kept", truth, "<answer>aa</answer>") | {"at": 0} == {
        "score": 0.5,
        "acc": 0,
        "reason": "partial_credit",
        "at": 0,
    }


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.mjs", 'throw new Error("no licence");', r'"a\.mjs" threw as it loaded: Error: no licence'),
        ("a.mjs", 'import fs from "node:fs"; export default [];', "crosstrain bundle"),
        ("a.mjs", "export const task = 1;", "gives no task"),
        (
            "a.mjs",
            'export default [{ id: "omega/gcd", score() {} }];',
            '"omega/gcd", which crosstrain already has',
        ),
        ("a.py", "\nimport no_such_module", r'"a\.py" threw as it loaded: ModuleNotFoundError at line 2'),
        ("a.py", "def generate(random): pass", "no function score"),
    ],
)
def test_a_broken_plugin_is_named(plugin, name, text, message):
    plugin(text, name)
    with pytest.raises(rewards.PluginError, match=message):
        rewards.score("omega/gcd", "6", "")
