"""The trainer, with every random draw moved to 0.25 or 0.75, whichever is nearer.

Rounding decides a draw that falls on the line between two tokens, and two runs then part for good. In the
coin-flip task each token is nearly certain or an even choice, so no line comes near these two numbers.
"""

import dataclasses
import runpy
import sys

import numpy as np
import torch.distributed as dist

from crosstrain_trainer.gpt.decoding import GREEDY
from crosstrain_trainer.gpt.sampler import Sampler

real_batch = Sampler._batch


def batch_with_clear_draws(sampler, requests):
    batch = real_batch(sampler, requests)
    draws = np.select([batch.draws == GREEDY, batch.draws < 0.5], [GREEDY, 0.25], 0.75)
    return dataclasses.replace(batch, draws=draws.astype(np.float32))


if __name__ == "__main__":
    Sampler._batch = batch_with_clear_draws
    # Ranks take seconds to start, so one group serves every spec, and the last one ends it.
    *earlier, last = sys.argv[1:]
    start, end = dist.init_process_group, dist.destroy_process_group
    dist.init_process_group = lambda *args, **keys: dist.is_initialized() or start(*args, **keys)
    for spec in *earlier, last:
        dist.destroy_process_group = end if spec == last else lambda: None
        sys.argv = ["crosstrain_trainer", spec]
        runpy.run_module("crosstrain_trainer", run_name="__main__")
