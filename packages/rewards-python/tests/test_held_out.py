import json
from concurrent.futures import ThreadPoolExecutor

from crosstrain_rewards import sample
from crosstrain_rewards.held_out import HELD_OUT_VARIABLE, is_held_out


def test_a_drawn_problem_is_found_by_its_text_in_any_thread(tmp_path, monkeypatch):
    held, other = sample("omega/gcd", 2)
    turns = [
        {"role": "user", "content": held["prompt"][0]["content"].upper()},
        {"role": "assistant", "content": "7"},
    ]
    (tmp_path / "held.json").write_text(json.dumps([["test", [{"turns": turns}]]]))
    assert not is_held_out(held)
    monkeypatch.setenv(HELD_OUT_VARIABLE, str(tmp_path / "held.json"))
    assert [is_held_out(held), is_held_out(other)] == [True, False]
    with ThreadPoolExecutor(1) as pool:
        assert list(pool.map(is_held_out, [held, other])) == [True, False]
