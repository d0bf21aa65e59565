# The design of gpt2.yaml, with a smaller model and smaller problems, for a CPU.
version: 1
name: gpt2-cpu
question: Does training on Countdown's search traces help a model on 3-SAT?
checkpoint: last
data: ../recipes/gpt2-cpu.yaml
seeds: 3
device: cpu
jobs: 2

# Settled on validation problems. Both bases get the same settings and steps.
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
  no-dfs: { kind: pretrain, corpus: no-dfs }

# Countdown levels off within 50 steps from either base.
stages:
  countdown: { kind: reinforce, train: countdown-trace-easy, steps: 50, validateEvery: 25 }
  sat: { kind: reinforce, train: [sat-trace-easy, sat-trace-hard], steps: 400 }

conditions:
  with-dfs/zero-shot:
    stages: [with-dfs]
    description: Pretrained on descents that never backtrack and on whole Countdown searches, with no RL.
  with-dfs/countdown-only:
    stages: [with-dfs, countdown]
    description: Pretrained on descents that never backtrack and on whole Countdown searches, then RL on Countdown.
  with-dfs/sat-only:
    stages: [with-dfs, sat]
    description: Pretrained on descents that never backtrack and on whole Countdown searches, then RL on 3-SAT.
  with-dfs/forward:
    stages: [with-dfs, countdown, sat]
    description: Pretrained on descents that never backtrack and on whole Countdown searches, then RL on Countdown, then on 3-SAT.
  with-dfs/reverse:
    stages: [with-dfs, sat, countdown]
    description: Pretrained on descents that never backtrack and on whole Countdown searches, then RL on 3-SAT, then on Countdown.
  no-dfs/zero-shot:
    stages: [no-dfs]
    description: Pretrained on descents that never backtrack, with no RL.
  no-dfs/countdown-only:
    stages: [no-dfs, countdown]
    description: Pretrained on descents that never backtrack, then RL on Countdown.
  no-dfs/sat-only:
    stages: [no-dfs, sat]
    description: Pretrained on descents that never backtrack, then RL on 3-SAT.
  no-dfs/forward:
    stages: [no-dfs, countdown, sat]
    description: Pretrained on descents that never backtrack, then RL on Countdown, then on 3-SAT.
  no-dfs/reverse:
    stages: [no-dfs, sat, countdown]
    description: Pretrained on descents that never backtrack, then RL on 3-SAT, then on Countdown.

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
  - { name: "DFS traces, after RL on 3-SAT", treatment: with-dfs/sat-only, control: no-dfs/sat-only }
  - name: DFS traces, after RL, on hard 3-SAT
    treatment: with-dfs/sat-only
    control: no-dfs/sat-only
    evaluation: sat-hard
  - { name: "DFS traces, zero-shot", treatment: with-dfs/zero-shot, control: no-dfs/zero-shot }
  - name: DFS traces, on Countdown itself
    treatment: with-dfs/zero-shot
    control: no-dfs/zero-shot
    evaluation: countdown
  - { name: "Countdown RL first, no-DFS", treatment: no-dfs/forward, control: no-dfs/sat-only }
  - { name: "Countdown RL first, with-DFS", treatment: with-dfs/forward, control: with-dfs/sat-only }
  - { name: "Forward against reverse, no-DFS", treatment: no-dfs/forward, control: no-dfs/reverse }
  - { name: "Forward against reverse, with-DFS", treatment: with-dfs/forward, control: with-dfs/reverse }

# From section 4.1. The paper does not say how large its formulas are; its example is of the easy level.
paper:
  with-dfs/zero-shot: { countdown: 0.967, sat-easy: 0.333 }
  with-dfs/sat-only: { sat-easy: 0.913 }
  with-dfs/forward: { sat-easy: 0.887 }
  no-dfs/zero-shot: { countdown: 0.117, sat-easy: 0.303 }
  no-dfs/sat-only: { sat-easy: 0.783 }
  no-dfs/forward: { sat-easy: 0.86 }

figures:
  - title: "The paper's Figure 2: pretraining with and without DFS traces"
    bars:
      - { group: Countdown, series: with-DFS, condition: with-dfs/zero-shot, evaluation: countdown }
      - { group: Countdown, series: no-DFS, condition: no-dfs/zero-shot, evaluation: countdown }
      - { group: 3-SAT zero-shot, series: with-DFS, condition: with-dfs/zero-shot, evaluation: sat-easy }
      - { group: 3-SAT zero-shot, series: no-DFS, condition: no-dfs/zero-shot, evaluation: sat-easy }
      - { group: 3-SAT after RL, series: with-DFS, condition: with-dfs/sat-only, evaluation: sat-easy }
      - { group: 3-SAT after RL, series: no-DFS, condition: no-dfs/sat-only, evaluation: sat-easy }
  - title: "The paper's Figure 3: 3-SAT after each RL curriculum"
    bars:
      - { group: Countdown only, series: with-DFS, condition: with-dfs/countdown-only, evaluation: sat-easy }
      - { group: Countdown only, series: no-DFS, condition: no-dfs/countdown-only, evaluation: sat-easy }
      - { group: 3-SAT only, series: with-DFS, condition: with-dfs/sat-only, evaluation: sat-easy }
      - { group: 3-SAT only, series: no-DFS, condition: no-dfs/sat-only, evaluation: sat-easy }
      - { group: Countdown → 3-SAT, series: with-DFS, condition: with-dfs/forward, evaluation: sat-easy }
      - { group: Countdown → 3-SAT, series: no-DFS, condition: no-dfs/forward, evaluation: sat-easy }
      - { group: 3-SAT → Countdown, series: with-DFS, condition: with-dfs/reverse, evaluation: sat-easy }
      - { group: 3-SAT → Countdown, series: no-DFS, condition: no-dfs/reverse, evaluation: sat-easy }
