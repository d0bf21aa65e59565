"""Times RL's sampling and scoring, for the model and problems of an evaluation's spec.

It runs under this build and under the first release, so it imports the trainer's modules by their flat names.
"""

import json
import sys
import time
from pathlib import Path

from crosstrain_trainer.evaluate import read_held_out
from crosstrain_trainer.runtime import start_runtime
from crosstrain_trainer.sampler import Request, Sampler
from crosstrain_trainer.spec import read_spec
from crosstrain_trainer.vocabulary import read_vocabulary
from crosstrain_trainer.weights import read_model

PROMPTS, SAMPLES, STEPS = 16, 8, 10

spec = read_spec(Path(sys.argv[1]))
with start_runtime(spec) as runtime:
    model = runtime.place(read_model(spec.from_, read_vocabulary(spec.tokenizer)))
    problems = read_held_out(spec.problems, model)
    sampler = Sampler(model, spec, runtime, rows=PROMPTS * SAMPLES, long_lived=True)
    batches = [
        [
            Request(problem, (step, index, sample))
            for index, problem in enumerate(problems[step::STEPS][:PROMPTS])
            for sample in range(SAMPLES)
        ]
        for step in range(STEPS)
    ]
    # Only the second round counts, so that neither build pays for compiling.
    for _ in range(2):
        start = time.process_time()
        lengths = [len(rollout.tokens) for batch in batches for rollout in sampler.sample(batch)]
        seconds = time.process_time() - start
print(json.dumps({"seconds": seconds, "lengths": lengths}))
