import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from datasets import Dataset, DatasetDict

from crosstrain import InputError
from crosstrain._inputs import file_keys, store_rows

ROWS = [{"prompt": "é + 1?", "answer": "007", "tags": ["a"]}, {"prompt": "2?", "answer": None, "tags": []}]


def rows_of(file):
    return [json.loads(line) for line in Path(file).read_bytes().splitlines()]


def test_the_same_rows_make_the_same_file_from_any_library():
    dataset = Dataset.from_list(ROWS)
    tables = [ROWS, pd.DataFrame(ROWS), dataset, dataset.to_pandas(), dataset.to_pandas().convert_dtypes()]
    [file] = {store_rows(table, "mine") for table in tables}
    assert rows_of(file) == ROWS
    assert list(file.parent.iterdir()) == [file]
    assert store_rows(ROWS[::-1], "mine") != file


def test_a_dataset_is_written_as_it_reads():
    dataset = Dataset.from_list(ROWS).select([1]).with_transform(lambda batch: {"text": batch["prompt"]})
    assert rows_of(store_rows(dataset, "mine")) == [{"text": "2?"}]


def test_a_named_index_is_a_column():
    frame = pd.DataFrame({"seed": [np.int64(3)], "score": [0.5]}).set_index("seed")
    assert rows_of(store_rows(frame, "mine")) == [{"seed": 3, "score": 0.5}]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([{"a": 1}, {"a": b"\x89PNG"}], "Row 2 of target holds a bytes"),
        ([{"a": 1}, "text"], "Row 2 of target is a str"),
        ([{"a": float("inf")}], "infinite"),
        (pd.DataFrame(), "target has no rows"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "two columns of one name"),
        (Dataset.from_list(ROWS).to_iterable_dataset(), "cannot take a IterableDataset"),
    ],
)
def test_rows_that_cannot_be_written_are_named_and_leave_nothing(table, message):
    with pytest.raises(InputError, match=message):
        file_keys({"target": table})
    assert not list(Path().glob("*/*"))


def test_sources_are_told_from_rows_and_are_named():
    code = [{"task": "add", "test": "assert f()", "answer": "1"}]
    keys = file_keys(
        {
            "target": DatasetDict(train=Dataset.from_list(ROWS), test=Dataset.from_list(code)),
            "auxiliaries": [code, {"task": "omega/gcd", "level": "easy"}, "a.csv", Path("folder")],
            "guards": {"test-set": {"file": ROWS, "tolerance": 0.1}, "other": "b.csv"},
            "smallest_effect": np.float32(0.5),
        }
    )
    assert keys["target"]["name"] == "target"
    assert (rows_of(keys["target"]["train"]), rows_of(keys["target"]["test"])) == (ROWS, code)
    first, *others = keys["auxiliaries"]
    assert (first["name"], rows_of(first["file"])) == ("auxiliary-1", code)
    assert others == [{"task": "omega/gcd", "level": "easy"}, "a.csv", "./folder"]
    assert [(each["name"], each.get("tolerance")) for each in keys["guards"]] == [
        ("test-set", 0.1),
        ("other", None),
    ]
    assert keys["smallestEffect"] == 0.5
    assert file_keys({"guards": {"a": 0.1}}) == {"guards": {"a": 0.1}}
    assert file_keys({"auxiliaries": {"gcd": "omega/gcd"}}) == {
        "auxiliaries": [{"task": "omega/gcd", "name": "gcd"}]
    }
