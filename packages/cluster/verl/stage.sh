#!/usr/bin/env bash
# stage.sh FOLDER STEPS [OVERRIDE…] runs or resumes one stage. An evaluation has 0 steps.
set -euo pipefail
CROSSTRAIN_EXPORT="$(cd "$(dirname "$0")" && pwd)"
export CROSSTRAIN_EXPORT
stage="$CROSSTRAIN_EXPORT/$1"
steps="$2"
shift 2
python="${CROSSTRAIN_PYTHON:-python3}"

if [ -e "$stage/finished" ]; then exit 0; fi
began=$SECONDS

# verl logs a reward's error and trains on, so a broken reward has to show before it starts.
"$python" "$CROSSTRAIN_EXPORT/check_rewards.py" "$stage"

"$python" -m verl.trainer.main_ppo --config-path "$stage" --config-name config "$@"

if [ "$steps" -gt 0 ]; then
  # verl saves shards, and the next stage needs the adapter.
  "$python" -m verl.model_merger merge --backend fsdp \
    --local_dir "$stage/checkpoints/global_step_$steps/actor" --target_dir "$stage/merged"
fi
echo $((SECONDS - began)) >"$stage/finished"
