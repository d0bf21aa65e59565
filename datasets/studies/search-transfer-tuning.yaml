# The `diverse` arm of search-transfer.yaml on validation problems, for trying changes to a copy of its recipe.
version: 1
name: search-transfer-tuning
question: Do traces of unrelated searches teach a model to backtrack on 3-SAT?
checkpoint: last
data: ../recipes/search-transfer.yaml
# Run it with `--seed 100,101,102`: seeds 0 to 9 belong to the final study.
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
  evaluate: { split: validation }

bases:
  diverse: { kind: pretrain, corpus: diverse }

stages:
  sat:
    kind: reinforce
    train: { sat-trace-easy: 1, sat-trace-hard: 3, sat-trace-misleading: 4 }

conditions:
  diverse/zero-shot:
    stages: [diverse]
    description: Pretrained on 3-SAT descents that never backtrack and on whole searches of seven other families, with no RL.
  diverse/sat-only:
    stages: [diverse, sat]
    description: Pretrained on 3-SAT descents that never backtrack and on whole searches of seven other families. Then RL on 3-SAT.

evaluations:
  sat-misleading: { config: sat-trace-misleading }
  sat-hard: { config: sat-trace-hard }
  sat-easy: { config: sat-trace-easy }
  sat-wide: { config: sat-trace-wide }
