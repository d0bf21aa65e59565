# Will products help a small model with sums? Run make_data.py first.
name: reasoning-gym
model: HuggingFaceTB/SmolLM2-135M-Instruct
target: sums
auxiliaries: [products]
seeds: 1

tasks:
  sums:
    train: data/chain_sum-train.jsonl
    validation: data/chain_sum-validation.jsonl
    test: data/chain_sum-test.jsonl
    reward: arithmetic_reward:compute_score
  products:
    train: data/products-train.jsonl
    reward: arithmetic_reward:compute_score

defaults:
  grpo: { steps: 12, prompts: 4, samples: 8, microBatch: 8, learningRate: 0.0005, maxNewTokens: 12 }
  evaluate: { split: test, samples: 4, maxNewTokens: 12 }
