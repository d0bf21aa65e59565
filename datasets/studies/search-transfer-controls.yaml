# Frozen with search-transfer.yaml, and with its settings. `--merge` that study's results to take `diverse` from them.
version: 1
name: search-transfer-controls
question: What must the other searches have for backtracking to reach 3-SAT?
checkpoint: last
data: ../recipes/search-transfer.yaml
seeds: 3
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
  diverse: { kind: pretrain, corpus: diverse }
  own-symbols: { kind: pretrain, corpus: own-symbols }
  one-family: { kind: pretrain, corpus: one-family }
  dose: { kind: pretrain, corpus: dose }

stages:
  sat:
    kind: reinforce
    train: { sat-trace-easy: 1, sat-trace-hard: 3, sat-trace-misleading: 4 }

conditions:
  diverse/zero-shot:
    stages: [diverse]
    description: Pretrained on 3-SAT descents that never backtrack, and on whole searches of seven other families.
  diverse/sat-only:
    stages: [diverse, sat]
    description: Pretrained on 3-SAT descents that never backtrack, and on whole searches of seven other families. Then RL on 3-SAT.
  own-symbols/zero-shot:
    stages: [own-symbols]
    description: As diverse, but no other family is spelled as 3-SAT is.
  own-symbols/sat-only:
    stages: [own-symbols, sat]
    description: As diverse, but no other family is spelled as 3-SAT is. Then RL on 3-SAT.
  one-family/zero-shot:
    stages: [one-family]
    description: As diverse, but with the searches of one family alone.
  one-family/sat-only:
    stages: [one-family, sat]
    description: As diverse, but with the searches of one family alone. Then RL on 3-SAT.
  dose/zero-shot:
    stages: [dose]
    description: As no-dfs, with 300 full 3-SAT traces. It is the only arm that sees any.
  dose/sat-only:
    stages: [dose, sat]
    description: As no-dfs, with 300 full 3-SAT traces. It is the only arm that sees any. Then RL on 3-SAT.

evaluations:
  sat-misleading:
    config: sat-trace-misleading
    description: Formulas on which a greedy descent fails, so that choosing well is not enough.
  sat-hard: { config: sat-trace-hard }
  sat-easy: { config: sat-trace-easy }
  sat-wide:
    config: sat-trace-wide
    description: Formulas of five variables. RL sees only four.

comparisons:
  - name: Shared symbols against own symbols
    treatment: diverse/sat-only
    control: own-symbols/sat-only
    evaluation: sat-misleading
  - name: Seven families against one
    treatment: diverse/sat-only
    control: one-family/sat-only
    evaluation: sat-misleading
  - name: Seven families against 300 traces of 3-SAT
    treatment: diverse/sat-only
    control: dose/sat-only
    evaluation: sat-misleading
