# The conditions of asynchow.yaml in a few steps of a small model, to try the code on a CPU. Its figures mean nothing.
version: 1
name: asynchow-cpu
data: ../recipes/asynchow-cpu.yaml
jobs: 2

defaults:
  grpo: { steps: 1, prompts: 2, samples: 2, maxNewTokens: 16, lenient: true }
  evaluate: { problems: 2, temperature: 1, samples: 2, maxNewTokens: 16, lenient: true }

bases:
  smol: { kind: model, model: HuggingFaceTB/SmolLM2-135M-Instruct }

stages:
  graph-only: { kind: grpo, train: asynchow-graph, steps: 2 }
  nl-only: { kind: grpo, train: asynchow-nl, steps: 2 }
  full-mix: { kind: grpo, train: [asynchow-graph, asynchow-nl], steps: 4 }
  graph: { kind: grpo, train: asynchow-graph }
  nl: { kind: grpo, train: asynchow-nl }
  nl-easy: { kind: grpo, train: asynchow-nl-easy }
  nl-hard: { kind: grpo, train: asynchow-nl-hard }

conditions:
  Graph-only: [smol, graph-only]
  NL-only: [smol, nl-only]
  Graph + NL (full): [smol, full-mix]
  Graph → NL (easy): [smol, graph, nl-easy]
  NL (easy) → Graph: [smol, nl-easy, graph]
  Graph → NL (hard): [smol, graph, nl-hard]
  Graph → NL (full): [smol, graph, nl]

evaluations:
  nl: { config: asynchow-nl }
  graph: { config: asynchow-graph }

comparisons:
  - { treatment: Graph → NL (easy), control: NL-only }
  - { treatment: Graph + NL (full), control: NL-only }
  - { treatment: Graph → NL (easy), control: NL (easy) → Graph }
  - { treatment: Graph → NL (easy), control: Graph → NL (hard) }
