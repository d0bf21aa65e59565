"""`python -m crosstrain_rewards`."""

import json
import os
import shutil

import pytest
from support import ROOT, in_node, run_python

from crosstrain_rewards.__main__ import EXAMPLES


def check(*args, **options):
    return run_python("-m", "crosstrain_rewards", *args, **options)


def test_it_has_an_example_of_each_of_the_papers_tasks():
    papers_tasks = in_node("rewards.TASKS.slice(0, 8).map((task) => task.id)")
    assert {example.task for example in EXAMPLES} == set(papers_tasks)


def test_it_checks_a_folder_and_each_format(dataset):
    folder = dataset / "sat-trace-easy"
    done = check(folder, *folder.glob("train-*"))
    assert done.returncode == 0, done.stderr
    assert done.stdout.count(": 15 rows") == 1
    assert done.stdout.count(": 12 rows") == 3


def test_json_lines_as_windows_saves_them(rows, tmp_path):
    file = tmp_path / "rows.JSONL"
    file.write_bytes(f"{json.dumps(rows[0])}\r\n\r\n{json.dumps(rows[1])}".encode("utf-8-sig"))
    assert ": 2 rows" in check(file).stdout


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ({"solution": "No idea."}, 1, "line 2: the row's own solution is refused"),
        ({"data_source": "gsm8k"}, 2, 'line 2: Unknown task "gsm8k"'),
        ({"reward_model": None}, 2, "line 2: a problem needs"),
    ],
)
def test_it_names_a_bad_row(rows, tmp_path, change, status, message):
    file = tmp_path / "rows.jsonl"
    file.write_text(f"{json.dumps(rows[0])}\n{json.dumps(rows[0] | change)}\n")
    done = check(file)
    assert done.returncode == status
    assert message in done.stderr


@pytest.mark.parametrize("name", ["a.parquet", "a.arrow", "a.jsonl", "a.csv", "absent.parquet", "."])
def test_it_names_a_bad_file(tmp_path, name):
    if name.startswith("a."):
        (tmp_path / name).write_text("not a table")
    done = check(tmp_path / name)
    assert done.returncode == 2
    assert done.stderr.startswith(str(tmp_path / name))


@pytest.mark.parametrize(
    ("bundle", "message"),
    [
        (None, "is missing"),
        ("", "fault in crosstrain"),
        ("function (", "SyntaxError"),
        ("var scoreRow = () => '0 0 0 no_answer', scoreRows = scoreRow, request = scoreRow", "gave 0.0"),
    ],
)
def test_a_broken_install_fails(tmp_path, bundle, message):
    package = tmp_path / "crosstrain_rewards"
    shutil.copytree(ROOT / "packages/rewards-python/src/crosstrain_rewards", package)
    if bundle is not None:
        (package / "rewards-embedded.js").write_text(bundle)
    done = check(env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert done.returncode == 1
    assert done.stderr.startswith("The check failed.")
    assert message in done.stderr
