# What check-gpu.sh runs side by side on one card: the stages of gpt2.yaml, with more steps than they will get through.
version: 1
name: sharing
data: datasets/recipes/gpt2.yaml

defaults:
  pretrain:
    corpus: with-dfs
    model: { layers: 3, width: 192, heads: 2, vocabulary: 1024, context: 1024 }
    batchTokens: 262144

bases:
  brief: { kind: pretrain, steps: 200 }
  endless: { kind: pretrain, steps: 100000, validateEvery: 100000 }

stages:
  rl:
    kind: reinforce
    train: countdown-trace-easy
    steps: 100000
    validateEvery: 100000
    prompts: 16
    samples: 16
    terminationBonus: 0.1

# Most of a seed's stages are RL, so its pace decides.
conditions:
  RL: [brief, rl]
  Pretraining: [endless]

evaluations:
  unused: { config: countdown-trace-easy }
