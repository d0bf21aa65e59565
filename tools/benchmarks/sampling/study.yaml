# A model of gpt2-cpu's size whose rollouts have real, uneven lengths.
version: 1
name: sampling
question: How fast are its rollouts sampled?
data: recipe.yaml
device: cpu

defaults:
  evaluate: { compile: true }

bases:
  base:
    kind: pretrain
    corpus: traces
    model: { layers: 3, width: 96, heads: 3, vocabulary: 256, context: 512 }
    steps: 1500
    batchTokens: 3072

conditions:
  base: [base]

evaluations:
  easy: { config: easy }
  hard: { config: hard }
