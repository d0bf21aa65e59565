# asynchow-small with the paper's premise, on plans of three steps (easy) and four (hard). Only 3% of the base's rows are
# in words, so it is weaker there than on graphs, and most hard plans are out of its reach. That share was set on
# validation problems with seed 100. Frozen, with its seeds, before any test problem was scored.
version: 1
name: asynchow-gap
question: Does RL on plans as graphs help a small GPT on the same plans in words, which it has rarely seen?
checkpoint: last
seeds: 8

tasks:
  nl:
    task: asynchow/nl
    difficulty: [0, 1]
    settings: &no-shortcut { keepShortcuts: 0 }
    rows: &held-out { train: 24000, validation: 300, test: 300 }
  graph: { task: asynchow/graph, difficulty: [0, 1], settings: *no-shortcut, rows: *held-out }
  nl-easy: { task: asynchow/nl, difficulty: 0, settings: *no-shortcut, rows: { train: 4000 } }
  nl-hard: { task: asynchow/nl, difficulty: 1, settings: *no-shortcut, rows: { train: 4000, test: 150 } }

defaults:
  reinforce: { steps: 160, validate: [] }
  evaluate: { split: test, temperature: 1, samples: 4 }

bases:
  base:
    kind: small-gpt
    train: { graph: 97, nl-easy: 1, nl-hard: 2 }
    model: { context: 768 }
    steps: 5000
    batchTokens: 2048
    validate: []

stages:
  graph-only: { kind: reinforce, train: graph, steps: 320 }
  nl-only: { kind: reinforce, train: nl, steps: 320 }
  full-mix: { kind: reinforce, train: [graph, nl], steps: 640 }
  graph: { kind: reinforce, train: graph }
  nl: { kind: reinforce, train: nl }
  nl-easy: { kind: reinforce, train: nl-easy }
  nl-hard: { kind: reinforce, train: nl-hard }

conditions:
  Base model:
    stages: [base]
    description: The model before RL.
  Graph-only:
    stages: [base, graph-only]
    description: RL on plans written as graphs.
  NL-only:
    stages: [base, nl-only]
    description: RL on plans written in natural language.
  Graph + NL (full):
    stages: [base, full-mix]
    description: RL on both forms at once, for twice the steps.
  Graph → NL (easy):
    stages: [base, graph, nl-easy]
    description: RL on graphs, then on the easy plans in natural language.
  NL (easy) → Graph:
    stages: [base, nl-easy, graph]
    description: RL on the easy plans in natural language, then on graphs.
  Graph → NL (hard):
    stages: [base, graph, nl-hard]
    description: RL on graphs, then on the hard plans in natural language.
  Graph → NL (full):
    stages: [base, graph, nl]
    description: RL on graphs, then on all plans in natural language.

evaluations:
  nl:
    config: nl
    description: Plans written in natural language.
  graph:
    config: graph
    description: The same plans written as graphs.
  nl-hard:
    config: nl-hard
    description: Plans of four steps, written in natural language.

comparisons:
  - { treatment: Graph → NL (easy), control: NL-only }
  - { treatment: Graph + NL (full), control: NL-only }
  - { treatment: Graph → NL (easy), control: NL (easy) → Graph }
  - { treatment: Graph → NL (easy), control: Graph → NL (hard) }
  - { treatment: NL-only, control: Base model }
