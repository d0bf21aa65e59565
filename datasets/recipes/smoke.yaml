# The data of studies/smoke.yaml: problems so small that a model picks something up in seconds.
version: 1
seed: 0
formats: [arrow]

configs:
  with-dfs:
    corpus:
      - source: countdown/trace
        rows: { train: 1500, validation: 20 }
        settings: &countdown { numbers: [1, 7], target: [1, 10], maxValue: 14, maxTokens: 128 }
      - source: sat/snippet
        rows: { train: 300, validation: 10 }
        settings: { variables: [4, 4], clauses: [3, 3], maxTokens: 128, headerShare: 0.5 }

  countdown-trace-easy:
    task: countdown/trace
    level: easy
    rows: { train: 200, validation: 16 }
    settings: *countdown
  sat-trace-easy:
    task: sat/trace
    level: easy
    rows: { train: 200, validation: 16 }
    settings: { variables: [4, 4], clauses: [4, 6], maxTokens: 128 }
