# Section 4.3 and Table 2 with the small GPT, on generated plans of three steps (easy) to five (hard). The base learns
# worked solutions in both forms. Its sizes were set on validation problems with seed 100. Every condition takes 160
# steps of RL, but for the full mix, which takes both forms in full, as in the paper.
version: 1
name: asynchow-small
question: Does RL on plans as graphs help a small GPT on the same plans in words?
checkpoint: last
seeds: 5

tasks:
  nl:
    task: asynchow/nl
    difficulty: [0, 2]
    settings: &no-shortcut { keepShortcuts: 0 }
    rows: &held-out { train: 12000, validation: 300, test: 300 }
  graph: { task: asynchow/graph, difficulty: [0, 2], settings: *no-shortcut, rows: *held-out }
  nl-easy: { task: asynchow/nl, difficulty: 0, settings: *no-shortcut, rows: &train { train: 4000 } }
  nl-hard: { task: asynchow/nl, difficulty: 2, settings: *no-shortcut, rows: *train }

defaults:
  reinforce: { steps: 80, validate: [] }
  evaluate: { split: test, temperature: 1, samples: 4 }

bases:
  base:
    kind: small-gpt
    train: [nl, graph]
    model: { context: 768 }
    steps: 3000
    batchTokens: 2048
    validate: []

stages:
  graph-only: { kind: reinforce, train: graph, steps: 160 }
  nl-only: { kind: reinforce, train: nl, steps: 160 }
  full-mix: { kind: reinforce, train: [graph, nl], steps: 320 }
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

comparisons:
  - { treatment: Graph → NL (easy), control: NL-only }
  - { treatment: Graph + NL (full), control: NL-only }
  - { treatment: Graph → NL (easy), control: NL (easy) → Graph }
  - { treatment: Graph → NL (easy), control: Graph → NL (hard) }
  - { treatment: NL-only, control: Base model }
