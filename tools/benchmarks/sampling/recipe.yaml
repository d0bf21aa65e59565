# Enough 3-SAT for the model of study.yaml to write whole searches.
version: 1
seed: 0
formats: [arrow]

configs:
  traces:
    corpus:
      - source: sat/trace
        rows: { train: 12000 }
        settings: &easy { variables: [4, 4], clauses: [5, 6], maxTokens: 512 }
      - source: sat/trace
        level: hard
        rows: { train: 8000 }
        settings: &hard { variables: [4, 4], clauses: [9, 10], maxTokens: 512 }
  easy: { task: sat/trace, level: easy, rows: { validation: 80 }, settings: *easy }
  hard: { task: sat/trace, level: hard, rows: { validation: 80 }, settings: *hard }
