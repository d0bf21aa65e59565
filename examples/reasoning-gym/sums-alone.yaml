# The first two conditions of study.yaml, written out in full: does GRPO teach this model anything?
name: sums-alone
question: Does GRPO on sums help SmolLM2-135M-Instruct on held-out sums?

tasks:
  sums:
    train: data/chain_sum-train.jsonl
    validation: data/chain_sum-validation.jsonl
    test: data/chain_sum-test.jsonl
    reward: arithmetic_reward:compute_score

defaults:
  grpo: { steps: 12, prompts: 4, samples: 8, microBatch: 8, learningRate: 0.0005, maxNewTokens: 12 }

bases:
  base: { kind: model, model: HuggingFaceTB/SmolLM2-135M-Instruct }

stages:
  sums: { kind: grpo, train: sums }

conditions:
  base: [base]
  sums alone: [base, sums]

evaluations:
  sums: { config: sums, split: test, temperature: 1, samples: 4, maxNewTokens: 12 }
