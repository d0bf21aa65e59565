# A row of the transfer matrix: two kindred tasks, an unrelated one, and one whose long rows crowd the target out.
name: matrix-comp
model: small-gpt
target: { name: comp, task: omega/comp, difficulty: 0, rows: { train: 1000, test: 300 } }
auxiliaries:
  - { name: hard-comp, task: omega/comp, difficulty: 1 }
  - { name: gcd, task: omega/gcd, level: easy }
  - {
      name: spelling,
      task: reasoning-gym/spell_backward,
      level: easy,
      settings: { min_word_len: 4, max_word_len: 6 },
      rows: { train: 1000 },
    }
  - { name: plans, task: asynchow/graph, difficulty: 0 }
shares: [0.5]
seeds: 3
checkpoint: last
filler: false
defaults:
  small-gpt: { model: { context: 1024 } }
  sft: { steps: 2000, validate: [] }
