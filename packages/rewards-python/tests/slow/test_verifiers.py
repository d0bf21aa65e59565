import asyncio
import json

import pytest
import verifiers.v1 as vf
from support import ROOT, full_marks
from verifiers.v1.errors import TaskError
from verifiers.v1.graph import MessageNode
from verifiers.v1.trace import AgentInfo, TraceTask
from verifiers.v1.utils import loaders

from crosstrain_rewards import sample

ID = "crosstrain-verifiers"


def load(**config):
    return list(loaders.load_taskset(loaders.taskset_config_type(ID)(id=ID, **config)))


def scored(task, reply):
    trace = vf.Trace(
        task=TraceTask(type=type(task).__name__, data=task.data),
        agent=AgentInfo(config=vf.AgentConfig()),
        nodes=[MessageNode(message=task.data.prompt[0])],
    )
    (stop,) = task.hooks("stop")
    assert not asyncio.run(stop(trace))
    trace.nodes.append(MessageNode(parent=0, message=vf.AssistantMessage(content=reply), sampled=True))
    assert asyncio.run(stop(trace))
    asyncio.run(task.score(trace))
    return trace.reward, trace.metrics["acc"]


def test_every_config_loads_and_scores(dataset, rows):
    folders = sorted(path for path in dataset.iterdir() if path.is_dir())
    tasks = [task for folder in folders for task in load(path=folder)]
    for task, row in zip(tasks, rows, strict=True):
        assert (task.data.id, task.data.prompt_text) == (row["extra_info"]["id"], row["prompt"][0]["content"])
        assert scored(task, row["solution"]) == (full_marks(row), 1)
        assert scored(task, None) == (0, 0)


def test_the_split_and_the_options(dataset):
    tasks = load(path=dataset / "omega-gcd-easy", split="test", task={"lenient": True})
    assert len(tasks) == 3
    assert scored(tasks[0], f"It is {tasks[0].data.ground_truth}.") == (1, 1)


def test_a_plugins_rows_are_scored_by_it(tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSTRAIN_PLUGINS", str(ROOT / "packages/rewards-python/tests/double.mjs"))
    [row] = sample("mine/double")
    (tmp_path / "rows.jsonl").write_text(json.dumps(row))
    [task] = load(path=tmp_path / "rows.jsonl")
    assert scored(task, row["solution"]) == (1, 1)
    assert scored(task, f"<answer>{task.data.ground_truth}</answer>") == (0, 0)


def test_a_bad_ground_truth_raises(dataset):
    task = load(path=dataset / "omega-gcd-easy")[0].with_data(ground_truth="?")
    with pytest.raises(TaskError):
        scored(task, "\\boxed{1}")


def test_the_model_gets_no_shell_by_default():
    assert loaders.harness_class(loaders.default_harness_id(ID)).EXECUTES_CODE is False


def test_a_missing_path_is_explained():
    with pytest.raises(ValueError, match=r"--env\.taskset\.path"):
        load()
