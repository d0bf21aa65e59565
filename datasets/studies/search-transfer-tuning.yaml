# Tunes the `diverse` corpus. It reads validation problems only, and its seeds are not for the final study.
version: 1
name: search-transfer-tuning
question: Do traces of unrelated searches teach a model to backtrack on 3-SAT?
data: ../recipes/search-transfer.yaml
# Run it with `--seed 100,101,102`: seeds 0 to 9 are kept for the final study.
device: cpu

defaults:
  pretrain:
    model: { layers: 3, width: 96, heads: 3, vocabulary: 128, context: 512 }
    steps: 4400
    batchTokens: 3072
    precision: float32
    validateEvery: 1100
    validationLimit: 100
    optimizer: { weightDecay: 0.03 }
  reinforce:
    prompts: 16
    samples: 8
    terminationBonus: 0.1
    precision: float32
    optimizer: { matrixRate: 0.002, embeddingRate: 0.01, decayShare: 0.3 }
    validationProblems: 100
  evaluate: { split: validation, problems: 200 }

bases:
  diverse: { kind: pretrain, corpus: diverse }

stages:
  sat: { kind: reinforce, train: [sat-trace-easy, sat-trace-hard], steps: 200 }

conditions:
  diverse/zero-shot:
    stages: [diverse]
    description: Pretrained on 3-SAT descents that never backtrack and on whole searches of seven other families, with no RL.
  diverse/sat-only:
    stages: [diverse, sat]
    description: The same, then RL on 3-SAT.

evaluations:
  sat-hard: { config: sat-trace-hard }
  sat-easy: { config: sat-trace-easy }
  sat-wide: { config: sat-trace-wide }
