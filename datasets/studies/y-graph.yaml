# Corollary 3.2 on a transformer. B's solution has seven lines: three on its arm, three on the trunk, and the answer.
# A gap is the lines that B's data never shows. The settings were chosen on validation problems with seeds from 100 up.
# Seed 0 had been scored on the test problems when the two longer conditions were added, from those validation runs.
version: 1
name: y-graph
question: Does a transformer join the two halves of a path that two tasks show it?
checkpoint: last
seeds: 10

tasks:
  b: { task: y-graph/b, rows: &rows { train: 4000, test: 200 } }
  b-gap-1: { task: y-graph/b, rows: *rows, horizon: 6 }
  b-gap-3: { task: y-graph/b, rows: *rows, horizon: 4 }
  # It stops short of the junction, so one of B's own vertices is in nobody's data.
  b-gap-5: { task: y-graph/b, rows: *rows, horizon: 2 }
  a-1: { task: y-graph/a, rows: &many { train: 8000 } }
  a-20: { task: y-graph/a, level: hard, settings: { arms: 4 }, rows: *many }
  a-120: { task: y-graph/a, level: hard, rows: *many }

defaults:
  small-gpt: { steps: 600, validate: [], optimizer: { weightDecay: 0 } }

bases:
  b-whole: { kind: small-gpt, train: b }
  b-alone: { kind: small-gpt, train: b-gap-3 }
  a-alone: { kind: small-gpt, train: a-120 }
  gap-1-by-1: { kind: small-gpt, train: { a-1: 3, b-gap-1: 1 } }
  gap-1-by-20: { kind: small-gpt, train: { a-20: 3, b-gap-1: 1 } }
  gap-3-by-1: { kind: small-gpt, train: { a-1: 3, b-gap-3: 1 } }
  gap-3-by-20: { kind: small-gpt, train: { a-20: 3, b-gap-3: 1 } }
  gap-3-by-120: { kind: small-gpt, train: { a-120: 3, b-gap-3: 1 } }
  gap-3-by-120-longer: { kind: small-gpt, train: { a-120: 3, b-gap-3: 1 }, steps: 1000 }
  gap-5-by-20: { kind: small-gpt, train: { a-20: 3, b-gap-5: 1 } }

stages:
  rl: { kind: reinforce, train: b, steps: 30, validate: [] }

conditions:
  B whole: { stages: [b-whole], description: B's whole solutions. }
  B alone: { stages: [b-alone], description: B's solutions without their last three lines. }
  B alone + RL: { stages: [b-alone, rl], description: "B with a gap of three lines, then RL on B." }
  A alone: { stages: [a-alone], description: "A, which reaches the junction in 120 ways." }
  A alone + RL: { stages: [a-alone, rl], description: "A in 120 ways, then RL on B." }
  Gap 1, 1 way: { stages: [gap-1-by-1], description: "B without its answer's line, and A with one arm." }
  Gap 1, 20 ways: { stages: [gap-1-by-20], description: "B without its answer's line, and A in 20 ways." }
  Gap 3, 1 way:
    { stages: [gap-3-by-1], description: "B with a gap of three lines, and A with one arm: the paper's Y." }
  Gap 3, 1 way + RL: { stages: [gap-3-by-1, rl], description: "The paper's Y, then RL on B." }
  Gap 3, 20 ways: { stages: [gap-3-by-20], description: "B with a gap of three lines, and A in 20 ways." }
  Gap 3, 20 ways + RL:
    { stages: [gap-3-by-20, rl], description: "B with a gap of three lines, and A in 20 ways. Then RL on B." }
  Gap 3, 120 ways: { stages: [gap-3-by-120], description: "B with a gap of three lines, and A in 120 ways." }
  Gap 3, 120 ways + RL:
    {
      stages: [gap-3-by-120, rl],
      description: "B with a gap of three lines, and A in 120 ways. Then RL on B.",
    }
  Gap 3, 120 ways, longer:
    { stages: [gap-3-by-120-longer], description: "A in 120 ways, for 1,000 steps in place of 600." }
  Gap 3, 120 ways, longer + RL:
    { stages: [gap-3-by-120-longer, rl], description: "A in 120 ways for 1,000 steps, then RL on B." }
  Gap 5, 20 ways:
    { stages: [gap-5-by-20], description: "B's first two lines, and A in 20 ways. Neither shows B's third." }

evaluations:
  b: { config: b, split: test, description: "Numbers to carry along the whole of B's path." }

comparisons:
  - { treatment: "Gap 3, 20 ways + RL", control: B alone + RL }
  - { treatment: "Gap 3, 20 ways", control: B alone }
  - { treatment: "Gap 3, 1 way", control: B alone }
  - { treatment: "Gap 3, 20 ways", control: "Gap 3, 1 way" }
  - { treatment: "Gap 3, 20 ways + RL", control: "Gap 3, 20 ways" }

# Corollary 3.2 for a teacher that never errs: every walk succeeds if the data covers its path, and next to none otherwise.
paper:
  B whole: { b: 1 }
  B alone: { b: 0 }
  A alone: { b: 0 }
  Gap 1, 1 way: { b: 1 }
  Gap 1, 20 ways: { b: 1 }
  Gap 3, 1 way: { b: 1 }
  Gap 3, 20 ways: { b: 1 }
  Gap 3, 120 ways: { b: 1 }
  Gap 3, 120 ways, longer: { b: 1 }
  Gap 5, 20 ways: { b: 0 }

figures:
  - title: B's accuracy, by the gap in its data and the ways in which A reaches the junction
    bars:
      - { group: B alone, series: Supervised, condition: B alone, evaluation: b }
      - { group: B alone, series: Then RL, condition: B alone + RL, evaluation: b }
      - { group: A alone, series: Supervised, condition: A alone, evaluation: b }
      - { group: A alone, series: Then RL, condition: A alone + RL, evaluation: b }
      - { group: "Gap 1, 1 way", series: Supervised, condition: "Gap 1, 1 way", evaluation: b }
      - { group: "Gap 1, 20 ways", series: Supervised, condition: "Gap 1, 20 ways", evaluation: b }
      - { group: "Gap 3, 1 way", series: Supervised, condition: "Gap 3, 1 way", evaluation: b }
      - { group: "Gap 3, 1 way", series: Then RL, condition: "Gap 3, 1 way + RL", evaluation: b }
      - { group: "Gap 3, 20 ways", series: Supervised, condition: "Gap 3, 20 ways", evaluation: b }
      - { group: "Gap 3, 20 ways", series: Then RL, condition: "Gap 3, 20 ways + RL", evaluation: b }
      - { group: "Gap 3, 120 ways", series: Supervised, condition: "Gap 3, 120 ways", evaluation: b }
      - { group: "Gap 3, 120 ways", series: Then RL, condition: "Gap 3, 120 ways + RL", evaluation: b }
      - {
          group: "Gap 3, 120 ways, longer",
          series: Supervised,
          condition: "Gap 3, 120 ways, longer",
          evaluation: b,
        }
      - {
          group: "Gap 3, 120 ways, longer",
          series: Then RL,
          condition: "Gap 3, 120 ways, longer + RL",
          evaluation: b,
        }
      - { group: "Gap 5, 20 ways", series: Supervised, condition: "Gap 5, 20 ways", evaluation: b }
