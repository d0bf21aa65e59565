#!/bin/sh
# Runs the smoke study, then the trainer's device checks and benchmark, within 8 minutes. It then takes up to
# 6 more to measure how many seeds fit on one card.
set -eu
root=$(dirname "$(readlink -f "$0")")
. "$root/environment.sh"

limit_seconds=470
sharing_seconds=360
device=cuda
out=gpu-check
quick=

usage() {
  echo "Usage: $0 [--device cuda|cpu] [--out DIR] [--quick]"
  exit "$1"
}

while [ $# -gt 0 ]; do
  case $1 in
    --device) [ $# -ge 2 ] || usage 2 >&2; device=$2; shift ;;
    --out) [ $# -ge 2 ] || usage 2 >&2; out=$2; shift ;;
    --quick) quick=yes ;;
    -h | --help) usage 0 ;;
    *) usage 2 >&2 ;;
  esac
  shift
done

deadline=$(($(date +%s) + limit_seconds))
failed=0

# A failure does not stop the next part, since time on a GPU is scarce. Bad input, such as no GPU, does.
part() {
  name=$1
  shift
  echo "== $name" >&2
  left=$((deadline - $(date +%s)))
  status=124
  if [ "$left" -gt 0 ]; then
    timeout --foreground --kill-after=5 "$left" "$@" && status=0 || status=$?
  fi
  case $status in
    0) ;;
    2) exit 2 ;;
    124) echo "$name: not finished within the $limit_seconds s limit." >&2; failed=1 ;;
    *) echo "$name: failed with status $status." >&2; failed=1 ;;
  esac
}

# A new folder each time: stages that finished on another day or device would prove nothing.
mkdir -p -- "$out"
smoke=$(mktemp -d -- "$out/smoke-XXXXXX")
part "Smoke study" "$root/crosstrain" study smoke --device "$device" --out "$smoke"

if [ -n "$quick" ]; then
  set -- --quick
else
  part "Data for the timed stages" "$root/crosstrain" build "$root/datasets/recipes/gpt2.yaml" --out "$out/data"
  set -- --data "$out/data"
fi
part "Device checks and benchmark" "$CROSSTRAIN_PYTHON" -m crosstrain_trainer.checks --device "$device" --out "$out" "$@"

if [ -z "$quick" ]; then
  limit_seconds=$sharing_seconds
  deadline=$(($(date +%s) + limit_seconds))
  part "Seeds on one card" "$root/crosstrain" measure-sharing "$root/sharing.yaml" \
    --data "$out/data" --device "$device" --out "$out"
fi
exit "$failed"
