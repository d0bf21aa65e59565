# Figures 2 and 3 of the paper, at its scale. It needs a GPU. docs/reference.md explains each key.
version: 1
name: gpt2
question: Does training on Countdown's search traces help a model on 3-SAT?
checkpoint: last
data: ../recipes/gpt2.yaml
seeds: 3
device: cuda

defaults:
  pretrain:
    model: { layers: 3, width: 192, heads: 2, vocabulary: 1024, context: 1024 }
    steps: 4000
    batchTokens: 262144
  reinforce: { steps: 750, prompts: 16, samples: 16, terminationBonus: 0.1 }
  evaluate: { split: test }

bases:
  with-dfs: { kind: pretrain, corpus: with-dfs }
  no-dfs: { kind: pretrain, corpus: no-dfs }
  # Not in the paper: traces of seven other searches in place of Countdown's.
  diverse: { kind: pretrain, corpus: diverse }

stages:
  countdown: { kind: reinforce, train: countdown-trace-easy }
  sat: { kind: reinforce, train: [sat-trace-easy, sat-trace-hard] }

conditions:
  with-dfs/zero-shot: [with-dfs]
  with-dfs/countdown-only: [with-dfs, countdown]
  with-dfs/sat-only: [with-dfs, sat]
  with-dfs/forward: [with-dfs, countdown, sat]
  with-dfs/reverse: [with-dfs, sat, countdown]
  no-dfs/zero-shot: [no-dfs]
  no-dfs/countdown-only: [no-dfs, countdown]
  no-dfs/sat-only: [no-dfs, sat]
  no-dfs/forward: [no-dfs, countdown, sat]
  no-dfs/reverse: [no-dfs, sat, countdown]
  diverse/zero-shot: [diverse]
  diverse/sat-only: [diverse, sat]

evaluations:
  sat-easy: { config: sat-trace-easy }
  sat-hard: { config: sat-trace-hard }
  countdown: { config: countdown-trace-easy }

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
  - name: Diverse traces against Countdown's, after RL, on hard 3-SAT
    treatment: diverse/sat-only
    control: with-dfs/sat-only
    evaluation: sat-hard
  - name: Diverse traces against none, after RL, on hard 3-SAT
    treatment: diverse/sat-only
    control: no-dfs/sat-only
    evaluation: sat-hard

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
