import functools
import linecache
import os
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from crosstrain import InputError
from crosstrain._reward_module import ENTRY, reward_module

CELL = """
import functools, re, xml.dom.minidom
from fractions import Fraction

NUMBER = re.compile(r"-?\\d+")
WORDS = {"one", "two", "three", "four"}
TOLERANCE = Fraction(1, 2)

def logged(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        return function(*arguments)
    return wrapper

@functools.cache
def depth(n):
    return 0 if n == 0 else 1 + depth(n - 1)

@logged
def last_number(text: "Undefined"):
    xml.dom.minidom.parseString("<a/>")
    return [depth(int(each)) for each in NUMBER.findall(text)][-1]

@logged
def reward(completion, answer, tolerance=TOLERANCE):
    return completion in WORDS or abs(last_number(completion) - int(answer)) <= tolerance

TOLERANCE = 100
"""


def in_notebook(cell):
    """As IPython runs a cell: in `__main__`, under a name of its own, with the source in `linecache`."""
    name, scope = f"/tmp/ipykernel/{uuid.uuid4()}.py", {"__name__": "__main__"}
    linecache.cache[name] = (len(cell), None, cell.splitlines(keepends=True), name)
    exec(compile(cell, name, "exec"), scope)
    return scope["reward"]


def scores(reward, *completions):
    call = f"{ENTRY}(data_source='mine', solution_str=each, ground_truth='12', extra_info={{'id': 7}})"
    program = f"{reward_module(reward)}\nprint([{call} for each in {completions!r}])"
    return subprocess.check_output([sys.executable, "-I", "-c", program], text=True).strip()


def test_a_notebooks_function_works_in_another_process():
    assert scores(in_notebook(CELL), "3 and 12", "13", "two") == "[True, False, True]"


def test_its_identity_follows_what_it_uses_and_nothing_else():
    identity = reward_module(in_notebook(CELL))
    assert reward_module(in_notebook(f"\n\n# Moved.\nunused = 1\n{CELL}")) == identity
    for old, new in [('"two"', '"six"'), ("1, 2", "1, 3"), ("1 + depth", "2 + depth"), ("-?", "")]:
        assert reward_module(in_notebook(CELL.replace(old, new))) != identity


def test_its_identity_outlasts_the_process():
    Path("script.py").write_text(
        f"{CELL}\nfrom crosstrain._reward_module import *\nprint(reward_module(reward))"
    )
    source = str(Path(__file__).parents[1] / "src")
    variables = [{**os.environ, "PYTHONPATH": source, "PYTHONHASHSEED": seed} for seed in "12"]
    first, second = (subprocess.check_output([sys.executable, "script.py"], env=env) for env in variables)
    assert first == second


def test_each_signature_and_kind_of_function():
    def verl(solution_str, ground_truth, **others):
        return solution_str + ground_truth + others["data_source"]

    def scaled(factor):
        return lambda completion, answer, row: factor * row["id"]

    pair = lambda reply, answer: reply, lambda reply, answer: (reply, answer)
    assert scores(verl, "a") == "['a12mine']"
    assert scores(scaled(3), "a") == "[21]"
    assert scores(functools.partial(lambda start, reply: start + reply, "b"), "a") == "['ba']"
    assert [scores(each, "a") for each in pair] == ["['a']", "[('a', '12')]"]


def test_a_function_of_a_module_is_imported(tmp_path, monkeypatch):
    Path("my_rewards.py").write_text("class Judge:\n    mark = 1\ndef reward(a, b):\n    return Judge.mark")
    monkeypatch.syspath_prepend(tmp_path)
    assert scores(__import__("my_rewards").reward, "a") == "[1]"


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("def reward(completions, **kwargs): ...", "It scores one reply"),
        ("import threading\nLOCK = threading.Lock()\nreward = lambda a, b: LOCK", "uses LOCK, a lock"),
        ("class Judge: ...\nreward = lambda a, b: Judge()", "uses Judge"),
        ("LOOP = []\nLOOP.append(LOOP)\nreward = lambda a, b: LOOP", "holds itself"),
        ("reward = eval('lambda a, b: 1')", "no source"),
    ],
)
def test_what_cannot_travel_is_refused_with_the_cause(cell, message):
    with pytest.raises(InputError, match=message):
        reward_module(in_notebook(cell))
