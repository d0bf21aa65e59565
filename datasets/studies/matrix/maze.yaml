# A row of the transfer matrix: two kindred tasks, an unrelated one, and one whose long rows crowd the target out.
name: matrix-maze
model: small-gpt
target: { name: maze, task: maze/answer, difficulty: 1, rows: { train: 300, test: 300 } }
auxiliaries:
  - { name: big-maze, task: maze/answer, difficulty: 2 }
  - { name: maze-trace, task: maze/trace, difficulty: 1 }
  - { name: gcd, task: omega/gcd, level: easy }
  - { name: plans, task: asynchow/graph, difficulty: 0 }
shares: [0.5]
seeds: 3
checkpoint: last
filler: false
defaults:
  small-gpt: { model: { context: 1024 } }
  sft: { steps: 2000, validate: [] }
