# The data of the search-transfer studies, in ranges that a small model learns on a CPU. docs/results.md explains the arms.
# It is frozen: a change to its rows or its vocabulary cuts the committed seeds off from new ones.
# Colouring is the second target. Its traces are in no corpus, and it took no part in tuning.
version: 1
seed: 0
formats: [arrow]

configs:
  # Every arm holds its target's snippets. Only `dose` holds a full trace of its target.
  no-dfs:
    corpus:
      - &easy-sat-snippets
        source: sat/snippet
        rows: { train: 9000, validation: 45 }
        settings:
          # With one fixed budget, a model takes any other, as after a backtrack, for a sign of another family.
          <<: &snippet { budget: [1, 19], headerShare: 0.5, maxTokens: 768 }
          clauses: [3, 8]
      - &hard-sat-snippets
        source: sat/snippet
        level: hard
        rows: { train: 24000, validation: 120 }
        settings: { <<: *snippet, variables: [4, 5], clauses: [9, 12] }
      - &countdown-snippets
        source: countdown/snippet
        rows: { train: 28000, validation: 140 }
        settings: { numbers: [1, 20], target: [1, 40], maxValue: 60, maxTokens: 256, headerShare: 0.5 }

  with-dfs:
    corpus:
      - *easy-sat-snippets
      - *hard-sat-snippets
      - *countdown-snippets
      - &countdown-traces
        source: countdown/trace
        rows: { train: 46000, validation: 230 }
        settings: { numbers: [1, 20], target: [1, 40], maxValue: 60, maxTokens: 256 }

  # Every trace backtracks, and none needs more than its budget. The first five families branch in two, as 3-SAT does.
  # `climbs` keeps a family from teaching that one backtrack is always enough.
  diverse:
    corpus:
      - *easy-sat-snippets
      - *hard-sat-snippets
      - &exact-cover-traces
        source: exact-cover/trace
        rows: { train: 3000, validation: 15 }
        settings: &exact-cover
          <<: &search
            backtracks: [2, 8]
            budget: [8, 19]
            maxTokens: 512
            sharedSymbols: 0.7
            sharedSeparators: 0.5
          names: [5, 6]
          sets: [6, 9]
          climbs: [1, 4]
          # With 3-SAT's separators its states look like formulas. A model then takes any backtrack as a sign that it
          # is in this family, and stops evaluating 3-SAT's steps rightly after one.
          sharedSeparators: 0
      - &pairing-traces
        source: pairing/trace
        rows: { train: 3000, validation: 15 }
        settings: &pairing { <<: *search, wanted: [2, 3], spare: [0, 1], pairs: [4, 9] }
      - &parity-traces
        source: parity/trace
        rows: { train: 2000, validation: 10 }
        settings: &parity { <<: *search, variables: [4, 6], constraints: [3, 7], climbs: [1, 4] }
      - &interleaving-traces
        source: interleaving/trace
        rows: { train: 1500, validation: 8 }
        settings: &interleaving { <<: *search, length: [4, 7], alphabet: [2, 3], climbs: [1, 4] }
      - &subset-sum-traces
        source: subset-sum/trace
        rows: { train: 1000, validation: 5 }
        settings: &subset-sum { <<: *search, items: [3, 5], weights: [1, 9], target: [3, 15] }
      - &matching-traces
        source: matching/trace
        rows: { train: 2000, validation: 10 }
        settings: &matching { <<: *search, sets: [4, 6], spare: [0, 1], members: [2, 3] }
      - &maze-traces
        source: maze/trace
        rows: { train: 500, validation: 3 }
        settings: &maze { <<: *search, rooms: [6, 7], doors: [1, 3] }
      # In a trace, a second move only ever follows a backtrack. Snippets show it without one, as 3-SAT's do.
      - &exact-cover-snippets
        source: exact-cover/snippet
        rows: { train: 1500, validation: 8 }
        settings: { <<: [*snippet, *exact-cover] }
      - &pairing-snippets
        source: pairing/snippet
        rows: { train: 1500, validation: 8 }
        settings: { <<: [*snippet, *pairing] }
      - &parity-snippets
        source: parity/snippet
        rows: { train: 1000, validation: 5 }
        settings: { <<: [*snippet, *parity] }
      - &matching-snippets
        source: matching/snippet
        rows: { train: 1000, validation: 5 }
        settings: { <<: [*snippet, *matching] }

  # The controls: `diverse` with nothing spelled as 3-SAT is, with one family, and with a few of the real thing.
  own-symbols:
    corpus:
      - *easy-sat-snippets
      - *hard-sat-snippets
      - <<: *exact-cover-traces
        settings: { <<: [&own { sharedSymbols: 0, sharedSeparators: 0 }, *exact-cover] }
      - { <<: *pairing-traces, settings: { <<: [*own, *pairing] } }
      - { <<: *parity-traces, settings: { <<: [*own, *parity] } }
      - { <<: *interleaving-traces, settings: { <<: [*own, *interleaving] } }
      - { <<: *subset-sum-traces, settings: { <<: [*own, *subset-sum] } }
      - { <<: *matching-traces, settings: { <<: [*own, *matching] } }
      - { <<: *maze-traces, settings: { <<: [*own, *maze] } }
      - { <<: *exact-cover-snippets, settings: { <<: [*own, *snippet, *exact-cover] } }
      - { <<: *pairing-snippets, settings: { <<: [*own, *snippet, *pairing] } }
      - { <<: *parity-snippets, settings: { <<: [*own, *snippet, *parity] } }
      - { <<: *matching-snippets, settings: { <<: [*own, *snippet, *matching] } }
  one-family:
    corpus:
      - *easy-sat-snippets
      - *hard-sat-snippets
      - { <<: *pairing-traces, rows: { train: 12000, validation: 60 } }
      - { <<: *pairing-snippets, rows: { train: 5000, validation: 25 } }
  dose:
    corpus:
      - *easy-sat-snippets
      - *hard-sat-snippets
      - *countdown-snippets
      - source: sat/trace
        level: hard
        rows: { train: 300, validation: 10 }
        settings: &hard-sat { variables: [4, 4], clauses: [9, 10], maxTokens: 768 }

  sat-trace-easy:
    task: sat/trace
    level: easy
    rows: &rows { train: 4000, validation: 200, test: 500 }
    settings: { variables: [4, 4], clauses: [5, 6], maxTokens: 768 }
  sat-trace-hard: { task: sat/trace, level: hard, rows: *rows, settings: *hard-sat }
  # Here choosing well is not enough: a greedy descent fails on each of these, and on next to none of the others.
  sat-trace-misleading:
    task: sat/trace
    level: hard
    rows: *rows
    settings: { variables: [4, 4], clauses: [11, 12], misleading: true, budget: [19, 19], maxTokens: 768 }
  # A fifth variable. No stage trains on these.
  sat-trace-wide:
    task: sat/trace
    level: hard
    rows: { validation: 200, test: 500 }
    settings: { variables: [5, 5], clauses: [12, 12], maxTokens: 768 }

  # The second target: `with-dfs` and `diverse`, with colouring's snippets in place of 3-SAT's.
  colouring-with-dfs:
    corpus:
      - &colouring-snippets
        source: colouring/snippet
        rows: { train: 36000, validation: 180 }
        settings:
          <<:
            - *snippet
            - &colouring {
                vertices: [5, 6],
                edges: [4, 8],
                maxTokens: 768,
                sharedSymbols: 1,
                sharedSeparators: 1,
              }
      - *countdown-snippets
      - *countdown-traces
  colouring-diverse:
    corpus:
      - *colouring-snippets
      - *exact-cover-traces
      - *pairing-traces
      - *parity-traces
      - *interleaving-traces
      - *subset-sum-traces
      - *matching-traces
      - *maze-traces
      - *exact-cover-snippets
      - *pairing-snippets
      - *parity-snippets
      - *matching-snippets
  colouring-trace-easy:
    task: colouring/trace
    level: easy
    rows: *rows
    settings: { <<: *colouring, vertices: [5, 5], edges: [4, 6] }
  colouring-trace-hard:
    task: colouring/trace
    level: hard
    rows: *rows
    settings: { <<: *colouring, vertices: [6, 6], edges: [7, 8] }
