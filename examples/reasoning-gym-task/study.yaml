name: sums
question: Do products help a small model with sums?
model: small-gpt
target:
  task: reasoning-gym/chain_sum
  level: easy
  settings: { max_terms: 2, min_digits: 2, max_digits: 2 }
auxiliaries:
  - { task: reasoning-gym/products, level: easy, settings: { max_digits: 2 } }
shares: [0.25]
seeds: 3
