# A row of the transfer matrix: two kindred tasks, an unrelated one, and one whose long rows crowd the target out.
name: matrix-sorting
model: small-gpt
target:
  {
    name: sorting,
    task: reasoning-gym/word_sorting,
    level: easy,
    settings: { min_words: 3, max_words: 3, min_word_length: 3, max_word_length: 4 },
    rows: { train: 500, test: 300 },
  }
auxiliaries:
  - {
      name: long-sorting,
      task: reasoning-gym/word_sorting,
      level: easy,
      settings: { min_words: 4, max_words: 4, min_word_length: 3, max_word_length: 5 },
    }
  - {
      name: spelling,
      task: reasoning-gym/spell_backward,
      level: easy,
      settings: { min_word_len: 4, max_word_len: 6 },
      rows: { train: 1000 },
    }
  - { name: gcd, task: omega/gcd, level: easy }
  - { name: sat, task: sat/trace, difficulty: 2 }
shares: [0.5]
seeds: 3
checkpoint: last
filler: false
defaults:
  small-gpt: { model: { context: 1024 } }
  sft: { steps: 2000, validate: [] }
