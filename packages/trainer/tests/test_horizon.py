"""A row that is cut at a horizon teaches the start of what the whole row does, and no end."""

import pyarrow as pa
import pytest

from crosstrain_trainer.gpt.text_rows import encode_rows
from crosstrain_trainer.gpt.text_vocabulary import TextVocabulary
from crosstrain_trainer.gpt.vocabulary import FIXED_TEXT_TOKENS, IGNORED, START

# The first joins a line's end to the next line's word.
VOCABULARY = TextVocabulary([*FIXED_TEXT_TOKENS, ".\nThen", "First"])
CHAT = [("user", "Hi"), ("assistant", "Yo"), ("user", "Go")]


def learnt(turns, solution, rest="", tokens=0):
    row = {
        "data_source": "rows",
        "prompt": [{"role": role, "content": content} for role, content in turns],
        "solution": solution,
        "horizon": {"rest": rest, "tokens": tokens},
    }
    [encoded] = encode_rows(pa.Table.from_pylist([row]), None, VOCABULARY, ["learn"], 64, None)
    return [int(target) for each in encoded.sequences for target in each.targets if target != IGNORED]


@pytest.mark.parametrize("turns", [CHAT, CHAT[:1], []])
def test_a_cut_never_splits_a_token_of_the_whole_row(turns):
    whole = learnt(turns, "First 1.\nThen 2.")
    earlier = len(whole) - 8
    assert whole[-1] == START
    assert learnt(turns, "First 1.", rest="\nThen 2.") == whole[: earlier + 3]
    assert learnt(turns, "First 1.\nThen 2.", tokens=4) == whole[: earlier + 4]
    assert learnt(turns, "First 1.", rest="\nThen 2.", tokens=2) == whole[: earlier + 2]
    assert learnt(turns, "First 1.\nThen 2.", tokens=7) == whole
