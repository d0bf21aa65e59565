import json
import os
import subprocess

import pytest
from support import ROOT

from crosstrain_rewards import task_ids

os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1", TOKENIZERS_PARALLELISM="false")


@pytest.fixture(scope="session")
def dataset(tmp_path_factory):
    """What `crosstrain build` writes for every task and level, in configs such as `omega-gcd-easy`."""
    folder = tmp_path_factory.mktemp("dataset")
    configs = {
        f"{task.replace('/', '-')}-{level}": {"task": task, "level": level, "rows": {"train": 12, "test": 3}}
        for task in task_ids()
        for level in ("easy", "hard")
    }
    recipe = folder / "recipe.yaml"
    recipe.write_text(json.dumps({"seed": 1, "formats": ["parquet", "arrow", "jsonl"], "configs": configs}))
    command = ["node", ROOT / "dist/cli.js", "build", recipe, "--out", folder / "out", "--workers", "1"]
    subprocess.run(command, check=True)
    return folder / "out"


@pytest.fixture(scope="session")
def rows(dataset):
    files = sorted(dataset.glob("*/train-*.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    assert len(rows) >= 8 * 2 * 12
    return rows
