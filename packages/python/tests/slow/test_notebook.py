"""The example notebook, after an install from a git URL into a fresh environment with no Node."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[4]
UV = shutil.which("uv")
pytestmark = pytest.mark.skipif(not UV, reason="needs uv, which installs in a fraction of pip's time")
HIDDEN = {"node", "nodejs", "npm", "npx", "uv"}
OURS = ("PYTHON", "GIT_", "CROSSTRAIN_PYTHON")

# transformers takes a folder of the model's name before the Hub.
STAND_IN = f"""
import sys
sys.path.append({str(ROOT / "packages/rewards-python/tests")!r})
from support import chat_tokenizer, tiny_model
for part in (chat_tokenizer(), tiny_model(chat_tokenizer())):
    part.save_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
"""
CHECKS = """
assert results.mix["euros"] > results.mix.get("sums", 0), results
replies = [row["completion"][0]["content"] for row in mixed]
assert abs(sum("euros" in reply for reply in replies) / len(replies) - results.mix["euros"]) < 0.05
assert not {row["messages"][1]["content"] for row in dollars.select(range(10, 70))} & set(replies)
assert trainer.state.global_step == 20
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a program as a user of that environment would."""
    home = tmp_path_factory.mktemp("a user")
    venv, programs, repository = home / "venv", home / "bin", home / "repository"
    programs.mkdir()
    for program in Path("/usr/bin").iterdir():
        if program.name not in HIDDEN:
            (programs / program.name).symlink_to(program)
    env = {name: value for name, value in os.environ.items() if not name.startswith(OURS)}
    env |= {"PATH": f"{venv}/bin:{programs}", "HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}

    def run(*command, cwd=None):
        done = subprocess.run(command, env=env, cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    run("git", "init", "--quiet", cwd=repository)
    run("git", "add", ".", cwd=repository)
    run(
        "git",
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        "commit",
        "-qm",
        "All",
        cwd=repository,
    )

    run(sys.executable, "-m", "venv", "--without-pip", venv)
    # The user's PyTorch and TRL are the locked ones, which spares a second download.
    (next(venv.glob("lib/*/site-packages")) / "trl.pth").write_text(sysconfig.get_path("purelib"))
    source = f"git+{repository.as_uri()}#subdirectory=packages/python"
    locked = ["--constraints", "trl.txt", "--directory", ROOT / "packages/environments/locks"]
    run(UV, "pip", "install", "--python", venv, *locked, f"crosstrain @ {source}", "nbclient", "ipykernel")
    return run


def test_the_notebook_goes_from_three_datasets_to_a_trained_model(run):
    notebook = json.loads((ROOT / "examples/notebook/mix.ipynb").read_text())
    *cells, training = notebook["cells"]
    added = [{**training, "id": name, "source": code} for name, code in [("a", STAND_IN), ("b", CHECKS)]]
    Path("mix.ipynb").write_text(json.dumps({**notebook, "cells": [*cells, added[0], training, added[1]]}))
    run("jupyter-execute", "--inplace", "mix.ipynb")

    outputs = [
        output
        for cell in json.loads(Path("mix.ipynb").read_text())["cells"]
        for output in cell.get("outputs", [])
    ]
    said = "".join("".join(output.get("text", "")) for output in outputs)
    assert "%|" in said
    assert "crosstrain's own" not in said
    assert any(
        "<iframe sandbox=" in "".join(output.get("data", {}).get("text/html", "")) for output in outputs
    )


def test_the_command_builds_parquet_on_threads_from_a_typescript_plugin(run):
    recipe = ROOT / "examples/typescript-task/recipe.yaml"
    run(
        "crosstrain",
        "build",
        recipe,
        "--out",
        "data",
        "--scale",
        "0.1",
        "--format",
        "parquet",
        "--workers",
        "2",
    )
    verified = run("crosstrain", "verify", "data", "--json", "--plugin", recipe.with_name("digit-sum.ts"))
    assert json.loads(verified)["rows"] == 110
