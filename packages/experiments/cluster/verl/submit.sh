#!/usr/bin/env bash
# submit.sh SCRIPT [OVERRIDE…] runs a launch script as a job on the Ray cluster whose dashboard is at RAY_ADDRESS.
# Every node must see this folder at this path.
set -euo pipefail
: "${RAY_ADDRESS:?Set it to the address of the Ray dashboard, such as http://head:8265}"
script="${1:?Name a launch script, such as all.sh}"
shift
script="$(cd "$(dirname "$script")" && pwd)/$(basename "$script")"
. "$(dirname "$0")/environment.sh"

# Neither the job nor the cluster's workers inherit this shell. CROSSTRAIN_PYTHON need not exist on this machine.
variables="$(python3 -c '
import json, os, sys
print(json.dumps({"env_vars": {name: os.environ[name] for name in sys.argv[1:] if name in os.environ}}))
' CROSSTRAIN_EXPORT CROSSTRAIN_KEEP_CHECKPOINTS CROSSTRAIN_PLUGINS CROSSTRAIN_PYTHON)"
exec ray job submit --runtime-env-json "$variables" -- bash "$script" "$@"
