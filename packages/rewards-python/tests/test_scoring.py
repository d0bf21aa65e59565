import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from support import ROOT, run_python

from crosstrain_rewards import EngineError, engine, score, score_batch

RIGHT, WRONG = "\\boxed{83}", "\\boxed{84}"


@pytest.mark.parametrize("completion", [RIGHT, WRONG, ""])
def test_every_verdict_has_the_same_types(completion):
    types = {key: type(value) for key, value in score("omega/gcd", "83", completion).items()}
    assert types == {"score": float, "acc": float, "reason": str, "at": int}


@pytest.mark.parametrize("column", [list, tuple, iter, np.array, pd.Series, pa.array])
def test_columns_as_trainers_hold_them(column):
    verdicts = score_batch(column(["omega/gcd"] * 2), column([83, 83]), column([RIGHT, WRONG]))
    assert [verdict["score"] for verdict in verdicts] == [1, 0]


def test_numpy_options():
    assert score("omega/gcd", "83", "83", lenient=np.True_, termination_bonus=np.float32(0.5))["acc"] == 1


def test_an_empty_batch():
    assert score_batch([], [], []) == []


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (("gsm8k", "83", RIGHT), ValueError, 'Unknown task "gsm8k".*omega/gcd'),
        (("\ud800", "83", RIGHT), ValueError, "Unknown task"),
        (("countdown/answer", "83", RIGHT), ValueError, "ground truth"),
        (("omega/gcd", None, RIGHT), TypeError, "ground truth must be a string, not NoneType"),
        (("omega/gcd", 83.0, RIGHT), TypeError, "ground truth must be a string, not float"),
        (("omega/gcd", True, RIGHT), TypeError, "ground truth must be a string, not bool"),
        (("omega/gcd", "83", None), TypeError, "completion must be a string, not NoneType"),
        (("omega/gcd", "83", RIGHT.encode()), TypeError, "completion must be a string, not bytes"),
    ],
)
def test_the_callers_faults_raise_and_name_the_row(arguments, error, message):
    with pytest.raises(error, match=message):
        score(*arguments)
    with pytest.raises(error, match=f"^Row 300: .*{message}"):
        score_batch(*zip(*[("omega/gcd", "83", RIGHT)] * 300, arguments, strict=True))


@pytest.mark.parametrize(
    "options",
    [
        {"termination_bonus": float("nan")},
        {"termination_bonus": -1},
        {"termination_bonus": "0.1"},
        {"termination_bonus": True},
        {"strict": "false"},
        {"lenient": 2},
    ],
)
def test_bad_options_raise(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        score("omega/gcd", "83", RIGHT, **options)


def test_bad_columns_raise():
    with pytest.raises(ValueError, match="1 ground truths and 2 completions"):
        score_batch("omega/gcd", ["83"], [RIGHT, RIGHT])
    with pytest.raises(TypeError, match="ground_truths must be a list"):
        score_batch("omega/gcd", "83", [RIGHT, RIGHT])


def test_a_fault_inside_the_engine_raises_and_the_next_call_works(monkeypatch):
    broken = engine._bundle() + ";RegExp.prototype.exec = () => { throw new TypeError(); };"
    with monkeypatch.context() as patch:
        patch.setattr(engine, "_bundle", lambda: broken)
        engine._state.functions = None
        with pytest.raises(EngineError, match="fault in crosstrain"):
            score("omega/gcd", "83", RIGHT)
    assert score("omega/gcd", "83", RIGHT)["acc"] == 1


def test_it_loads_nothing_heavy_and_starts_no_thread():
    code = """
import sys, threading, crosstrain_rewards
crosstrain_rewards.score("omega/gcd", "1", "")
print(threading.active_count(), {"numpy", "pyarrow", "torch"} & set(sys.modules))"""
    assert run_python("-c", code).stdout == "1 set()\n"


def test_the_wheel_has_the_version_of_the_npm_package():
    version = json.loads((ROOT / "package.json").read_text())["version"]
    assert f'\nversion = "{version}"\n' in (ROOT / "packages/rewards-python/pyproject.toml").read_text()
