# A row of the transfer matrix: two kindred tasks, an unrelated one, and one whose long rows crowd the target out.
name: matrix-matching
model: small-gpt
target: { name: matching, task: matching/trace, difficulty: 1, rows: { train: 200, test: 300 } }
auxiliaries:
  - { name: big-matching, task: matching/trace, difficulty: 2 }
  - { name: exact-cover, task: exact-cover/trace, difficulty: 1 }
  - {
      name: sums,
      task: reasoning-gym/chain_sum,
      level: easy,
      settings: { min_terms: 2, max_terms: 2, min_digits: 2, max_digits: 2 },
    }
  - { name: plans, task: asynchow/graph, difficulty: 0 }
shares: [0.5]
seeds: 3
checkpoint: last
filler: false
defaults:
  small-gpt: { model: { context: 1024 } }
  sft: { steps: 2000, validate: [] }
