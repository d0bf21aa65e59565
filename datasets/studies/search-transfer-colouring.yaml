# Frozen with search-transfer.yaml, and with its settings. No model had been trained on colouring by then.
version: 1
name: search-transfer-colouring
question: Do the traces that were tuned for 3-SAT teach a model to backtrack on graph colouring?
checkpoint: last
data: ../recipes/search-transfer.yaml
seeds: 4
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
  with-dfs: { kind: pretrain, corpus: colouring-with-dfs }
  diverse: { kind: pretrain, corpus: colouring-diverse }

stages:
  colouring:
    kind: reinforce
    train: { colouring-trace-easy: 1, colouring-trace-hard: 7 }

conditions:
  with-dfs/zero-shot:
    stages: [with-dfs]
    description: Pretrained on colouring descents that never backtrack, and on Countdown's whole searches.
  with-dfs/colouring-only:
    stages: [with-dfs, colouring]
    description: Pretrained on colouring descents that never backtrack, and on Countdown's whole searches. Then RL on colouring.
  diverse/zero-shot:
    stages: [diverse]
    description: Pretrained on descents that never backtrack, and on whole searches of seven other families.
  diverse/colouring-only:
    stages: [diverse, colouring]
    description: Pretrained on descents that never backtrack, and on whole searches of seven other families. Then RL on colouring.

evaluations:
  colouring-hard: { config: colouring-trace-hard }
  colouring-easy: { config: colouring-trace-easy }

comparisons:
  - name: Diverse traces against Countdown's, on hard colouring
    treatment: diverse/colouring-only
    control: with-dfs/colouring-only
    evaluation: colouring-hard
  - name: Diverse traces against Countdown's, on easy colouring
    treatment: diverse/colouring-only
    control: with-dfs/colouring-only
    evaluation: colouring-easy
