# A row of the transfer matrix: two kindred tasks, an unrelated one, and one whose long rows crowd the target out.
name: matrix-spelling
model: small-gpt
target:
  {
    name: spelling,
    task: reasoning-gym/spell_backward,
    level: easy,
    settings: { min_word_len: 4, max_word_len: 6 },
    rows: { train: 120, test: 300 },
  }
auxiliaries:
  - {
      name: long-spelling,
      task: reasoning-gym/spell_backward,
      level: easy,
      settings: { min_word_len: 7, max_word_len: 9 },
      rows: { train: 1000 },
    }
  - {
      name: sorting,
      task: reasoning-gym/word_sorting,
      level: easy,
      settings: { min_words: 3, max_words: 3, min_word_length: 3, max_word_length: 4 },
    }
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
