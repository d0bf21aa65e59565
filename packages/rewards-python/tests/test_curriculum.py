import json
from collections import Counter

import pytest
from support import CLIMB

from crosstrain_rewards import Curriculum, sample


@pytest.fixture(autouse=True)
def plugin(monkeypatch):
    monkeypatch.setenv("CROSSTRAIN_PLUGINS", CLIMB)


def rungs_of(rows):
    return [int(row["reward_model"]["ground_truth"]) for row in rows]


def test_it_climbs_at_nine_in_ten_over_eight_prompts_and_then_counts_afresh():
    curriculum = Curriculum("mine/climb")

    def after(*accuracies):
        rows = sample("mine/climb", len(accuracies), difficulty=curriculum.difficulty)
        curriculum.record(rows, accuracies)
        return curriculum.difficulty

    assert after(*[1] * 7) == 0
    assert after(0) == 0
    assert after(*[1] * 7) == 0
    assert after(0.2) == 1
    assert after(*[0.9] * 10) == 2


def test_only_the_top_rung_of_its_own_task_counts_and_the_ladder_ends():
    curriculum = Curriculum("mine/climb", start=4)
    others = sample("mine/climb", 8, difficulty=3) + sample("omega/gcd", 8, difficulty=4)
    curriculum.record(others, [1] * 16)
    assert curriculum.difficulty == 4
    for _ in range(3):
        curriculum.record(sample("mine/climb", 8, difficulty=curriculum.difficulty), [1] * 8)
    assert curriculum.difficulty == 5


def test_it_draws_evenly_from_the_top_four_rungs():
    counts = Counter(rungs_of(Curriculum("mine/climb", start=5).draw(400)))
    assert sorted(counts) == [2, 3, 4, 5]
    assert min(counts.values()) > 70


def test_a_restored_state_goes_on_as_the_first_would_however_the_steps_are_cut():
    first, second = Curriculum("omega/gcd", seed=3, start=1), Curriculum("omega/gcd", seed=3)
    first.record(first.draw(6), [1] * 6)
    second.load_state_dict(json.loads(json.dumps(first.state_dict())))
    rows = first.draw(30)
    assert second.draw(10) + second.draw(20) == rows != Curriculum("omega/gcd", start=1).draw(36)[6:]
    assert second.state_dict() == first.state_dict()


def test_it_never_draws_a_held_out_problem_even_where_problems_are_few():
    def ids(rows):
        return {row["extra_info"]["id"] for row in rows}

    held_out = [row for split in ("validation", "test") for row in sample("mine/climb", 30, split=split)]
    drawn = ids(Curriculum("mine/climb").draw(1000))
    assert len(drawn) > 450
    assert not drawn & ids(held_out)


def test_a_rung_whose_rows_are_refused_gives_way_and_is_never_climbed():
    curriculum = Curriculum("mine/climb", start=3, keep=lambda row: rungs_of([row]) < [3])
    rows = curriculum.draw(60)
    curriculum.record(rows, [1] * 60)
    assert (set(rungs_of(rows)), curriculum.difficulty) == ({0, 1, 2}, 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Curriculum("mine/absent"), "Unknown task"),
        (lambda: Curriculum("mine/climb", start=6), "goes from 0 to 5"),
        (lambda: Curriculum("mine/climb", window=0), "window is 0"),
        (lambda: Curriculum("mine/climb", threshold=90), "such as 0.9"),
        (lambda: Curriculum("mine/climb", keep=lambda _: False).draw(1), "refused on the lowest level"),
        (lambda: Curriculum("mine/climb").record(sample("mine/climb"), [1.1]), "not a reward"),
        (lambda: Curriculum("mine/climb").record(sample("mine/climb"), [1, 0]), "1 rows and 2 accuracies"),
        (lambda: Curriculum("mine/climb").load_state_dict(Curriculum("omega/gcd").state_dict()), "of omega"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
