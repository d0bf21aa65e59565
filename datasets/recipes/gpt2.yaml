# The data of studies/gpt2.yaml: Table 1's corpora, and the trace tasks in their default ranges.
version: 1
seed: 0
formats: [arrow]

configs:
  with-dfs:
    corpus:
      - source: countdown/trace
        rows: { train: 72000, validation: 720 }
      - &countdown-snippets
        source: countdown/snippet
        rows: { train: 44000, validation: 440 }
        settings: { headerShare: 0.5 }
      # A model that has read no long formula cannot be tested on one, so a third are hard.
      - &easy-sat-snippets
        source: sat/snippet
        rows: { train: 44000, validation: 440 }
        settings: { headerShare: 0.5 }
      - &hard-sat-snippets
        source: sat/snippet
        level: hard
        rows: { train: 22000, validation: 220 }
        settings: { headerShare: 0.5 }
  no-dfs:
    corpus: [*countdown-snippets, *easy-sat-snippets, *hard-sat-snippets]

  countdown-trace-easy:
    task: countdown/trace
    level: easy
    rows: &rows { train: 12000, validation: 500, test: 1000 }
  sat-trace-easy: { task: sat/trace, level: easy, rows: *rows }
  sat-trace-hard: { task: sat/trace, level: hard, rows: *rows }
