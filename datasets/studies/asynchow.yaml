# Section 4.3 and Table 2, on the official split. Every condition takes 84 steps, which is about two passes over
# one view, but for the full mix: it takes both views in full, as in the paper. The paper ran it on four H100s,
# and gives no steps, batch, rate or length: those here are ours.
version: 1
name: asynchow
question: Does RL on plans as graphs help Qwen2.5-1.5B on the same plans in natural language?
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
  Graph-only: [qwen, graph-only]
  NL-only: [qwen, nl-only]
  Graph + NL (full): [qwen, full-mix]
  Graph → NL (easy): [qwen, graph, nl-easy]
  NL (easy) → Graph: [qwen, nl-easy, graph]
  Graph → NL (hard): [qwen, graph, nl-hard]
  Graph → NL (full): [qwen, graph, nl]

evaluations:
  nl: { config: asynchow-nl }
  graph: { config: asynchow-graph }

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
