"""Answers the `crosstrain` command's requests, a line each, until its input ends."""

import os
import signal
import sys
import threading
import time

from crosstrain_rewards.hosting.patience import answer_within

CPU_SECONDS_FOR_A_PROBLEM = 30


def _end_with(parent: int) -> None:
    """A task that is stuck would never see its input end."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


threading.Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()
# Ctrl-C reaches the command too, which says all that needs saying.
signal.signal(signal.SIGINT, signal.SIG_DFL)
replies = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
# What a task prints must not be taken for a reply.
os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
for line in sys.stdin.buffer:
    reply = answer_within(CPU_SECONDS_FOR_A_PROBLEM, line.decode())
    sys.stdout.flush()
    print(reply, file=replies)
