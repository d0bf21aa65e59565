# The data of search-transfer-futoshiki. It is frozen: a change to its rows or its vocabulary cuts the committed seeds off from new ones.
# The `notations` arm was tuned on colouring. No model had been trained on futoshiki, and its traces are in no corpus.
version: 1
seed: 0
formats: [arrow]

configs:
  notations:
    corpus:
      # As many tokens as colouring's snippets had in tuning.
      - &futoshiki-snippets
        source: futoshiki/snippet
        rows: { train: 63000, validation: 300 }
        settings:
          <<: &snippet { budget: [1, 19], headerShare: 0.5, maxTokens: 768 }
          cells: [5, 6]
      - &notations-traces
        source: notations/trace
        level: hard
        rows: { train: 7000, validation: 30 }
        settings: { backtracks: [1, 6], budget: [8, 19], maxTokens: 512 }
      - &notations-climbs
        source: notations/trace
        rows: { train: 9000, validation: 30 }
        settings: { backtracks: [2, 8], climbs: [1, 5], budget: [8, 19], maxTokens: 512 }
      - &notations-snippets
        source: notations/snippet
        level: hard
        rows: { train: 2000, validation: 10 }
        settings: *snippet

  # The seven families, as search-transfer.yaml has them.
  diverse:
    corpus:
      - *futoshiki-snippets
      - source: exact-cover/trace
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
          sharedSeparators: 0
      - source: pairing/trace
        rows: { train: 3000, validation: 15 }
        settings: &pairing { <<: *search, wanted: [2, 3], spare: [0, 1], pairs: [4, 9] }
      - source: parity/trace
        rows: { train: 2000, validation: 10 }
        settings: &parity { <<: *search, variables: [4, 6], constraints: [3, 7], climbs: [1, 4] }
      - source: interleaving/trace
        rows: { train: 1500, validation: 8 }
        settings: { <<: *search, length: [4, 7], alphabet: [2, 3], climbs: [1, 4] }
      - source: subset-sum/trace
        rows: { train: 1000, validation: 5 }
        settings: { <<: *search, items: [3, 5], weights: [1, 9], target: [3, 15] }
      - source: matching/trace
        rows: { train: 2000, validation: 10 }
        settings: &matching { <<: *search, sets: [4, 6], spare: [0, 1], members: [2, 3] }
      - source: maze/trace
        rows: { train: 500, validation: 3 }
        settings: { <<: *search, rooms: [6, 7], doors: [1, 3] }
      - source: exact-cover/snippet
        rows: { train: 1500, validation: 8 }
        settings: { <<: [*snippet, *exact-cover] }
      - source: pairing/snippet
        rows: { train: 1500, validation: 8 }
        settings: { <<: [*snippet, *pairing] }
      - source: parity/snippet
        rows: { train: 1000, validation: 5 }
        settings: { <<: [*snippet, *parity] }
      - source: matching/snippet
        rows: { train: 1000, validation: 5 }
        settings: { <<: [*snippet, *matching] }

  futoshiki-trace-easy:
    task: futoshiki/trace
    level: easy
    rows: &rows { train: 4000, validation: 200, test: 500 }
    settings: &length { maxTokens: 768 }
  futoshiki-trace-hard: { task: futoshiki/trace, level: hard, rows: *rows, settings: *length }

  # What the tuning used.
  colouring-notations:
    corpus:
      - source: colouring/snippet
        rows: { train: 30000, validation: 100 }
        settings: { <<: *snippet, vertices: [5, 6], edges: [4, 8] }
      - *notations-traces
      - *notations-climbs
      - *notations-snippets
  colouring-trace-easy:
    task: colouring/trace
    level: easy
    rows: *rows
    settings: { <<: *length, vertices: [5, 5], edges: [4, 6] }
  colouring-trace-hard:
    task: colouring/trace
    level: hard
    rows: *rows
    settings: { <<: *length, vertices: [6, 6], edges: [7, 8] }
