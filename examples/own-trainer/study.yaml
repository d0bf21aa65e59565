# pip install trl lm-eval && python make_data.py && crosstrain study study.yaml
model: HuggingFaceTB/SmolLM2-135M-Instruct
command:
  run: python train.py --model {model} --data {train} --seed {seed} --out {out}
  rows: 2000
  evaluate: >
    lm_eval run --model hf --model_args pretrained={model} --apply_chat_template --batch_size 32
    --include_path tasks --tasks sums_validation,sums_test,products --log_samples --output_path {out}
target:
  {
    name: sums,
    train: data/sums-train.jsonl,
    validation: data/sums-validation.jsonl,
    test: data/sums-test.jsonl,
  }
auxiliaries: data/differences.jsonl
shares: [0.25, 0.5]
scores: { validation: sums_validation, test: sums_test }
guards: { products: 0.1 }
# The study sees the guard's problems too, so it keeps them out of training.
tasks:
  products: { test: data/products.jsonl }
