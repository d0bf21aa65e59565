"""Times the paper's pretraining and RL as a user would see them: whole processes, compiling included."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from ..protocol.errors import InputError, StageError
from ..protocol.files import versioned
from ..protocol.run_folder import MODEL_FILE

CORPUS, PROBLEMS = "with-dfs", "sat-trace-easy"
H100_TARGET_SECONDS = {"pretrain": 90, "rl": 60}
# A CPU would need days at the paper's scale, so there it only shows that the stages run.
CPU_SCALE: dict[str, dict[str, int]] = {"pretrain": {"steps": 3, "batchTokens": 2048}, "rl": {"steps": 2}}


def training_files(data: Path, config: str) -> list[str]:
    files = sorted(str(path.absolute()) for path in (data / config).glob("train-*.arrow"))
    if not files:
        raise InputError(
            "bad_file", f"{data} has no {config}/train-*.arrow. Build it with `crosstrain build`."
        )
    return files


def time_stages(data: Path, device: str, deadline: float) -> list[dict[str, Any]]:
    """`deadline` is by `time.monotonic`. A stage that reaches it is reported with the step that it got to."""
    inputs: dict[str, dict[str, Any]] = {
        "pretrain": {"train": training_files(data, CORPUS)},
        "rl": {"from": f"pretrain/{MODEL_FILE}", "train": [{"files": training_files(data, PROBLEMS)}]},
    }
    common = {"tokenizer": str((data / "tokenizer.json").absolute()), "device": device}
    figures: list[dict[str, Any]] = []
    with tempfile.TemporaryDirectory() as folder:
        for stage, keys in inputs.items():
            spec = Path(folder, f"{stage}.json")
            scale = CPU_SCALE[stage] if device == "cpu" else {}
            spec.write_text(versioned({"stage": stage, "out": stage, **common, **keys, **scale}))
            began = time.monotonic()
            events = _run(spec, max(1.0, deadline - began))
            last = next((event for event in reversed(events) if "step" in event), {"step": 0, "steps": "its"})
            name = f"{stage}, {last['step']} of {last['steps']} steps"
            figure = {
                "name": name,
                "value": time.monotonic() - began,
                "unit": "s",
                "metrics": last.get("metrics"),
            }
            figures.append(
                figure | ({} if scale else {"target": f"{H100_TARGET_SECONDS[stage]} s on an H100"})
            )
            if not events or events[-1]["event"] != "done":
                break
    return figures


def _run(spec: Path, seconds: float) -> list[dict[str, Any]]:
    try:
        output = subprocess.run(
            [sys.executable, "-m", "crosstrain_trainer", str(spec)],
            stdout=subprocess.PIPE,
            timeout=seconds,
            check=True,
        ).stdout
    except subprocess.TimeoutExpired as error:
        output = error.stdout or b""
    except subprocess.CalledProcessError as error:
        raise StageError("system", f"The timed {spec.stem} stage failed with the message above.") from error
    return [json.loads(line) for line in output.split(b"\n")[:-1] if line.startswith(b"{")]
