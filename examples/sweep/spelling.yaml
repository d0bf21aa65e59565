model: small-gpt
plugins: [reverse.py]
target:
  name: words
  task: reasoning-gym/spell_backward
  settings: { min_word_len: 4, max_word_len: 6 }
  rows: { train: 100 }
auxiliaries: [{ name: letters, task: mine/reverse, level: easy }]
shares: [0.1, 0.5, 0.9]
smallestEffect: 0.05
