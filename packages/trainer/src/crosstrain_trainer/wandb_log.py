"""Hands the runs that a study has prepared to the Weights & Biases client. `--check` only logs in."""

import json
import sys
from pathlib import Path
from typing import Any

import wandb  # type: ignore[import-not-found, unused-ignore]

OFFLINE = ("offline", "dryrun")


def _send(request: dict[str, Any]) -> None:
    # This process trained nothing, so its own figures and files would mislead.
    settings = wandb.Settings(x_disable_stats=True, x_disable_meta=True, disable_git=True, console="off")
    mode = wandb.setup().settings.mode
    for entry in request["runs"]:
        # A run that was kept on disk has not been sent, unless `wandb sync` has since marked its file.
        sent, kept = Path(entry["mark"]), Path(entry["mark"] + ".offline")
        if mode == "disabled" or (
            kept.exists() and (mode in OFFLINE or Path(kept.read_text() + ".synced").exists())
        ):
            continue
        with wandb.init(
            project=request["project"],
            entity=request.get("entity"),
            group=request["group"],
            dir=request["folder"],
            name=entry["name"],
            job_type=entry["jobType"][:64],
            config=entry["config"],
            settings=settings,
        ) as run:
            for row in entry["history"]:
                run.log({key: value for key, value in row.items() if key != "step"}, step=row["step"])
            run.summary.update(entry["summary"])
            file = run.settings.sync_file
        (kept if mode in OFFLINE else sent).write_text(file)


def main(argument: str) -> None:
    if argument != "--check":
        _send(json.loads(Path(argument).read_text(encoding="utf-8")))
    elif wandb.setup().settings.mode not in (*OFFLINE, "disabled") and not wandb.login():
        sys.exit("not logged in")


if __name__ == "__main__":
    main(sys.argv[1])
