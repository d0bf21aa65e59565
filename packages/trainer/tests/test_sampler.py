import dataclasses

import numpy as np
import pytest
import torch

from crosstrain_trainer.checks import toy
from crosstrain_trainer.gpt import forking_decoder, graph_decoder
from crosstrain_trainer.gpt.attention import read_rows
from crosstrain_trainer.gpt.decoding import choose_tokens
from crosstrain_trainer.gpt.judge import Judge, reward_scorer
from crosstrain_trainer.gpt.problems import Problem
from crosstrain_trainer.gpt.sampler import Request, Sampler
from crosstrain_trainer.gpt.spec import ModelSize, RolloutSettings
from crosstrain_trainer.gpt.vocabulary import START, read_vocabulary
from crosstrain_trainer.protocol.runtime import Runtime

CPU = Runtime(torch.device("cpu"))
MODEL = toy.random_model(ModelSize(layers=2, width=32, vocabulary=64, context=96), 40)
PROBLEMS = toy.random_problems([2, 9, 30, 90], 40)
REQUESTS = [Request(p, (index, n) if n else None) for index, p in enumerate(PROBLEMS) for n in range(6)]
SETTINGS = RolloutSettings(stop_tokens=("3",), temperature=0.2)
both_decoders = pytest.mark.parametrize("fixed_shapes", [False, True])


def sample(settings=SETTINGS, *, rows=24, scorer=toy.never_settled, fixed_shapes=False):
    return Sampler(MODEL, settings, CPU, rows=rows, scorer=scorer, fixed_shapes=fixed_shapes).sample(REQUESTS)


@torch.no_grad()
def written_alone(problem, seed):
    """No cache, no batch and no padding."""
    draws = np.random.default_rng(seed).random(96, dtype=np.float32)
    row = problem.prompt.tolist()
    while len(row) < 96 and (len(row) == len(problem.prompt) or row[-1] not in (3, START)):
        logits = MODEL.logits(read_rows(MODEL, [torch.tensor([row])]))[-1].double()
        cumulative = torch.softmax(logits / SETTINGS.temperature, 0).cumsum(0).numpy()
        row.append(int(logits.argmax() if seed is None else np.searchsorted(cumulative, draws[len(row) - 1])))
    return tuple(row[len(problem.prompt) :])


@pytest.fixture(scope="module")
def expected():
    rollouts = [written_alone(request.problem, request.seed) for request in REQUESTS]
    assert len(set(rollouts)) > 15 and any(tokens[-1] == 3 for tokens in rollouts)
    return rollouts


@both_decoders
@pytest.mark.parametrize("rows", [24, 7])
def test_a_batch_writes_what_each_prompt_would_alone(expected, fixed_shapes, rows):
    assert [rollout.tokens for rollout in sample(rows=rows, fixed_shapes=fixed_shapes)] == expected


@both_decoders
def test_max_new_tokens_cuts_each_rollout(expected, fixed_shapes):
    rollouts = sample(dataclasses.replace(SETTINGS, max_new_tokens=5), fixed_shapes=fixed_shapes)
    assert [rollout.tokens for rollout in rollouts] == [tokens[:5] for tokens in expected]


def fault_at_tenth_word(problems, texts):
    faults = [len(" ".join(text.split()[:9])) + 1 if len(text.split()) > 9 else None for text in texts]
    return [{"score": 0, "acc": 0, "reason": "wrong" if at else "unfinished", "at": at or 0} for at in faults]


@both_decoders
def test_a_rollout_ends_just_after_its_fault(expected, fixed_shapes):
    rollouts = sample(scorer=fault_at_tenth_word, fixed_shapes=fixed_shapes)
    assert [rollout.tokens for rollout in rollouts] == [tokens[:13] for tokens in expected]
    assert max(rollout.decisive for rollout in rollouts) == 10


def test_without_cutting_a_rollout_runs_on(expected):
    rollouts = sample(dataclasses.replace(SETTINGS, cut_at_verdict=False), scorer=fault_at_tenth_word)
    assert [rollout.tokens[: rollout.decisive] for rollout in rollouts] == expected


def test_no_work_is_spent_on_settled_rows_or_twice_on_a_shared_beginning(monkeypatch):
    lanes, real = [], forking_decoder.next_logits
    monkeypatch.setattr(
        forking_decoder, "next_logits", lambda *args: lanes.append(len(args[2])) or real(*args)
    )
    sample(scorer=fault_at_tenth_word)
    assert lanes[0] == len(PROBLEMS) and len(lanes) == 16


def test_the_graph_leaves_ended_rows_behind(monkeypatch):
    sizes, real = [], graph_decoder.next_logits
    monkeypatch.setattr(graph_decoder, "next_logits", lambda *args: sizes.append(len(args[2])) or real(*args))
    monkeypatch.setattr(graph_decoder, "FEWEST_ROWS", 2)
    # Three long rollouts among many that have room for only a few tokens.
    requests = [Request(PROBLEMS[0 if n in (5, 20, 31) else 3], (n,)) for n in range(32)]
    settings = RolloutSettings(stop_tokens=(), temperature=0.05)
    graphed, forked = (
        Sampler(MODEL, settings, CPU, rows=32, scorer=toy.never_settled, fixed_shapes=fixed).sample(requests)
        for fixed in (True, False)
    )
    assert [rollout.tokens for rollout in graphed] == [rollout.tokens for rollout in forked]
    assert len(graphed[31].tokens) == 94
    assert set(sizes[2 * graph_decoder.CHUNK_TOKENS + graph_decoder.WARM_UP_STEPS :]) == {4}


def test_tokens_are_drawn_in_proportion():
    logits = torch.tensor([0.01, 0.09, 0.36]).log().expand(1000, 3)
    draws = (torch.arange(1000) + 0.5) / 1000
    assert choose_tokens(logits, draws, 2.0).bincount().tolist() == [100, 300, 600]
    assert choose_tokens(logits[:2], torch.tensor([-1, 1 - 2**-24]), 1.0).tolist() == [2, 2]


@pytest.mark.parametrize(
    ("text", "reason", "reinforced"),
    [
        ("v1 T [EVAL] T [RES] VALID [END]", "correct", 7),
        ("v1 T [EVAL] T [STATE] v1 [STEP] v1 T [EVAL]", "extra_text", 7),
        ("v1 T [EVAL] F [RES] INVALID [STATE] v1 [STEP]", "wrong_eval", 4),
        ("VALID T [EVAL] T [RES] VALID [END]", "illegal_step", 1),
        ("v1 F [EVAL] F [RES]", "unfinished", 5),
    ],
)
def test_the_real_verifier_settles_a_text_alike_whenever_it_is_shown(data, text, reason, reinforced):
    vocabulary = read_vocabulary(data / toy.TOKENIZER_FILE)
    problem = Problem("sat/trace", '{"clauses":[[1]],"budget":12}', "id", "easy", np.array([START]))
    sequences = np.array([[START, *(vocabulary.ids[word] for word in text.split())]])
    last, outcomes = len(text.split()), []
    for shown_at in range(1, last + 1):
        judge = Judge([problem], vocabulary, RolloutSettings(), reward_scorer(RolloutSettings()), None)
        judge.show(np.array([0]), sequences, np.array([shown_at]), ended=False)
        judge.show(np.array([0]), sequences, np.array([last]), ended=True)
        outcomes += [(rollout.text, rollout.verdict, rollout.decisive) for rollout in judge.rollouts()]
    kept, verdict, decisive = outcomes[0]
    assert outcomes == [outcomes[0]] * last
    assert (verdict["reason"], decisive) == (reason, reinforced)
    assert reward_scorer(RolloutSettings())([problem], [kept]) == [verdict]


def test_a_task_whose_verifier_does_not_follow_along_is_scored_whole(expected):
    def never_unfinished(problems, texts):
        return [{"score": len(text.split()), "acc": 0, "reason": "wrong", "at": 0} for text in texts]

    rollouts = sample(scorer=never_unfinished)
    assert [rollout.tokens[: rollout.decisive] for rollout in rollouts] == expected
    assert all(rollout.verdict["score"] == len(rollout.text.split()) for rollout in rollouts)
