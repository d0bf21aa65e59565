# The data of studies/asynchow-cpu.yaml: generated plans under the official recipe's names, so it needs no download.
version: 1
seed: 0
formats: [arrow]

configs:
  asynchow-nl-easy: { task: asynchow/nl, level: easy, rows: &rows { train: 20, validation: 10 } }
  asynchow-nl-hard: { task: asynchow/nl, level: hard, rows: *rows }
  asynchow-graph-easy: { task: asynchow/graph, level: easy, rows: *rows }
  asynchow-graph-hard: { task: asynchow/graph, level: hard, rows: *rows }
  asynchow-nl:
    { mix: { asynchow-nl-easy: 1, asynchow-nl-hard: 1 }, rows: &both { train: 40, validation: 20 } }
  asynchow-graph: { mix: { asynchow-graph-easy: 1, asynchow-graph-hard: 1 }, rows: *both }
