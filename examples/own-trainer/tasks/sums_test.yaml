include: _arithmetic
task: sums_test
dataset_kwargs: { data_files: { test: data/sums-test.jsonl } }
