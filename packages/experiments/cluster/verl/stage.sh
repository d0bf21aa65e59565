#!/usr/bin/env bash
# stage.sh FOLDER STEPS [OVERRIDE…] runs or resumes one stage. An evaluation has 0 steps.
set -euo pipefail
. "$(dirname "$0")/environment.sh"
stage="$CROSSTRAIN_EXPORT/$1"
steps="$2"
shift 2
python="${CROSSTRAIN_PYTHON:-python3}"

if [ -e "$stage/finished" ] && [ -e "$stage/template" ]; then exit 0; fi
began=$SECONDS

template=$("$python" "$CROSSTRAIN_EXPORT/check_stage.py" "$stage" "$@")
# A stage that was begun with no note of its template had no start token.
if [ ! -e "$stage/template" ] && [[ $template == *bos_token* ]]; then
  for made in checkpoints merged rollouts finished; do
    if [ -e "$stage/$made" ]; then mkdir -p "$stage/superseded" && mv "$stage/$made" "$stage/superseded/"; fi
  done
fi
printf '%s\n' "$template" >"$stage/template"
if [ -e "$stage/finished" ]; then exit 0; fi

"$python" -m verl.trainer.main_ppo --config-path "$stage" --config-name config ${template:+"$template"} "$@"

if [ "$steps" -gt 0 ]; then
  # verl saves shards, and the next stage needs the adapter.
  "$python" -m verl.model_merger merge --backend fsdp \
    --local_dir "$stage/checkpoints/global_step_$steps/actor" --target_dir "$stage/merged"
fi
echo $((SECONDS - began)) >"$stage/finished"

# Each checkpoint holds the whole frozen model, and the merger writes one more copy beside the adapter.
if [ -s "$stage/merged/lora_adapter/adapter_model.safetensors" ] && [ -z "${CROSSTRAIN_KEEP_CHECKPOINTS:-}" ]; then
  rm -rf "$stage/checkpoints" "$stage"/merged/model*.safetensors*
fi
