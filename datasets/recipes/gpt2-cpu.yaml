# The data of studies/gpt2-cpu.yaml: Table 1's corpora, in ranges that a small model learns on a CPU.
version: 1
seed: 0
formats: [arrow]

configs:
  with-dfs:
    corpus:
      # These ranges hold 11,596 problems, so the traces repeat them with the moves in other orders.
      - &countdown-traces
        source: countdown/trace
        rows: { train: 72000, validation: 360 }
        settings: &countdown { numbers: [1, 20], target: [1, 40], maxValue: 60, maxTokens: 256 }
      - &countdown-snippets
        source: countdown/snippet
        rows: { train: 44000, validation: 220 }
        settings: { <<: *countdown, headerShare: 0.5 }
      - &easy-sat-snippets
        source: sat/snippet
        rows: { train: 58000, validation: 290 }
        settings: { maxTokens: 512, headerShare: 0.5 }
      - &hard-sat-snippets
        source: sat/snippet
        level: hard
        rows: { train: 8000, validation: 40 }
        settings: { variables: [4, 4], clauses: [9, 10], maxTokens: 512, headerShare: 0.5 }
  no-dfs:
    corpus: [*countdown-snippets, *easy-sat-snippets, *hard-sat-snippets]

  # With four numbers a backtrack can return to a parent, as it does in 3-SAT, and not just to the root.
  # Budgets vary, so that counting them down is a skill and not a fixed text.
  deep-dfs:
    corpus:
      - source: countdown/trace
        rows: { train: 36000, validation: 180 }
        settings: { <<: *countdown, budget: [6, 19] }
      - source: countdown/trace
        level: hard
        rows: { train: 36000, validation: 180 }
        settings: { <<: *countdown, budget: [6, 19] }
      - *countdown-snippets
      - *easy-sat-snippets
      - *hard-sat-snippets

  # The only corpus with full 3-SAT traces. It shows what this model can learn when it is shown the search.
  ceiling:
    corpus:
      - *countdown-traces
      - *countdown-snippets
      - *easy-sat-snippets
      - *hard-sat-snippets
      - source: sat/trace
        rows: { train: 16000, validation: 80 }
        settings: &easy-sat { variables: [4, 4], clauses: [5, 6], maxTokens: 512 }
      - source: sat/trace
        level: hard
        rows: { train: 24000, validation: 120 }
        settings: &hard-sat { variables: [4, 4], clauses: [9, 10], maxTokens: 512 }

  countdown-trace-easy:
    task: countdown/trace
    level: easy
    rows: { train: 8000, validation: 400, test: 500 }
    settings: *countdown
  sat-trace-easy:
    task: sat/trace
    level: easy
    rows: &rows { train: 10000, validation: 500, test: 500 }
    settings: *easy-sat
  sat-trace-hard:
    task: sat/trace
    level: hard
    rows: *rows
    settings: *hard-sat
