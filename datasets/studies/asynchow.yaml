# Section 4.3 and Table 2, on the official split. Every condition takes 84 steps, which is about two passes over
# one view, but for the full mix: it takes both views in full, as in the paper. The paper ran it on four H100s,
# and gives no steps, batch, rate or length: those here are ours.
version: 1
name: asynchow
question: Does RL on plans as graphs help Qwen2.5-1.5B on the same plans in natural language?
checkpoint: last
data: ../recipes/asynchow-official.yaml

defaults:
  grpo: { steps: 42, prompts: 32, samples: 16, maxNewTokens: 1024 }
  evaluate: { split: test, temperature: 1, samples: 16, maxNewTokens: 1024 }

bases:
  qwen: { kind: model, model: Qwen/Qwen2.5-1.5B }

stages:
  graph-only: { kind: grpo, train: asynchow-graph, steps: 84 }
  nl-only: { kind: grpo, train: asynchow-nl, steps: 84 }
  full-mix: { kind: grpo, train: [asynchow-graph, asynchow-nl], steps: 168 }
  graph: { kind: grpo, train: asynchow-graph }
  nl: { kind: grpo, train: asynchow-nl }
  nl-easy: { kind: grpo, train: asynchow-nl-easy }
  nl-hard: { kind: grpo, train: asynchow-nl-hard }

conditions:
  Graph-only:
    stages: [qwen, graph-only]
    description: RL on plans written as graphs.
  NL-only:
    stages: [qwen, nl-only]
    description: RL on plans written in natural language.
  Graph + NL (full):
    stages: [qwen, full-mix]
    description: RL on both forms at once, for twice the steps.
  Graph → NL (easy):
    stages: [qwen, graph, nl-easy]
    description: RL on graphs, then on the easy plans in natural language.
  NL (easy) → Graph:
    stages: [qwen, nl-easy, graph]
    description: RL on the easy plans in natural language, then on graphs.
  Graph → NL (hard):
    stages: [qwen, graph, nl-hard]
    description: RL on graphs, then on the hard plans in natural language.
  Graph → NL (full):
    stages: [qwen, graph, nl]
    description: RL on graphs, then on all plans in natural language.

evaluations:
  nl:
    config: asynchow-nl
    description: Plans written in natural language.
  graph:
    config: asynchow-graph
    description: The same plans written as graphs.

comparisons:
  - { treatment: Graph → NL (easy), control: NL-only }
  - { treatment: Graph + NL (full), control: NL-only }
  - { treatment: Graph → NL (easy), control: NL (easy) → Graph }
  - { treatment: Graph → NL (easy), control: Graph → NL (hard) }

paper:
  Graph-only: { nl: 0.052, graph: 0.816 }
  NL-only: { nl: 0.625, graph: 0.225 }
  Graph + NL (full): { nl: 0.719, graph: 0.827 }
  Graph → NL (easy): { nl: 0.675, graph: 0.681 }
  NL (easy) → Graph: { nl: 0.455, graph: 0.807 }
  Graph → NL (hard): { nl: 0.353, graph: 0.723 }
  Graph → NL (full): { nl: 0.538, graph: 0.688 }

figures:
  - title: "The paper's Figure 6: natural-language plans after each course of RL"
    bars:
      - { group: Graph-only, condition: Graph-only, evaluation: nl }
      - { group: NL-only, condition: NL-only, evaluation: nl }
      - { group: Graph + NL (full), condition: Graph + NL (full), evaluation: nl }
      - { group: Graph → NL (easy), condition: Graph → NL (easy), evaluation: nl }
      - { group: NL (easy) → Graph, condition: NL (easy) → Graph, evaluation: nl }
