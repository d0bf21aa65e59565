#!/bin/sh
# job.sh RESTARTS COMMAND… is the script of every job. What differs between jobs comes as arguments, and so stays text.
restarts=$1
shift

caught=
stop() {
  # A second signal would end the stage before it has let go of its lock.
  if [ -z "$caught" ]; then kill -TERM "$stage" 2>/dev/null; fi
  caught=$1
}

# Slurm may forget a job before anyone has asked how it ended.
finish() {
  echo "Job $SLURM_JOB_ID ends with status $1."
  exit "$1"
}

echo "Job $SLURM_JOB_ID starts on ${SLURMD_NODENAME:-its node}, after ${SLURM_RESTART_COUNT:-0} restarts."
"$@" &
stage=$!
# Slurm sends USR1 to this script alone, shortly before the time limit. Its TERM goes to the stage as well.
trap 'stop USR1' USR1
trap 'caught=TERM' TERM

# A signal cuts `wait` short.
while wait "$stage"; status=$?; kill -0 "$stage" 2>/dev/null; do :; done
if [ "$status" = 0 ]; then finish 0; fi

if [ "$caught" = USR1 ]; then
  if [ "${SLURM_RESTART_COUNT:-0}" -ge "$restarts" ]; then
    echo "crosstrain: It ran out of time after $restarts restarts. Raise slurm.time or slurm.restarts."
    finish 1
  fi
  # The job keeps its id, so that those which depend on it go on waiting.
  scontrol requeue "$SLURM_JOB_ID"
fi

# An exit status means that the stage failed. Ending by a signal means that it was cut short, and can resume.
if [ -n "$caught" ] || [ "$status" -gt 128 ]; then kill -KILL $$; fi
finish "$status"
