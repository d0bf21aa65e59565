import asyncio
import gc
import multiprocessing
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import _quickjs
import pytest
from support import case_of, run_python

from crosstrain_rewards import score


@pytest.fixture(scope="module")
def cases(rows):
    chosen = [case_of(row) for row in rows[::8]]
    return chosen + [(task, truth, text[: len(text) // 2]) for task, truth, text in chosen]


@pytest.fixture(scope="module")
def expected(cases):
    verdicts = [score(*case) for case in cases]
    assert {verdict["acc"] for verdict in verdicts} == {0, 1}
    return verdicts


def test_32_threads_each_in_its_own_order(cases, expected):
    all_started = threading.Barrier(32)

    def score_shuffled(seed):
        order = random.Random(seed).sample(range(len(cases)), len(cases))
        all_started.wait()
        verdicts = {index: score(*cases[index]) for index in order}
        return [verdicts[index] for index in range(len(cases))]

    with ThreadPoolExecutor(32) as pool:
        assert list(pool.map(score_shuffled, range(32))) == [expected] * 32


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_child_processes_made_while_another_thread_scores(cases, expected, method):
    scoring, done = threading.Event(), threading.Event()

    def keep_scoring():
        while not done.is_set():
            score("omega/gcd", "1", "\\boxed{" * 20_000 + "}")
            scoring.set()

    with ThreadPoolExecutor(1) as threads:
        busy = threads.submit(keep_scoring)
        try:
            assert scoring.wait(600)
            with multiprocessing.get_context(method).Pool(2) as pool:
                done.set()
                assert pool.starmap_async(score, cases).get(600) == expected
        finally:
            done.set()
        busy.result()


def test_inside_a_running_event_loop(cases, expected):
    async def main():
        on_threads = asyncio.gather(*(asyncio.to_thread(score, *case) for case in cases))
        return [score(*case) for case in cases], await on_threads

    assert asyncio.run(main()) == (expected, expected)


def test_a_context_ends_with_its_thread():
    def count_contexts():
        return sum(type(item) is _quickjs.Object for item in gc.get_objects())

    before = count_contexts()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(score, "omega/gcd", "1", "").result()
        assert count_contexts() > before
    assert count_contexts() == before


def test_it_exits_cleanly_however_it_is_being_used():
    code = """
import atexit, threading
from crosstrain_rewards import score

def report():
    print(score("omega/gcd", "83", "<answer>83</answer>")["acc"], flush=True)

def for_ever():
    while True:
        score("omega/gcd", "83", "<answer>83</answer>")
        started.set()

def after_main():
    threading.main_thread().join()
    report()

started = threading.Event()
for _ in range(4):
    threading.Thread(target=for_ever, daemon=True).start()
started.wait()
threading.Thread(target=after_main).start()
atexit.register(report)
"""
    done = run_python("-X", "dev", "-c", code)
    assert (done.returncode, done.stdout, done.stderr) == (0, "1.0\n1.0\n", "")


def test_deep_nesting_on_a_small_stack():
    """128 KiB is the default of musl, the smallest in common use. An overflow would kill the process."""
    code = r"""
import threading
from concurrent.futures import ThreadPoolExecutor
from crosstrain_rewards import score
from crosstrain_rewards.__main__ import EXAMPLES

def score_all():
    nests = [("(", ")"), ("-(", ")"), ("1+(", ")"), ("{", "}"), ("\\frac{", "}{1}"), ("\\boxed{", "}")]
    depths = (10, 30, 60, 150, 900, 9000)
    texts = [f"\\boxed{{{a * depth}2*3+7{b * depth}}}" for a, b in nests for depth in depths]
    return [score(task, truth, text) for task, truth, *_ in EXAMPLES for text in texts]

threading.stack_size(128 * 1024)
with ThreadPoolExecutor(1) as pool:
    verdicts = pool.submit(score_all).result()
print(verdicts == score_all(), any(verdict["acc"] for verdict in verdicts))
"""
    done = run_python("-c", code)
    assert (done.returncode, done.stdout, done.stderr) == (0, "True True\n", "")
