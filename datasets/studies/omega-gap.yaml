# omega-small with the paper's premise. Comp's rows stop where Euclid's algorithm begins, in all but one of 84, so GCD
# covers a part of the solution that Comp's own data hardly shows. The base was set on validation problems with seeds
# 100 and 101, to solve about 65% of easy GCD and 37% of hard. Frozen, with its seeds, before any test problem was scored.
version: 1
name: omega-gap
question: Does mixing GCD into RL help a small GPT on Comp, whose last step, a GCD, it has rarely seen?
checkpoint: last
seeds: 8

tasks:
  comp-easy: { task: omega/comp, difficulty: 0, rows: { train: 4000, validation: 200, test: 300 } }
  comp-hard: { task: omega/comp, difficulty: 1, rows: { train: 8000, validation: 200, test: 300 } }
  gcd-easy: { task: omega/gcd, difficulty: 0, rows: { train: 1200, validation: 60, test: 60 } }
  gcd-hard:
    task: omega/gcd
    level: easy
    settings: { operandDigits: [1, 3], answerDigits: [1, 1], maxAnswerShare: 1 }
    rows: { train: 16000, validation: 200, test: 100 }
  roots-easy:
    { task: omega/comp, difficulty: 0, horizon: &roots { through: Apply Euclid }, rows: { train: 4000 } }
  roots-hard: { task: omega/comp, difficulty: 1, horizon: *roots, rows: { train: 8000 } }

defaults:
  reinforce: { steps: 300, validate: [comp-easy], validationProblems: 100, validateEvery: 50 }
  evaluate: { split: test, temperature: 1, samples: 4 }

bases:
  base:
    kind: small-gpt
    train: { roots-easy: 1.5, roots-hard: 1, comp-easy: 0.03, gcd-easy: 3, gcd-hard: 6 }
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
    description: Greatest common divisors of numbers with up to three digits.

comparisons:
  - { treatment: Comp easy + GCD easy, control: Comp easy }
  - { treatment: Comp easy + GCD hard, control: Comp easy }
  - { treatment: Comp easy + GCD easy, control: Comp easy + GCD hard }
  - { treatment: Comp easy, control: Comp hard, evaluation: comp-hard }
  - { treatment: Comp easy, control: Base model }
