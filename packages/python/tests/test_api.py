"""The real command, with a served model in place of training."""

import html
import json
import os
import re
import signal
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd
import pytest
import tomllib
from datasets import Dataset

import crosstrain
from crosstrain import FailureError, InputError

SUMS = [{"question": f"What is {n} + {n}?", "answer": str(2 * n)} for n in range(1, 21)]


class Model(BaseHTTPRequestHandler):
    """`good` is always right, and `poor` for even numbers. A study's greeting has no number."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        n = int(re.search(r"\d+|$", request["messages"][-1]["content"])[0] or 0)
        self.server.asked += n > 0
        self.server.on_request()
        reply = 2 * n if request["model"] == "good" or n % 2 == 0 else -1
        choice = {"message": {"content": f"<answer>{reply}</answer>"}, "finish_reason": "stop"}
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [choice]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.asked, server.status, server.on_request = 0, 200, lambda: None
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_study_of_keywords_stops_on_an_interrupt_and_resumes(server):
    keys = {
        "tasks": {"sums": {"validation": Dataset.from_list(SUMS)}},
        "bases": {
            name: {"kind": "endpoint", "url": server.url, "model": name, "concurrency": 1}
            for name in ("poor", "good")
        },
        "conditions": {"poor": ["poor"], "good": ["good"]},
        "evaluations": {"sums": {"config": "sums"}},
        "reward": lambda reply, answer: re.findall(r"-?\d+", reply) == [answer],
    }

    def interrupt():
        if server.asked == 30:
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(2)

    server.on_request = interrupt
    with pytest.raises(KeyboardInterrupt):
        crosstrain.study(**keys, out="my run")
    results = crosstrain.study(keys, out="my run")
    assert server.asked <= 41
    assert results.folder == Path("my run").absolute()
    assert results.to_pandas("scores")["score"].tolist() == [0.5, 1]
    assert (results.verdicts[0].difference.median, results.mix) == (0.5, None)
    with pytest.raises(InputError, match="recommends no mix"):
        results.to_dataset()


def test_exceptions_carry_the_commands_messages(server, capsys):
    with pytest.raises(InputError, match=r"^shares.* 1") as raised:
        crosstrain.study(model="small-gpt", target="omega/gcd", auxiliaries=["sat/trace"], shares=[2])
    assert ".crosstrain" not in str(raised.value) + capsys.readouterr().err
    with pytest.raises(InputError, match=r"^absent\.yaml: no such file"):
        crosstrain.study(Path("absent.yaml"), seeds=2)
    with pytest.raises(InputError, match="model cannot stand beside a file"):
        crosstrain.study("smoke", model="small-gpt")
    server.status = 404
    with pytest.raises(crosstrain.CrosstrainError, match="404"):
        crosstrain.evaluate("poor", "omega/gcd", url=server.url)


def test_evaluate_scores_every_row_with_a_function(server, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    tags = ("<answer>", "</answer>")
    evaluation = crosstrain.evaluate(
        "poor",
        pd.DataFrame(SUMS),
        reward=lambda reply, answer: reply == answer.join(tags),
        samples=1,
        url=server.url,
    )
    assert (evaluation.accuracy, evaluation.loss, len(evaluation.to_pandas())) == (0.5, None, 20)
    assert "100%|" in capsys.readouterr().err


def test_compare_takes_a_frame_and_shows_its_report_in_a_sandbox():
    hostile = '"><img src=x>'
    scores = pd.DataFrame(
        {"condition": name, "seed": seed, "score": mean + seed / 1000}
        for name, mean in [("baseline", 0.4), (hostile, 0.6)]
        for seed in range(10)
    )
    results = crosstrain.compare(scores, control="baseline")
    assert (results.recommendation.recommended, results.recommendation.condition) == (True, hostile)
    assert results.to_pandas()[["verdict", "seeds"]].to_numpy().tolist() == [["higher", 10]]
    pd.testing.assert_frame_equal(results.to_pandas("scores").drop(columns="evaluation"), scores)
    [page] = re.fullmatch(
        r'<iframe sandbox="allow-scripts" [^<>]* srcdoc="([^"<>]*)"></iframe>', results._repr_html_()
    ).groups()
    assert html.unescape(page).endswith(results.report.partition("<head>")[2])
    assert not list(Path().iterdir())


def test_mix_predicts_from_a_table_of_runs():
    runs = [{"a": n / 10, "b": 1 - n / 10, "loss": 1 + (n / 10 - 0.7) ** 2} for n in range(11)]
    advice = crosstrain.mix(runs=runs, minimize="loss", max_share={"a": 0.5}, next=1)
    assert (advice.mix["a"], len(advice.next)) == (pytest.approx(0.5, abs=0.01), 1)
    assert sorted(advice.to_pandas()["source"]) == ["a", "b"]
    with pytest.raises(FailureError, match="keeps every guard"):
        crosstrain.mix(runs=runs, minimize="loss", guard="loss<=0", next=0)


def test_build_takes_rows_and_paths_from_the_working_folder():
    pd.DataFrame(SUMS[10:]).to_csv("more.csv", index=False)
    configs = {
        "mine": SUMS[:10],
        "more": "more.csv",
        "both": {"mix": {"mine": 1, "more": 1}, "rows": {"train": 4}},
    }
    built = crosstrain.build(configs=configs, formats=["parquet"], out="data", workers=1)
    assert built.manifest.configs["both"].splits["train"].rows == len(built.to_pandas("both")) == 4
    assert sorted(map(str, Path().iterdir())) == ["crosstrain_inputs", "data", "more.csv"]


def test_the_wheel_has_the_commands_version():
    package = Path(__file__).parents[1]
    ours = tomllib.loads((package / "pyproject.toml").read_text())["project"]["version"]
    assert ours == json.loads((package / "../../package.json").read_text())["version"]
