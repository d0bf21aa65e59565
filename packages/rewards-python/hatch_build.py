"""Puts the rewards bundle into the wheel and the sdist, building it first where a checkout has none."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLE = "rewards-embedded.js"
ENTRY = "packages/tasks/rewards/src/embedded.ts"


def is_current(bundle: Path, root: Path) -> bool:
    """The npm package has no TypeScript, so its bundle always is."""
    files = root.glob("packages/tasks/*/src/**/*.ts")
    sources = (file for file in files if not file.name.endswith(".test.ts"))
    return bundle.is_file() and all(file.stat().st_mtime <= bundle.stat().st_mtime for file in sources)


def build_bundle(root: Path, out: Path) -> None:
    """Fetches esbuild alone if `npm install` has not been run, and writes nothing into the checkout."""
    npm = shutil.which("npm")
    if not npm or not shutil.which("node"):
        raise RuntimeError(
            "Building crosstrain-rewards from a checkout needs Node 20 or newer and npm on the PATH. "
            'Install them, or run "pip wheel ./packages/rewards-python" on a machine that has them '
            "and install that wheel here: it needs no Node."
        )
    lock = json.loads((root / "package-lock.json").read_text(encoding="utf-8"))
    esbuild = f"esbuild@{lock['packages']['node_modules/esbuild']['version']}"
    aliases = [
        f"--alias:@crosstrain/{index.parts[-3]}=./{index.relative_to(root).as_posix()}"
        for index in root.glob("packages/tasks/*/src/index.ts")
    ]
    flags = ["--bundle", "--format=iife", "--platform=browser", "--target=es2022", f"--outfile={out}"]
    command = [npm, "exec", "--yes", f"--package={esbuild}", "--", "esbuild", ENTRY, *flags, *aliases]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise RuntimeError(f"Could not bundle the verifiers with {esbuild}:\n{done.stderr}")


class BundleHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        package = Path(self.root).resolve()
        in_sdist = package / "src/crosstrain_rewards" / BUNDLE
        # An editable install reads the checkout's own dist/, and so follows each rebuild.
        if in_sdist.is_file() or version == "editable":
            return

        root = package.parent.parent
        bundle = root / "dist" / BUNDLE
        if not is_current(bundle, root):
            if not (root / ENTRY).is_file():
                raise RuntimeError(
                    f"{package} is not inside a crosstrain checkout or npm package, where the verifiers are. "
                    "Build it in place, and copy the wheel."
                )
            bundle = Path(self.scratch.name) / BUNDLE
            build_bundle(root, bundle)
        folder = "src/crosstrain_rewards" if self.target_name == "sdist" else "crosstrain_rewards"
        build_data["force_include"][str(bundle)] = f"{folder}/{BUNDLE}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
