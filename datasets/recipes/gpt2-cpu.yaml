# The data of studies/gpt2-cpu.yaml: Table 1's corpora, in ranges that a small model learns on a CPU.
version: 1
seed: 0
formats: [arrow]

configs:
  with-dfs:
    corpus:
      # These ranges hold 11,596 problems, so the traces repeat them with the moves in other orders.
      - source: countdown/trace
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

  countdown-trace-easy:
    task: countdown/trace
    level: easy
    rows: { train: 8000, validation: 400, test: 500 }
    settings: *countdown
  sat-trace-easy:
    task: sat/trace
    level: easy
    rows: &rows { train: 10000, validation: 500, test: 500 }
    settings: { variables: [4, 4], clauses: [5, 6], maxTokens: 512 }
  sat-trace-hard:
    task: sat/trace
    level: hard
    rows: *rows
    settings: { variables: [4, 4], clauses: [9, 10], maxTokens: 512 }
