# The data of studies/search-transfer-tuning.yaml: searches of unrelated families, in ranges that a small model learns on a CPU.
# Colouring is the second target. Its traces must stay out of every corpus here, and it takes no part in tuning.
version: 1
seed: 0
formats: [arrow]

configs:
  # Every corpus holds these 3-SAT snippets. Only `dose` holds a full 3-SAT trace.
  no-dfs:
    corpus:
      - &easy-sat-snippets
        source: sat/snippet
        rows: { train: 52000, validation: 260 }
        settings: { maxTokens: 512, headerShare: 0.5 }
      - &hard-sat-snippets
        source: sat/snippet
        level: hard
        rows: { train: 8000, validation: 40 }
        settings: { variables: [4, 5], clauses: [9, 12], maxTokens: 512, headerShare: 0.5 }
      - &countdown-snippets
        source: countdown/snippet
        rows: { train: 44000, validation: 220 }
        settings: { numbers: [1, 20], target: [1, 40], maxValue: 60, maxTokens: 256, headerShare: 0.5 }

  with-dfs:
    corpus:
      - *easy-sat-snippets
      - *hard-sat-snippets
      - *countdown-snippets
      - source: countdown/trace
        rows: { train: 72000, validation: 360 }
        settings: { numbers: [1, 20], target: [1, 40], maxValue: 60, maxTokens: 256 }

  # Every trace backtracks, and none needs more than its budget. The last four families branch in two, as 3-SAT does.
  diverse:
    corpus:
      - *easy-sat-snippets
      - *hard-sat-snippets
      - source: matching/trace
        rows: { train: 6000, validation: 30 }
        settings: &matching
          <<:
            &search {
              backtracks: [2, 8],
              budget: [8, 19],
              maxTokens: 512,
              sharedSymbols: 0.7,
              sharedSeparators: 0.5,
            }
          sets: [4, 6]
          spare: [0, 1]
          members: [2, 3]
      - source: maze/trace
        rows: { train: 3000, validation: 15 }
        settings: &maze { <<: *search, rooms: [6, 7], doors: [1, 3] }
      - source: pairing/trace
        rows: { train: 8000, validation: 40 }
        settings: &pairing { <<: *search, wanted: [2, 3], spare: [0, 1], pairs: [4, 9] }
      - source: parity/trace
        rows: { train: 5000, validation: 25 }
        settings: &parity { <<: *search, variables: [4, 6], constraints: [3, 7] }
      - source: interleaving/trace
        rows: { train: 4000, validation: 20 }
        settings: &interleaving { <<: *search, length: [4, 7], alphabet: [2, 3] }
      - source: subset-sum/trace
        rows: { train: 4000, validation: 20 }
        settings:
          &subset-sum { <<: *search, backtracks: [3, 8], items: [3, 5], weights: [1, 9], target: [3, 15] }

  # The controls: `diverse` with nothing spelled as 3-SAT is, with one family, and with a few of the real thing.
  own-symbols:
    corpus:
      - *easy-sat-snippets
      - *hard-sat-snippets
      - source: matching/trace
        rows: { train: 6000, validation: 30 }
        settings: { <<: [&own { sharedSymbols: 0, sharedSeparators: 0 }, *matching] }
      - { source: maze/trace, rows: { train: 3000, validation: 15 }, settings: { <<: [*own, *maze] } }
      - { source: pairing/trace, rows: { train: 8000, validation: 40 }, settings: { <<: [*own, *pairing] } }
      - { source: parity/trace, rows: { train: 5000, validation: 25 }, settings: { <<: [*own, *parity] } }
      - {
          source: interleaving/trace,
          rows: { train: 4000, validation: 20 },
          settings: { <<: [*own, *interleaving] },
        }
      - {
          source: subset-sum/trace,
          rows: { train: 4000, validation: 20 },
          settings: { <<: [*own, *subset-sum] },
        }
  one-family:
    corpus:
      - *easy-sat-snippets
      - *hard-sat-snippets
      - { source: pairing/trace, rows: { train: 25000, validation: 125 }, settings: *pairing }
  dose:
    corpus:
      - *easy-sat-snippets
      - *hard-sat-snippets
      - *countdown-snippets
      - source: sat/trace
        level: hard
        rows: { train: 300, validation: 10 }
        settings: &hard-sat { variables: [4, 4], clauses: [9, 10], maxTokens: 512 }

  sat-trace-easy:
    task: sat/trace
    level: easy
    rows: &rows { train: 10000, validation: 500, test: 500 }
    settings: { variables: [4, 4], clauses: [5, 6], maxTokens: 512 }
  sat-trace-hard: { task: sat/trace, level: hard, rows: *rows, settings: *hard-sat }
  # A fifth variable, so that a good first choice is less often enough. No stage trains on these.
  sat-trace-wide:
    task: sat/trace
    level: hard
    rows: { validation: 500, test: 500 }
    settings: { variables: [5, 5], clauses: [12, 12], maxTokens: 512 }
