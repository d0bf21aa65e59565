# Four ways to choose the difficulty of RL's problems, at equal rollouts. The base has mostly seen short numbers.
name: adaptive
question: Does difficulty that adapts beat a fixed one, on sums of 3 to 9 digits?
checkpoint: last
plugins: [digit-ladder.ts]
seeds: 5

tasks:
  easy: { task: mine/digit-sum, difficulty: 0, rows: { train: 600 } }
  short: { task: mine/digit-sum, difficulty: [0, 2], rows: { train: 1800 } }
  hard: { task: mine/digit-sum, difficulty: 6, rows: { train: 3200 } }
  all: { task: mine/digit-sum, difficulty: all, rows: { train: 4200, validation: 210, test: 350 } }

defaults:
  reinforce: { steps: 1000, validate: [all], validateEvery: 100 }
  evaluate: { config: all, split: test, temperature: 1, samples: 4 }

bases:
  base: { kind: small-gpt, train: { short: 4, all: 1 }, steps: 400, validate: [all] }

stages:
  adaptive: { kind: reinforce, train: all, adaptive: true }
  easy: { kind: reinforce, train: easy }
  hard: { kind: reinforce, train: hard }
  uniform: { kind: reinforce, train: all }

conditions:
  base: [base]
  adaptive: [base, adaptive]
  easy alone: [base, easy]
  hard alone: [base, hard]
  uniform mix: [base, uniform]

evaluations:
  every rung: {}
  sums: { difficulty: [0, 6] }

comparisons:
  - { treatment: adaptive, control: uniform mix }
  - { treatment: adaptive, control: easy alone }
  - { treatment: adaptive, control: hard alone }
