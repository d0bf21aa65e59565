# Every kind of GPT-2 stage, far too briefly to mean anything. It shows that a machine can run a study.
version: 1
name: smoke
question: Does every kind of stage run on this machine?
checkpoint: last
data: ../recipes/smoke.yaml
jobs: 2

defaults:
  pretrain:
    model: { layers: 2, width: 48, heads: 2, vocabulary: 64, context: 128 }
    steps: 400
    batchTokens: 1024
    validateEvery: 50
    optimizer: { warmupSteps: 10 }
    compile: false
  reinforce: { steps: 10, prompts: 8, samples: 4, validateEvery: 5, logEvery: 2, compile: false }
  evaluate: { compile: false }

bases:
  with-dfs: { kind: pretrain, corpus: with-dfs }

stages:
  mix: { kind: reinforce, train: { countdown-trace-easy: 3, sat-trace-easy: 1 } }
  countdown: { kind: reinforce, train: countdown-trace-easy }

conditions:
  zero-shot: [with-dfs]
  curriculum: [with-dfs, mix, countdown]

evaluations:
  countdown: { config: countdown-trace-easy }
  sat: { config: sat-trace-easy }
  countdown-sampled: { config: countdown-trace-easy, temperature: 1, samples: 4 }
