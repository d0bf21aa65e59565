# The conditions of omega.yaml in a few steps of a small model, to try the code on a CPU. Its figures mean nothing.
version: 1
name: omega-cpu
data: ../recipes/omega.yaml
jobs: 2

defaults:
  grpo: { steps: 2, prompts: 2, samples: 2, maxNewTokens: 16, lenient: true }
  evaluate: { problems: 2, temperature: 1, samples: 2, maxNewTokens: 16, lenient: true }

bases:
  smol: { kind: model, model: HuggingFaceTB/SmolLM2-135M-Instruct }

stages:
  comp-easy: { kind: grpo, train: comp-easy }
  comp-easy+gcd-easy: { kind: grpo, train: [comp-easy, gcd-easy] }
  comp-easy+gcd-hard: { kind: grpo, train: [comp-easy, gcd-hard] }
  comp-hard: { kind: grpo, train: comp-hard }
  comp-hard+gcd-easy: { kind: grpo, train: [comp-hard, gcd-easy] }
  comp-hard+gcd-hard: { kind: grpo, train: [comp-hard, gcd-hard] }

conditions:
  Base model: [smol]
  Comp easy: [smol, comp-easy]
  Comp easy + GCD easy: [smol, comp-easy+gcd-easy]
  Comp easy + GCD hard: [smol, comp-easy+gcd-hard]
  Comp hard: [smol, comp-hard]
  Comp hard + GCD easy: [smol, comp-hard+gcd-easy]
  Comp hard + GCD hard: [smol, comp-hard+gcd-hard]

evaluations:
  comp-hard: { config: comp-hard }
  comp-easy: { config: comp-easy }
  gcd-easy: { config: gcd-easy }
  gcd-hard: { config: gcd-hard }

comparisons:
  - { treatment: Comp easy + GCD easy, control: Comp easy }
  - { treatment: Comp easy + GCD hard, control: Comp easy }
  - { treatment: Comp hard + GCD easy, control: Comp hard }
  - { treatment: Comp hard + GCD hard, control: Comp hard }
  - { treatment: Comp easy, control: Comp hard }
