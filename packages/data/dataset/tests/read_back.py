"""Prints the rows of a dataset as pyarrow, datasets and tokenizers read them, for `read-back.test.ts`."""

import json
import re
import sys
from pathlib import Path

import datasets
import pyarrow.csv
import pyarrow.ipc
import pyarrow.json
import pyarrow.parquet
from tokenizers import Tokenizer

TEXT_COLUMNS = ["id", "extra_info.id", "reward_model.ground_truth"]


def read_csv(path):
    types = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(TEXT_COLUMNS, pyarrow.string()))
    return pyarrow.csv.read_csv(
        path, parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True), convert_options=types
    )


def nested(flat):
    row = {}
    for name, cell in flat.items():
        outer, _, inner = name.partition(".")
        if name in ("prompt", "tokens"):
            cell = json.loads(cell)
        elif isinstance(cell, str):
            cell = re.sub(r"^'(?='*[=+\-@\t\r])", "", cell)
        (row.setdefault(outer, {}) if inner else row)[inner or outer] = cell
    return row


READERS = {
    "arrow": lambda path: pyarrow.ipc.open_stream(pyarrow.memory_map(path)).read_all(),
    "parquet": pyarrow.parquet.read_table,
    "jsonl": pyarrow.json.read_json,
    "csv": read_csv,
}

folder, cache, configs = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
found = {"rows": {}, "schemas": {}}
for config in configs:
    for suffix, read in READERS.items():
        files = sorted(map(str, folder.glob(f"{config}/train-*.{suffix}")))
        table = pyarrow.concat_tables(map(read, files))
        table.validate(full=True)
        options = {"converters": dict.fromkeys(TEXT_COLUMNS, str)} if suffix == "csv" else {}
        builder = suffix.replace("jsonl", "json")
        loaded = datasets.load_dataset(builder, data_files=files, cache_dir=cache, split="train", **options)
        shape = nested if suffix == "csv" else dict
        found["rows"][f"{config} {suffix} pyarrow"] = [shape(row) for row in table.to_pylist()]
        found["rows"][f"{config} {suffix} datasets"] = [shape(row) for row in loaded]
        found["schemas"][f"{config} {suffix}"] = {field.name: str(field.type) for field in table.schema}

everything = sorted(map(str, folder.glob("[!c]*/train-*.parquet")))
parts = [
    datasets.load_dataset("parquet", data_files=file, cache_dir=cache, split="train") for file in everything
]
found["concatenated"] = len(datasets.concatenate_datasets(parts))

by_name = datasets.load_dataset(str(folder), "plans", cache_dir=cache)
found["byName"] = {"splits": list(by_name), "train": list(by_name["train"])}

tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
documents = found["rows"]["corpus arrow pyarrow"]
found["encoded"] = [tokenizer.encode(row["text"]).ids for row in documents]
found["decoded"] = [tokenizer.decode([1, *row["tokens"]], skip_special_tokens=True) for row in documents]
json.dump(found, sys.stdout)
