# The data of studies/omega.yaml: GCD and Comp as the paper recipe has them, and nothing else.
version: 1
seed: 0
formats: [arrow]

configs:
  gcd-easy: { task: omega/gcd, level: easy, rows: &rows { train: 5000, validation: 250, test: 500 } }
  gcd-hard: { task: omega/gcd, level: hard, rows: *rows }
  comp-easy: { task: omega/comp, level: easy, rows: *rows }
  comp-hard: { task: omega/comp, level: hard, rows: *rows }
