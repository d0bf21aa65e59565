"""Answers the `crosstrain` command's requests, a line each, until its input ends."""

import os
import signal
import sys

from crosstrain_rewards.hosting import answer

# Ctrl-C reaches the command too, which says all that needs saying.
signal.signal(signal.SIGINT, signal.SIG_DFL)
replies = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
# What a task prints must not be taken for a reply.
os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
for line in sys.stdin.buffer:
    reply = answer(line.decode())
    sys.stdout.flush()
    print(reply, file=replies)
