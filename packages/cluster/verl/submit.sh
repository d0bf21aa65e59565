#!/usr/bin/env bash
# submit.sh SCRIPT [OVERRIDE…] runs a launch script as a job on the Ray cluster whose dashboard is at RAY_ADDRESS.
# Every node must see this folder at this path.
set -euo pipefail
: "${RAY_ADDRESS:?Set it to the address of the Ray dashboard, such as http://head:8265}"
script="${1:?Name a launch script, such as all.sh}"
shift
folder="$(cd "$(dirname "$0")" && pwd)"
script="$(cd "$(dirname "$script")" && pwd)/$(basename "$script")"

# A cluster's workers do not inherit the job's shell, and the configuration reads this variable in them.
variables="$("${CROSSTRAIN_PYTHON:-python3}" -c \
  'import json, sys; print(json.dumps({"env_vars": {"CROSSTRAIN_EXPORT": sys.argv[1]}}))' "$folder")"
exec ray job submit --runtime-env-json "$variables" -- bash "$script" "$@"
