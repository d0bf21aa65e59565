"""Each way to install, into a clean environment."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from support import ROOT, run_python

PACKAGE = "packages/rewards-python"
WITH_NODE = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
WITHOUT_NODE = WITH_NODE | {"PATH": os.devnull}


@pytest.fixture
def clone(tmp_path):
    """What `git clone` gives: no node_modules and no dist."""
    folder = tmp_path / "a fresh clone"
    shutil.copytree(ROOT / "packages", folder / "packages", ignore=shutil.ignore_patterns("node_modules"))
    for name in ("package.json", "package-lock.json", "tsconfig.json", ".gitignore", ".npmrc"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture(scope="module")
def clean_python(tmp_path_factory):
    pytest.importorskip("ensurepip")
    folder = tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True, env=WITH_NODE)
    return folder / "bin/python"


def build(source, out, *flags, env):
    return run_python("-m", "build", "--no-isolation", "--outdir", out, *flags, source, env=env)


def install_and_check(python, source, env):
    run_python("-m", "pip", "uninstall", "--yes", "crosstrain-rewards", python=python, env=WITH_NODE)
    installed = run_python("-m", "pip", "install", source, python=python, env=env)
    assert installed.returncode == 0, installed.stderr
    checked = run_python("-m", "crosstrain_rewards", python=python, env=WITHOUT_NODE, cwd=python.parent)
    assert checked.returncode == 0, checked.stderr


def test_pip_installs_from_a_fresh_clone_with_the_same_bundle(clone, clean_python):
    before = set(clone.rglob("*"))
    install_and_check(clean_python, clone / PACKAGE, WITH_NODE)

    (bundle,) = clean_python.parents[1].glob("lib/*/site-packages/crosstrain_rewards/*.js")
    assert bundle.read_text() == (ROOT / "dist" / bundle.name).read_text()
    assert [path for path in set(clone.rglob("*")) - before if "__pycache__" not in path.parts] == []


def test_a_stale_bundle_is_not_used_and_a_lack_of_node_is_explained(clone, tmp_path):
    stale = clone / "dist/rewards-embedded.js"
    stale.parent.mkdir()
    stale.write_text("stale")
    os.utime(stale, (0, 0))
    built = build(clone / PACKAGE, tmp_path, "--wheel", env=WITHOUT_NODE)
    assert built.returncode != 0
    assert "needs Node 20 or newer" in built.stdout + built.stderr


def test_the_npm_tarball_gives_an_sdist_and_a_wheel_without_node(tmp_path, clean_python):
    # From a copy, since packing in the checkout would rebuild the dist/ that other tests are using.
    source = tmp_path / "source"
    for name in ("dist", PACKAGE):
        shutil.copytree(ROOT / name, source / name)
    manifest = (ROOT / "package.json").read_text()
    (source / "package.json").write_text(manifest.replace('"prepare"', '"skipped"'))
    subprocess.run(["npm", "pack", "--silent", "--pack-destination", tmp_path], cwd=source, check=True)
    subprocess.run(["tar", "xf", *tmp_path.glob("*.tgz")], cwd=tmp_path, check=True)
    installed = tmp_path / "node_modules/crosstrain"
    installed.parent.mkdir()
    (tmp_path / "package").rename(installed)
    (tmp_path / ".gitignore").write_text("node_modules\n*.js\n")

    # With no flag, `build` makes the sdist, and then the wheel from the sdist.
    built = build(installed / PACKAGE, tmp_path / "built", env=WITHOUT_NODE)
    assert built.returncode == 0, built.stdout + built.stderr
    (wheel,) = tmp_path.glob("built/*-py3-none-any.whl")
    assert wheel.stat().st_size < 200_000
    with zipfile.ZipFile(wheel) as archive:
        assert {"crosstrain_rewards/py.typed", "crosstrain_verifiers/__init__.py"} <= set(archive.namelist())
    install_and_check(clean_python, wheel, WITHOUT_NODE)

    without_extra = run_python("-c", "import crosstrain_verifiers", python=clean_python, env=WITHOUT_NODE)
    assert 'needs the "verifiers" extra' in without_extra.stderr
