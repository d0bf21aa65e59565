# The official AsyncHow split: 1,373 train and 225 test plans, in both views, with the official prompts.
# Our solver labels them, which corrects six train labels. The build reports those, and the test graphs
# that also stand in train.
#
#   crosstrain build asynchow-official --out official               downloads the four files
#   crosstrain build asynchow-official --out official --input DIR   takes them from a folder
version: 1

inputs:
  url: https://raw.githubusercontent.com/fangru-lin/procedure_generalization_llm/f7adbe5e9d594cec8e053f5b61eb4943dce630c7/data/asynchow
  sha256:
    asynchow_graph_test.jsonl: 2e55d2f8e24582b7e11384d0e2f02518dfed491d864824c1b1442628228ede99
    asynchow_graph_train.jsonl: 60ed4d44478d324a5ca4cb3a51f43ab5ba4bf6f81e1c8519e0c3c3c8f232d5df
    asynchow_natural_test.jsonl: c2bfed8213cd9e7214db01c564209925787e9b2b02d5c799567a0ca68aa5b8d2
    asynchow_natural_train.jsonl: fe39f90e3f4574bd8b60c157e4ded6eac9d8c99e6a11c283350f899d4f9ad74b

configs:
  asynchow-nl: &nl
    import: asynchow/nl
    files: { train: asynchow_natural_train.jsonl, test: asynchow_natural_test.jsonl }
    credit: &credit >-
      AsyncHow, by Lin et al. (github.com/fangru-lin/procedure_generalization_llm), under the MIT licence.
      Its step texts derive from wikiHow and proScript, whose own terms apply.
  asynchow-graph: &graph
    import: asynchow/graph
    files: { train: asynchow_graph_train.jsonl, test: asynchow_graph_test.jsonl }
    credit: *credit

  # The same rows by level. Easy is a size of 14 or less, counting START, END and their edges.
  asynchow-nl-easy: { <<: *nl, level: easy }
  asynchow-nl-hard: { <<: *nl, level: hard }
  asynchow-graph-easy: { <<: *graph, level: easy }
  asynchow-graph-hard: { <<: *graph, level: hard }
