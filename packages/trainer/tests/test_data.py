from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
import torch

from crosstrain_trainer.checks import toy
from crosstrain_trainer.gpt.corpus import read_corpus
from crosstrain_trainer.gpt.mixer import ProblemMix
from crosstrain_trainer.gpt.packing import pack
from crosstrain_trainer.gpt.problems import read_problems
from crosstrain_trainer.gpt.spec import ProblemSet
from crosstrain_trainer.gpt.vocabulary import PAD, START, read_vocabulary

VOCABULARY = toy.numbered_vocabulary(50)


def packed(folder, documents, *, context=256, batch_tokens=2048, mixed_rows=True, limit=None):
    toy.write_arrow(folder / "corpus.arrow", [{"tokens": tokens} for tokens in documents])
    parts = read_corpus([folder / "corpus.arrow"], VOCABULARY, context, limit)
    device = torch.device("cpu")
    return pack(
        parts, context=context, batch_tokens=batch_tokens, mixed_rows=mixed_rows, seed=0, device=device
    )


def unpacked(corpus, epoch=0):
    documents = []
    for index in range(epoch * corpus.batches, (epoch + 1) * corpus.batches):
        for row in (row for rows in corpus.batch(index) for row in rows.numpy()):
            before, *found = np.split(row[row != PAD], np.flatnonzero(row == START))
            assert len(before) == 0
            documents += [document[1:].tolist() for document in found]
    return documents


@pytest.mark.parametrize("mixed_rows", [True, False])
@pytest.mark.parametrize(("context", "batch_tokens"), [(256, 256), (256, 4096), (400, 1200), (1024, 16384)])
def test_each_epoch_holds_each_document_once_and_whole(tmp_path, context, batch_tokens, mixed_rows):
    documents = [*toy.random_documents(3000, 50, context), [7] * (context - 1), [8]]
    corpus = packed(tmp_path, documents, context=context, batch_tokens=batch_tokens, mixed_rows=mixed_rows)
    first, second = unpacked(corpus), unpacked(corpus, 1)
    assert sorted(first) == sorted(second) == sorted(documents)
    assert first != second
    assert sum(rows.numel() for rows in corpus.batch(0)) == batch_tokens
    assert sum(len(document) + 1 for document in documents) > 0.9 * corpus.batches * batch_tokens


def test_short_documents_get_short_rows(tmp_path):
    corpus = packed(tmp_path, [[5] * 31] * 2400 + [[6] * 255] * 100)
    assert corpus.layout == {256: 2, 64: 24}


def test_a_limit_takes_documents_from_all_over(tmp_path):
    documents = [[number] * number for number in range(10, 40)]
    assert sorted(unpacked(packed(tmp_path, documents, limit=3))) == documents[::10]


def test_a_corpus_is_mapped_and_not_copied(tmp_path):
    toy.write_arrow(tmp_path / "corpus.arrow", [{"tokens": [5] * 200}] * 5000)
    before = pa.total_allocated_bytes()
    parts = read_corpus([tmp_path / "corpus.arrow"], VOCABULARY, 256)
    assert parts[0].tokens.nbytes == 2_000_000
    assert pa.total_allocated_bytes() - before < 100_000


def test_problems_are_chosen_by_level_and_limit(data):
    vocabulary, files = read_vocabulary(data / toy.TOKENIZER_FILE), (data / toy.PROBLEMS_FILE,) * 2
    limited = read_problems(ProblemSet(files=files, limit=7), vocabulary, 32)
    assert Counter(problem.level for problem in limited) == {"easy": 7, "hard": 7}
    easy = read_problems(ProblemSet(files=files, levels=("easy",), limit=2), vocabulary, 32)
    prompts = [" ".join(vocabulary.tokens[token] for token in problem.prompt) for problem in easy]
    assert prompts == ["<|bos|> [STATE] v1 [STEP]", "<|bos|> [STATE] v2 [STEP]"]


def test_a_mix_keeps_its_weights_and_repeats_nothing_early():
    mix = ProblemMix(["abcdef", "XY"], [3, 1], steps=12, rows_a_step=4, seed=0)
    drawn = [mix[index] for index in range(48)]
    for start in range(0, 48, 8):
        assert sorted(drawn[start : start + 8]) == sorted("abcdefXY")
    assert drawn[:8] != drawn[8:16]
