"""Runs a command, and prints the CPU-seconds of all its processes as the last line of standard output.

A shell's `time` counts only processes that were waited for, and so would miss a study's fork servers, which
end just after the command does.
"""

import contextlib
import ctypes
import os
import subprocess
import sys

PR_SET_CHILD_SUBREAPER = 36

if sys.platform == "linux":
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
status = subprocess.run(sys.argv[1:], check=False).returncode
with contextlib.suppress(ChildProcessError):
    while True:
        os.wait()
times = os.times()
print(f"\n{times.children_user + times.children_system}")
sys.exit(status)
