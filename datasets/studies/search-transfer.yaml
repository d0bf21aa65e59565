# Frozen, with its seeds and comparisons, before any model was scored on its test problems. docs/results.md has the method.
# No arm sees a full 3-SAT trace, whole or in part, and all have the same model, pretraining tokens and RL.
version: 1
name: search-transfer
question: Do traces of unrelated searches teach a model to backtrack on 3-SAT?
checkpoint: last
data: ../recipes/search-transfer.yaml
seeds: 10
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
  no-dfs: { kind: pretrain, corpus: no-dfs }
  with-dfs: { kind: pretrain, corpus: with-dfs }
  diverse: { kind: pretrain, corpus: diverse }

stages:
  sat:
    kind: reinforce
    train: { sat-trace-easy: 1, sat-trace-hard: 3, sat-trace-misleading: 4 }

conditions:
  no-dfs/zero-shot:
    stages: [no-dfs]
    description: Pretrained on descents of 3-SAT and of Countdown that never backtrack.
  no-dfs/sat-only:
    stages: [no-dfs, sat]
    description: Pretrained on descents of 3-SAT and of Countdown that never backtrack. Then RL on 3-SAT.
  with-dfs/zero-shot:
    stages: [with-dfs]
    description: Pretrained on descents that never backtrack, and on Countdown's whole searches, as in the paper.
  with-dfs/sat-only:
    stages: [with-dfs, sat]
    description: Pretrained on descents that never backtrack, and on Countdown's whole searches, as in the paper. Then RL on 3-SAT.
  diverse/zero-shot:
    stages: [diverse]
    description: Pretrained on 3-SAT descents that never backtrack, and on whole searches of seven other families.
  diverse/sat-only:
    stages: [diverse, sat]
    description: Pretrained on 3-SAT descents that never backtrack, and on whole searches of seven other families. Then RL on 3-SAT.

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
  - name: Diverse traces against Countdown's, where search is needed
    treatment: diverse/sat-only
    control: with-dfs/sat-only
    evaluation: sat-misleading
  - name: Diverse traces against none, where search is needed
    treatment: diverse/sat-only
    control: no-dfs/sat-only
    evaluation: sat-misleading
  - name: Diverse traces against Countdown's, on hard 3-SAT
    treatment: diverse/sat-only
    control: with-dfs/sat-only
    evaluation: sat-hard
  - name: Diverse traces against none, on hard 3-SAT
    treatment: diverse/sat-only
    control: no-dfs/sat-only
    evaluation: sat-hard
  - name: Diverse traces against Countdown's, on five variables
    treatment: diverse/sat-only
    control: with-dfs/sat-only
    evaluation: sat-wide
  - name: Diverse traces against none, on five variables
    treatment: diverse/sat-only
    control: no-dfs/sat-only
    evaluation: sat-wide
  - name: Countdown's traces against none, after RL, on easy 3-SAT
    treatment: with-dfs/sat-only
    control: no-dfs/sat-only
    evaluation: sat-easy
  - name: Countdown's traces against none, after RL, on hard 3-SAT
    treatment: with-dfs/sat-only
    control: no-dfs/sat-only
    evaluation: sat-hard
  - name: Countdown's traces against none, zero-shot, on easy 3-SAT
    treatment: with-dfs/zero-shot
    control: no-dfs/zero-shot
    evaluation: sat-easy

# From the paper's section 4.1. It does not say how large its formulas are; its example is of the easy level.
paper:
  with-dfs/zero-shot: { sat-easy: 0.333 }
  with-dfs/sat-only: { sat-easy: 0.913 }
  no-dfs/zero-shot: { sat-easy: 0.303 }
  no-dfs/sat-only: { sat-easy: 0.783 }
