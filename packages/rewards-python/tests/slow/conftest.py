"""The real trainers meet plug-ins' rows among ours."""

import os

from support import ROOT

PLUGINS = ["packages/rewards-python/tests/double.mjs", "examples/python-task/letter_count.py"]
os.environ["CROSSTRAIN_PLUGINS"] = os.pathsep.join(str(ROOT / path) for path in PLUGINS)
