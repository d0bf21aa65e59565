# Frozen, with its seeds and its comparison, before any model was trained on futoshiki. The settings are search-transfer.yaml's.
# Target: `notations` solves 30% of the hard problems after a backtrack.
version: 1
name: search-transfer-futoshiki
question: Does one search in many notations teach a model to backtrack on a family that took no part in tuning?
checkpoint: last
data: ../recipes/notations.yaml
seeds: 6
device: cpu

defaults:
  pretrain:
    model: { layers: 3, width: 96, heads: 3, vocabulary: 128, context: 768 }
    steps: 3000
    batchTokens: 3072
    precision: float32
    validateEvery: 1000
    validationLimit: 100
    optimizer: { weightDecay: 0.03 }
  reinforce:
    steps: 450
    prompts: 16
    samples: 8
    terminationBonus: 0.1
    # Without it, a model that can backtrack soon opens every search with T, and never learns which side is better.
    entropyBonus: 0.08
    precision: float32
    optimizer: { matrixRate: 0.0014, embeddingRate: 0.007, decayShare: 0.5 }
    validateEvery: 150
    validationProblems: 100
  evaluate: { split: test }

bases:
  notations: { kind: pretrain, corpus: notations }
  diverse: { kind: pretrain, corpus: diverse }

stages:
  futoshiki:
    kind: reinforce
    train: { futoshiki-trace-easy: 1, futoshiki-trace-hard: 7 }

conditions:
  diverse/zero-shot:
    stages: [diverse]
    description: Pretrained on futoshiki descents that never backtrack, and on whole searches of seven other families.
  diverse/futoshiki-only:
    stages: [diverse, futoshiki]
    description: Pretrained on descents that never backtrack, and on whole searches of seven other families. Then RL on futoshiki.
  notations/zero-shot:
    stages: [notations]
    description: Pretrained on futoshiki descents that never backtrack, and on one other search in many notations.
  notations/futoshiki-only:
    stages: [notations, futoshiki]
    description: Pretrained on descents that never backtrack, and on one other search in many notations. Then RL on futoshiki.

evaluations:
  futoshiki-hard: { config: futoshiki-trace-hard }
  futoshiki-easy: { config: futoshiki-trace-easy }

comparisons:
  - name: Many notations against seven families, on hard futoshiki
    treatment: notations/futoshiki-only
    control: diverse/futoshiki-only
    evaluation: futoshiki-hard
