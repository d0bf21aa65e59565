# Every dataset of the paper. It needs no network. docs/reference.md explains each key.
version: 1
seed: 0
formats: [arrow, parquet]

configs:
  # Table 1's pretraining corpora. They hold the same snippets, and neither has a full 3-SAT trace.
  with-dfs:
    corpus:
      - source: countdown/trace
        rows: { train: 72000, validation: 720 }
      # The paper prints snippets with no [GOAL] and [BUDGET] header. A model that has never seen one
      # earns no reward on any prompt, so half carry it. Set both shares to 0 for the paper's form.
      - &countdown-snippets
        source: countdown/snippet
        rows: { train: 44000, validation: 440 }
        settings: { headerShare: 0.5 }
      - &sat-snippets
        source: sat/snippet
        rows: { train: 66000, validation: 660 }
        settings: { headerShare: 0.5 }
  no-dfs:
    corpus: [*countdown-snippets, *sat-snippets]

  # Problems for RL and evaluation: each task at each level.
  countdown-trace-easy:
    task: countdown/trace
    level: easy
    rows: &rows { train: 5000, validation: 250, test: 500 }
  countdown-trace-hard: { task: countdown/trace, level: hard, rows: *rows }
  countdown-answer-easy: { task: countdown/answer, level: easy, rows: *rows }
  countdown-answer-hard: { task: countdown/answer, level: hard, rows: *rows }
  sat-trace-easy: { task: sat/trace, level: easy, rows: *rows }
  sat-trace-hard: { task: sat/trace, level: hard, rows: *rows }
  sat-answer-easy: { task: sat/answer, level: easy, rows: *rows }
  sat-answer-hard: { task: sat/answer, level: hard, rows: *rows }
  gcd-easy: { task: omega/gcd, level: easy, rows: *rows }
  gcd-hard: { task: omega/gcd, level: hard, rows: *rows }
  comp-easy: { task: omega/comp, level: easy, rows: *rows }
  comp-hard: { task: omega/comp, level: hard, rows: *rows }
  asynchow-nl-easy: { task: asynchow/nl, level: easy, rows: *rows }
  asynchow-nl-hard: { task: asynchow/nl, level: hard, rows: *rows }
  asynchow-graph-easy: { task: asynchow/graph, level: easy, rows: *rows }
  asynchow-graph-hard: { task: asynchow/graph, level: hard, rows: *rows }

  # RL mixes, half and half. The weights are built into the rows, since verl and TRL cannot weight their inputs.
  mix-comp-easy-gcd-easy: { mix: { comp-easy: 1, gcd-easy: 1 }, rows: { train: 5000 } }
  mix-comp-easy-gcd-hard: { mix: { comp-easy: 1, gcd-hard: 1 }, rows: { train: 5000 } }
  mix-comp-hard-gcd-easy: { mix: { comp-hard: 1, gcd-easy: 1 }, rows: { train: 5000 } }
  mix-comp-hard-gcd-hard: { mix: { comp-hard: 1, gcd-hard: 1 }, rows: { train: 5000 } }
  mix-asynchow:
    mix: { asynchow-graph-easy: 1, asynchow-nl-easy: 1, asynchow-graph-hard: 1, asynchow-nl-hard: 1 }
    rows: { train: 5000 }
