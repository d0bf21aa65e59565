"""Other people's scorers always end, and so do their processes."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import run_python

from crosstrain_rewards import PluginError, RewardError, compute_mixed_score, score

TROUBLE = """
import os, re, subprocess, sys, time

def generate(random): return {"question": str(random.random()), "answer": "5"}

def score(answer, problem):
    if answer == "loop": re.match("(a+)+$", "a" * 99 + "b")
    if answer == "sleep": time.sleep(999)
    if answer == "crash": os._exit(0)
    if answer == "ask": input()
    if answer == "grow":
        held = [(b"x" * size, time.sleep(0.005)) for size in [10**6] * 500]
    if answer == "child":
        subprocess.run([sys.executable, "-c", "print('started', flush=True); import time; time.sleep(999)"])
    return answer == "5"

def reward(solution_str, **_): return score(solution_str, None)
"""
JAVASCRIPT = """export default [{ id: "js", score(truth, text) {
  while (text === "loop" || truth === "loop");
  return { score: 1, acc: 1, reason: "correct", at: 0 };
} }];"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    (folder / "trouble.py").write_text(TROUBLE)
    (folder / "trouble.mjs").write_text(JAVASCRIPT)
    return folder


@pytest.fixture(autouse=True)
def limits(folder, monkeypatch):
    monkeypatch.setenv("CROSSTRAIN_PLUGINS", f"{folder}/trouble.py{os.pathsep}{folder}/trouble.mjs")
    monkeypatch.setenv("CROSSTRAIN_SCORER_SECONDS", "0.2")
    monkeypatch.setenv("CROSSTRAIN_SCORER_MEGABYTES", "20")


def reason(answer, truth="5"):
    return score("trouble", truth, f"<answer>{answer}</answer>")["reason"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("loop", "scorer_out_of_time"),
        ("sleep", "scorer_out_of_time"),
        ("grow", "scorer_out_of_memory"),
        ("crash", "scorer_crashed"),
    ],
)
def test_a_reply_past_a_limit_scores_zero_and_the_next_is_scored(answer, expected):
    assert [reason(answer), reason("5")] == [expected, "correct"]


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_on_threads_and_in_forked_workers():
    answers, expected = ["5", "loop", "6", "5"], ["correct", "scorer_out_of_time", "wrong_answer", "correct"]
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(reason, answers)) == expected
    with multiprocessing.get_context("fork").Pool(1) as workers:
        assert workers.map(reason, answers) == expected
    assert reason("5") == "correct"


def test_a_scorer_that_fails_on_its_own_solution_stops_the_run():
    with pytest.raises(PluginError, match="trouble fails on its own solution"):
        reason("crash", truth="crash")


def test_a_scorer_has_no_input():
    with pytest.raises(PluginError, match="no input to read"):
        reason("ask")


def test_javascript_is_under_the_same_limits():
    assert [score("js", "", text)["reason"] for text in ("loop", "")] == ["scorer_out_of_time", "correct"]


def test_a_reward_function_is_too(folder):
    def verdict(completion, solution):
        row = json.dumps({"solution": solution})
        return compute_mixed_score("a", completion, row, rewards={"a": "trouble:reward"}, folder=str(folder))

    assert (verdict("loop", "5")["reason"], verdict("5", "5")["acc"]) == ("scorer_out_of_time", 1)
    with pytest.raises(RewardError, match="fails on a row's own solution"):
        verdict("crash", "crash")


def test_a_generator_that_never_ends_is_stopped(tmp_path, monkeypatch):
    (tmp_path / "endless.py").write_text("def generate(random):\n    while True: pass\nscore = max")
    monkeypatch.setenv("CROSSTRAIN_PLUGINS", str(tmp_path / "endless.py"))
    shorten = "import crosstrain_rewards.hosting.requests as r; r.GENERATING = type(r.LOADING)(0.05)"
    done = run_python(
        "-c",
        "from crosstrain_rewards import host_pool as pool, sample\n"
        f"pool._START = pool._START.replace('import crosstrain', {shorten!r} + '; import crosstrain')\n"
        "sample('endless')",
    )
    assert "endless took more than 0.05 CPU-seconds to make a problem" in done.stderr


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_its_caller(ending, monkeypatch):
    monkeypatch.setenv("CROSSTRAIN_SCORER_SECONDS", "999")
    code = "from crosstrain_rewards import score; score('trouble', '5', '<answer>child</answer>')"
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE) as caller:
        assert caller.stderr.readline() == b"started\n"
        caller.send_signal(ending)
        # The host, its worker and the scorer's own child all hold this pipe.
        assert caller.communicate(timeout=60)[1] == b""
