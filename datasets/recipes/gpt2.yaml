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

  # Not in the paper: `with-dfs`, with as many traces of seven other searches in place of Countdown's.
  # The traces' shares are those of search-transfer.yaml, and the problems are larger. Colouring stays out here too.
  diverse:
    corpus:
      - source: pairing/trace
        level: hard
        rows: { train: 17000, validation: 170 }
        settings: &search
          backtracks: [2, 8]
          climbs: [1, 8]
          budget: [8, 19]
          sharedSymbols: 0.7
          sharedSeparators: 0.5
      - source: exact-cover/trace
        level: hard
        rows: { train: 16000, validation: 160 }
        settings: { <<: *search, sharedSeparators: 0 }
      - { source: parity/trace, level: hard, rows: { train: 11000, validation: 110 }, settings: *search }
      - { source: interleaving/trace, level: hard, rows: { train: 8000, validation: 80 }, settings: *search }
      - { source: subset-sum/trace, level: hard, rows: { train: 6000, validation: 60 }, settings: *search }
      - { source: matching/trace, level: hard, rows: { train: 11000, validation: 110 }, settings: *search }
      - { source: maze/trace, level: hard, rows: { train: 3000, validation: 30 }, settings: *search }
      - *countdown-snippets
      # With one fixed budget, a model takes any other, as after a backtrack, for a sign of another family.
      - { <<: *easy-sat-snippets, settings: &any-budget { headerShare: 0.5, budget: [1, 19] } }
      - { <<: *hard-sat-snippets, settings: *any-budget }

  countdown-trace-easy:
    task: countdown/trace
    level: easy
    rows: &rows { train: 12000, validation: 500, test: 1000 }
  sat-trace-easy: { task: sat/trace, level: easy, rows: *rows }
  sat-trace-hard: { task: sat/trace, level: hard, rows: *rows }
