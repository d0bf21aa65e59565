# Read by the scripts beside it, which set `root` first.
export CROSSTRAIN_PYTHON="${CROSSTRAIN_PYTHON:-python3}"
export PYTHONPATH="$root/packages/trainer/src:$root/packages/rewards-python/src:$root/python${PYTHONPATH:+:$PYTHONPATH}"
