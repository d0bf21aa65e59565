include: _arithmetic
task: products
dataset_kwargs: { data_files: { test: data/products.jsonl } }
