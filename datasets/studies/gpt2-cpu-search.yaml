# Can backtracking be made to carry over, with no full 3-SAT trace in the corpus? The recipe describes the corpora.
version: 1
name: gpt2-cpu-search
question: Do deeper Countdown searches teach a model to backtrack on 3-SAT?
checkpoint: last
data: ../recipes/gpt2-cpu.yaml
device: cpu
jobs: 2

# As in gpt2-cpu.yaml.
defaults:
  pretrain:
    model: { layers: 3, width: 96, heads: 3, vocabulary: 128, context: 512 }
    steps: 4400
    batchTokens: 3072
    validateEvery: 400
    validationLimit: 300
    optimizer: { weightDecay: 0.03 }
  reinforce:
    prompts: 16
    samples: 8
    terminationBonus: 0.1
    # At the trainer's default rates, accuracy has not begun to climb within these steps.
    optimizer: { matrixRate: 0.005, embeddingRate: 0.025, decayShare: 0.3 }
    validationProblems: 100
  evaluate: { split: test }

bases:
  with-dfs: { kind: pretrain, corpus: with-dfs }
  deep-dfs: { kind: pretrain, corpus: deep-dfs }
  ceiling: { kind: pretrain, corpus: ceiling }

stages:
  sat: { kind: reinforce, train: [sat-trace-easy, sat-trace-hard], steps: 400 }

conditions:
  with-dfs/zero-shot:
    stages: [with-dfs]
    description: Pretrained on descents that never backtrack and on whole Countdown searches, with no RL.
  with-dfs/sat-only:
    stages: [with-dfs, sat]
    description: Pretrained on descents that never backtrack and on whole Countdown searches, then RL on 3-SAT.
  deep-dfs/zero-shot:
    stages: [deep-dfs]
    description: Pretrained on descents that never backtrack and on deeper Countdown searches, with no RL.
  deep-dfs/sat-only:
    stages: [deep-dfs, sat]
    description: Pretrained on descents that never backtrack and on deeper Countdown searches, then RL on 3-SAT.
  ceiling/zero-shot:
    stages: [ceiling]
    description: Pretrained on descents that never backtrack and on whole searches of both Countdown and 3-SAT, with no RL.

evaluations:
  sat-easy:
    config: sat-trace-easy
    description: Formulas of 4 variables and 5 or 6 clauses, most of which need no backtrack.
  sat-hard:
    config: sat-trace-hard
    description: Formulas of 4 variables and 9 or 10 clauses, about half of which defeat a rule that never backtracks.
  countdown:
    config: countdown-trace-easy
    description: "Easy Countdown problems: reach a target by arithmetic on three numbers."

comparisons:
  - {
      name: "Deeper traces, after RL",
      treatment: deep-dfs/sat-only,
      control: with-dfs/sat-only,
      evaluation: sat-hard,
    }
  - {
      name: "Deeper traces, zero-shot",
      treatment: deep-dfs/zero-shot,
      control: with-dfs/zero-shot,
      evaluation: sat-hard,
    }
  - {
      name: "Full 3-SAT traces, zero-shot",
      treatment: ceiling/zero-shot,
      control: with-dfs/zero-shot,
      evaluation: sat-hard,
    }
