# Section 4.2 with the small GPT. The base learns worked solutions of all four tasks, and stands for a model that can
# partly solve them. Its sizes were set on validation problems with seed 100. Every RL condition has the same rollouts.
version: 1
name: omega-small
question: Does mixing GCD into RL help a small GPT on Comp, which ends in a GCD?
checkpoint: last
seeds: 5

tasks:
  comp-easy: { task: omega/comp, difficulty: 0, rows: { train: 4000, validation: 200, test: 300 } }
  comp-hard: { task: omega/comp, difficulty: 1, rows: { train: 8000, validation: 200, test: 300 } }
  gcd-easy: { task: omega/gcd, difficulty: 0, rows: { train: 1200, validation: 60, test: 60 } }
  gcd-hard: { task: omega/gcd, level: easy, rows: { train: 8000, validation: 200, test: 100 } }

defaults:
  reinforce: { steps: 300, validate: [comp-easy], validationProblems: 100 }
  evaluate: { split: test, temperature: 1, samples: 4 }

bases:
  base:
    kind: small-gpt
    train: { comp-easy: 2, comp-hard: 1, gcd-easy: 3, gcd-hard: 2 }
    steps: 1500
    batchTokens: 2048
    validate: []

stages:
  comp-easy: { kind: reinforce, train: comp-easy }
  comp-easy+gcd-easy: { kind: reinforce, train: [comp-easy, gcd-easy] }
  comp-easy+gcd-hard: { kind: reinforce, train: [comp-easy, gcd-hard] }
  comp-hard: { kind: reinforce, train: comp-hard }

conditions:
  Base model:
    stages: [base]
    description: The model before RL.
  Comp easy:
    stages: [base, comp-easy]
    description: RL on easy Comp alone.
  Comp easy + GCD easy:
    stages: [base, comp-easy+gcd-easy]
    description: RL on easy Comp and, in equal shares, a GCD that the base can solve.
  Comp easy + GCD hard:
    stages: [base, comp-easy+gcd-hard]
    description: RL on easy Comp and, in equal shares, a GCD that the base mostly cannot solve.
  Comp hard:
    stages: [base, comp-hard]
    description: RL on hard Comp alone.

evaluations:
  comp-easy:
    config: comp-easy
    description: Cubics with roots up to 4, and multipliers of one or two digits.
  comp-hard:
    config: comp-hard
    description: Cubics with roots up to 6, and multipliers of two digits.
  gcd-easy:
    config: gcd-easy
    description: Greatest common divisors of numbers with one or two digits.
  gcd-hard:
    config: gcd-hard
    description: Greatest common divisors of numbers with two or three digits.

comparisons:
  - { treatment: Comp easy + GCD easy, control: Comp easy }
  - { treatment: Comp easy + GCD hard, control: Comp easy }
  - { treatment: Comp easy + GCD easy, control: Comp easy + GCD hard }
  - { treatment: Comp easy, control: Comp hard, evaluation: comp-hard }
  - { treatment: Comp easy, control: Base model }
