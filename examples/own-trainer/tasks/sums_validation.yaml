include: _arithmetic
task: sums_validation
dataset_kwargs: { data_files: { test: data/sums-validation.jsonl } }
