"""Answers requests, a line each, until its input ends."""

import os
import sys

from crosstrain_rewards import engine
from crosstrain_rewards.hosting import answer, watchdog

requests, replies = os.dup(0), os.dup(1)
# A task must not take a request for its input, and what it prints must not be taken for a reply.
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
engine.answer_here(answer)
watchdog.fork_watched_worker(requests, replies)
with os.fdopen(requests, "rb") as lines, os.fdopen(replies, "w", buffering=1) as out:
    for line in lines:
        reply = answer(line.decode())
        sys.stdout.flush()
        watchdog.begin(watchdog.IDLE)
        out.write(f"{reply}\n")
