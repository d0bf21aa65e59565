# Section 4.2: does RL on GCD help on Comp, which ends in a GCD? Every trained condition takes the same steps
# and rollouts. The paper ran it on four H100s, and gives no steps, batch, rate or length: those here are ours.
version: 1
name: omega
question: Does mixing GCD into RL help Qwen2.5-7B-Instruct on Comp?
checkpoint: last
data: ../recipes/omega.yaml

defaults:
  grpo: { steps: 150, prompts: 32, samples: 16, maxNewTokens: 1024 }
  evaluate: { split: test, temperature: 1, samples: 16, maxNewTokens: 1024 }

bases:
  qwen: { kind: model, model: Qwen/Qwen2.5-7B-Instruct }

stages:
  comp-easy: { kind: grpo, train: comp-easy }
  comp-easy+gcd-easy: { kind: grpo, train: [comp-easy, gcd-easy] }
  comp-easy+gcd-hard: { kind: grpo, train: [comp-easy, gcd-hard] }
  comp-hard: { kind: grpo, train: comp-hard }
  comp-hard+gcd-easy: { kind: grpo, train: [comp-hard, gcd-easy] }
  comp-hard+gcd-hard: { kind: grpo, train: [comp-hard, gcd-hard] }

conditions:
  Base model:
    stages: [qwen]
    description: The model before RL.
  Comp easy:
    stages: [qwen, comp-easy]
    description: RL on easy Comp alone.
  Comp easy + GCD easy:
    stages: [qwen, comp-easy+gcd-easy]
    description: RL on easy Comp and easy GCD in equal shares.
  Comp easy + GCD hard:
    stages: [qwen, comp-easy+gcd-hard]
    description: RL on easy Comp and hard GCD in equal shares.
  Comp hard:
    stages: [qwen, comp-hard]
    description: RL on hard Comp alone.
  Comp hard + GCD easy:
    stages: [qwen, comp-hard+gcd-easy]
    description: RL on hard Comp and easy GCD in equal shares.
  Comp hard + GCD hard:
    stages: [qwen, comp-hard+gcd-hard]
    description: RL on hard Comp and hard GCD in equal shares.

evaluations:
  comp-hard:
    config: comp-hard
    description: Hard Comp problems, which compose two skills and end in a GCD.
  comp-easy:
    config: comp-easy
    description: Easy Comp problems, which compose two skills and end in a GCD.
  gcd-easy:
    config: gcd-easy
    description: Easy greatest common divisors.
  gcd-hard:
    config: gcd-hard
    description: Hard greatest common divisors.

comparisons:
  - { treatment: Comp easy + GCD easy, control: Comp easy }
  - { treatment: Comp easy + GCD hard, control: Comp easy }
  - { treatment: Comp hard + GCD easy, control: Comp hard }
  - { treatment: Comp hard + GCD hard, control: Comp hard }
  - { treatment: Comp easy, control: Comp hard }

# Its text gives no value for any bar of Figure 5.
paper:
  Base model: { gcd-easy: 0.65, gcd-hard: 0.368 }

figures:
  - title: "The paper's Figure 5: Comp after each RL mixture"
    bars:
      - { group: Base model, series: Comp easy, condition: Base model, evaluation: comp-easy }
      - { group: Base model, series: Comp hard, condition: Base model, evaluation: comp-hard }
      - { group: Comp easy, series: Comp easy, condition: Comp easy, evaluation: comp-easy }
      - { group: Comp easy, series: Comp hard, condition: Comp easy, evaluation: comp-hard }
      - {
          group: Comp easy + GCD easy,
          series: Comp easy,
          condition: Comp easy + GCD easy,
          evaluation: comp-easy,
        }
      - {
          group: Comp easy + GCD easy,
          series: Comp hard,
          condition: Comp easy + GCD easy,
          evaluation: comp-hard,
        }
      - {
          group: Comp easy + GCD hard,
          series: Comp easy,
          condition: Comp easy + GCD hard,
          evaluation: comp-easy,
        }
      - {
          group: Comp easy + GCD hard,
          series: Comp hard,
          condition: Comp easy + GCD hard,
          evaluation: comp-hard,
        }
      - { group: Comp hard, series: Comp easy, condition: Comp hard, evaluation: comp-easy }
      - { group: Comp hard, series: Comp hard, condition: Comp hard, evaluation: comp-hard }
      - {
          group: Comp hard + GCD easy,
          series: Comp easy,
          condition: Comp hard + GCD easy,
          evaluation: comp-easy,
        }
      - {
          group: Comp hard + GCD easy,
          series: Comp hard,
          condition: Comp hard + GCD easy,
          evaluation: comp-hard,
        }
      - {
          group: Comp hard + GCD hard,
          series: Comp easy,
          condition: Comp hard + GCD hard,
          evaluation: comp-easy,
        }
      - {
          group: Comp hard + GCD hard,
          series: Comp hard,
          condition: Comp hard + GCD hard,
          evaluation: comp-hard,
        }
