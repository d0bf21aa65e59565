# A row of the transfer matrix: two kindred tasks, an unrelated one, and one whose long rows crowd the target out.
name: matrix-sums
model: small-gpt
target:
  {
    name: sums,
    task: reasoning-gym/chain_sum,
    level: easy,
    settings: { min_terms: 2, max_terms: 2, min_digits: 2, max_digits: 2 },
    rows: { train: 1000, test: 300 },
  }
auxiliaries:
  - {
      name: long-sums,
      task: reasoning-gym/chain_sum,
      level: easy,
      settings: { min_terms: 2, max_terms: 2, min_digits: 3, max_digits: 3 },
    }
  - { name: countdown, task: countdown/answer, difficulty: 1 }
  - {
      name: spelling,
      task: reasoning-gym/spell_backward,
      level: easy,
      settings: { min_word_len: 4, max_word_len: 6 },
      rows: { train: 1000 },
    }
  - { name: sat, task: sat/trace, difficulty: 2 }
shares: [0.5]
seeds: 3
checkpoint: last
filler: false
defaults:
  small-gpt: { model: { context: 1024 } }
  sft: { steps: 2000, validate: [] }
