import json
import os

import pytest
import torch

from crosstrain_trainer.checks import toy
from crosstrain_trainer.gpt.spec import read_spec
from crosstrain_trainer.gpt.stage import run_stage

torch.set_num_threads(1)
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1")

ON_ONE_CORE = {"device": "cpu", "threads": 1, "precision": "float32"}


class Workshop:
    """Writes small specs over the coin-flip dataset, and runs them."""

    def __init__(self, folder, data, base=None):
        self.folder = folder
        self.data = data
        self.base = base

    def spec(self, stage, name="out", **keys):
        problems = [{"files": [str(self.data / toy.PROBLEMS_FILE)]}]
        corpus = [str(self.data / toy.CORPUS_FILE)]
        model = {"layers": 2, "width": 32, "vocabulary": 32, "context": 32}
        usual = {
            "pretrain": {
                "model": model,
                "train": corpus,
                "validation": corpus,
                "steps": 12,
                "batchTokens": 512,
            },
            "rl": {
                "from": str(self.base),
                "train": problems,
                "validation": problems,
                "steps": 12,
                "samples": 8,
            },
            "evaluate": {"from": str(self.base), "problems": problems},
        }[stage]
        common = {"formatVersion": 1, "stage": stage, "out": name} | ON_ONE_CORE
        path = self.folder / f"{name}.json"
        path.write_text(
            json.dumps(common | {"tokenizer": str(self.data / toy.TOKENIZER_FILE)} | usual | keys)
        )
        return path

    def run(self, stage, name="out", **keys):
        run_stage(read_spec(self.spec(stage, name, **keys)), silent=True)
        return self.result(name)

    def result(self, name="out"):
        return json.loads((self.folder / name / "result.json").read_text())

    def lines(self, name, file):
        return [json.loads(line) for line in (self.folder / name / file).read_text().splitlines()]


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    toy.write_coin_flip_dataset(folder)
    return folder


@pytest.fixture(scope="session")
def base(data):
    Workshop(data, data).run("pretrain", "base", steps=400)
    return data / "base" / "model.safetensors"


@pytest.fixture
def workshop(tmp_path, data, base):
    return Workshop(tmp_path, data, base)
