import { InputError } from "@crosstrain/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { TRAINING_MIXES, visitsOf } from "./coverage.ts";
import { trainColumn } from "./learner.ts";
import { regimeMap } from "./regime-map.ts";
import { runTheory } from "./run-theory.ts";
import { successorOf, yGraph } from "./y-graph.ts";

const upTo = (max, min = 0) => fc.integer({ min, max });

const graphs = fc
  .record({
    armA: upTo(4),
    armB: upTo(4),
    trunk: upTo(4),
    spare: upTo(5),
    a: upTo(10),
    b: upTo(10),
    percent: upTo(95, 10),
  })
  .filter(({ armA, armB, trunk }) => armA + trunk > 0 && armB + trunk > 0)
  .map(({ armA, armB, trunk, spare, a, b, percent }) =>
    yGraph({
      vertices: armA + armB + trunk + 1 + spare,
      alpha: percent / 100,
      pathA: armA + trunk,
      pathB: armB + trunk,
      trunk,
      horizonA: a,
      horizonB: b,
    }),
  );

const range = (length, from = 0) => Array.from({ length }, (_, i) => from + i);

/** Section 2 word for word: both paths as lists, and the loss as a term for each visited vertex. */
function spelledOut({ pathA, pathB, trunk, horizonA, horizonB }) {
  const b = range(pathB + 1);
  const a = [...range(pathA - trunk, pathB + 1), ...b.slice(pathB - trunk)];
  const terms = (path, horizon) =>
    path
      .slice(0, -1)
      .slice(0, horizon)
      .map((vertex, t) => [vertex, path[t + 1]]);
  const [auxiliary, target] = [terms(a, horizonA), terms(b, horizonB)];
  return { auxiliary, target, joint: [...auxiliary, ...target] };
}

function softmax(logits) {
  const total = logits.reduce((sum, logit) => sum + Math.exp(logit), 0);
  return logits.map((logit) => Math.exp(logit) / total);
}

/** Gradient descent on the whole |V| × |V| matrix, with nothing tied. */
function trainDense({ vertices, alpha }, terms, steps) {
  const zeros = () => range(vertices).map(() => Array(vertices).fill(0));
  const [weights, average] = [zeros(), zeros()];
  for (let step = 0; step < steps; step++) {
    const kernel = weights.map(softmax);
    for (const [v, next] of terms) {
      kernel[v].forEach((p, u) => (weights[v][u] -= p - (u === next ? alpha : (1 - alpha) / (vertices - 1))));
    }
    weights.forEach((column, v) => column.forEach((weight, u) => (average[v][u] += weight / steps)));
  }
  return average;
}

const quick = { steps: 1, rollouts: 0 };

describe("the closed form", () => {
  test("is Corollary 3.2 where the corollary holds", () => {
    const graph = { vertices: 100, alpha: 0.9, pathA: 7, pathB: 10, trunk: 4, horizonA: 7, horizonB: 7 };
    const { success, regime, log10Gain } = runTheory({ ...graph, ...quick });
    expect(regime).toBe("joint-dominance");
    expect(success.joint / 0.9 ** 10).toBeCloseTo(1, 12);
    expect(success.target / (0.9 ** 7 / 100 ** 3)).toBeCloseTo(1, 12);
    expect(success.auxiliary / (0.9 ** 4 / 100 ** 6)).toBeCloseTo(1, 12);
    expect(10 ** log10Gain).toBeCloseTo(90 ** 3, 6);
  });

  test("multiplies the right factor for each step, at any horizons", () => {
    fc.assert(
      fc.property(graphs, (graph) => {
        const { success } = runTheory({ ...graph, ...quick });
        for (const mix of TRAINING_MIXES) {
          const covered = new Set(spelledOut(graph)[mix].map(([vertex]) => vertex));
          const factors = range(graph.pathB).map((v) => (covered.has(v) ? graph.alpha : 1 / graph.vertices));
          expect(success[mix] / factors.reduce((x, y) => x * y)).toBeCloseTo(1, 10);
        }
      }),
      { numRuns: 500 },
    );
  });

  test.each([
    [{ horizonA: 6, horizonB: 5 }, "joint-dominance", [8, 5, 3]],
    [{ horizonA: 99, horizonB: 7 }, "joint-dominance", [8, 7, 3]],
    [{ horizonA: 5, horizonB: 5 }, "partial-gain", [7, 5, 2]],
    [{ horizonA: 6, horizonB: 0 }, "partial-gain", [3, 0, 3]],
    [{ horizonA: 3, horizonB: 5 }, "no-gain", [5, 5, 0]],
    [{ horizonA: 4, horizonB: 7 }, "no-gain", [7, 7, 1]],
    [{ horizonA: 0, horizonB: 0 }, "no-gain", [0, 0, 0]],
    [{ trunk: 0, horizonB: 4 }, "no-gain", [4, 4, 0]],
    [{ horizonA: 6, horizonB: 99 }, "target-sufficient", [8, 8, 3]],
    [{ pathB: 3, horizonB: 1 }, "auxiliary-sufficient", [3, 1, 3]],
  ])("%j is %s", (graph, regime, [joint, target, auxiliary]) => {
    expect(runTheory({ ...graph, ...quick })).toMatchObject({
      regime,
      coveredSteps: { joint, target, auxiliary },
    });
  });
});

describe("the learner", () => {
  test("equals descent on the whole matrix, whose uncovered columns stay at zero", () => {
    fc.assert(
      fc.property(graphs, upTo(40, 1), fc.constantFrom(...TRAINING_MIXES), (graph, steps, mix) => {
        const terms = spelledOut(graph)[mix];
        const dense = trainDense(graph, terms, steps);
        dense.forEach((weights, v) => {
          const [column] = trainColumn(graph, visitsOf(graph, mix, v), [steps]);
          if (!terms.some(([vertex]) => vertex === v)) expect(column).toEqual({ successor: 0, other: 0 });
          const tied = weights.map((_, u) => (u === successorOf(graph, v) ? column.successor : column.other));
          expect(Math.max(...tied.map((weight, u) => Math.abs(weight - weights[u])))).toBeLessThan(1e-10);
        });
        const logSuccess = range(graph.pathB).reduce((sum, v) => sum + Math.log(softmax(dense[v])[v + 1]), 0);
        expect(runTheory({ ...graph, steps, rollouts: 0 }).trained.logSuccess[mix]).toBeCloseTo(
          logSuccess,
          9,
        );
      }),
    );
  });

  test("stays under Theorem 3.1's bound, at a vertex covered once or twice", () => {
    const vertices = fc.oneof(upTo(100, 12), fc.constantFrom(1e5, 1e9, 1e15));
    const alpha = fc.double({ min: 1e-12, max: 1 - 1e-12, noNaN: true });
    const evenAlpha = upTo(99, 1).map((percent) => percent / 100);
    fc.assert(
      fc.property(vertices, fc.oneof(alpha, evenAlpha), (vertices, alpha) => {
        const { convergence } = runTheory({ vertices, alpha, steps: 10_000, rollouts: 0 });
        for (const { error, errorCoveredTwice, bound } of convergence) {
          expect(Math.max(error, errorCoveredTwice)).toBeLessThanOrEqual(bound);
        }
      }),
    );
  });

  test("reports the bound of Appendix B", () => {
    const { steps, bound } = runTheory({ vertices: 50, alpha: 0.9, steps: 400, rollouts: 0 }).convergence.at(
      -1,
    );
    expect(steps).toBe(400);
    expect(bound).toBeCloseTo(Math.log(500) / 20, 12);
  });
});

test("the closed form, the trained kernel and sampled rollouts agree", () => {
  fc.assert(
    fc.property(graphs, upTo(1000), (graph, seed) => {
      const { logSuccess, trained, sampled } = runTheory({ ...graph, steps: 20_000, rollouts: 20_000, seed });
      for (const mix of TRAINING_MIXES) {
        expect(Math.abs(trained.logSuccess[mix] - logSuccess[mix])).toBeLessThan(0.002 * graph.pathB);
        const expected = 20_000 * trained.success[mix];
        // Six standard deviations, and room for the Poisson tail of a rare success.
        expect(Math.abs(sampled[mix].successes - expected)).toBeLessThan(6 * Math.sqrt(expected) + 8);
      }
    }),
  );
});

test("a huge graph keeps its logarithms where the probabilities underflow", () => {
  const graph = { vertices: 1e15, alpha: 0.9, pathA: 2e12, pathB: 3e12, trunk: 1e12 };
  const { success, logSuccess, trained, sampled } = runTheory(graph);
  expect(success).toEqual({ joint: 0, target: 0, auxiliary: 0 });
  expect(logSuccess.target / (2e12 * Math.log(0.9) - 1e12 * Math.log(1e15))).toBeCloseTo(1, 12);
  expect(trained.logSuccess.joint / logSuccess.joint).toBeCloseTo(1, 1);
  expect(sampled.joint).toEqual({ rollouts: 100_000, successes: 0 });
});

test("samples fewer rollouts when each is long", () => {
  const graph = { vertices: 1e6, alpha: 1 - 1e-9, pathB: 5000, horizonB: 0, pathA: 5000, trunk: 5000 };
  const { sampled, trained } = runTheory(graph);
  expect(sampled.target.rollouts).toBe(100_000);
  expect(sampled.joint.rollouts).toBeLessThan(20_000);
  expect(sampled.joint.successes / sampled.joint.rollouts).toBeCloseTo(trained.success.joint, 1);
});

test.each([
  [{ vertices: 11 }, /does not fit in 11 vertices: it needs 12/],
  [{ trunk: 7 }, /trunk \(7 steps\) is longer than path A \(6\)/],
  [{ pathB: 2, trunk: 3 }, /longer than path B \(2\)/],
  [{ alpha: 1 }, /above 0 and below 1/],
  [{ alpha: 0 }, /above 0 and below 1/],
  [{ alpha: Number.NaN }, /Alpha is NaN/],
  [{ pathA: 0 }, /Path A is 0/],
  [{ horizonB: -1 }, /Horizon B is -1/],
  [{ horizonA: 1.5 }, /Horizon A is 1.5/],
  [{ steps: 1e9 }, /from 1 to 100,000,000/],
])("refuses %j", (options, message) => {
  expect(() => runTheory(options)).toThrow(InputError);
  expect(() => runTheory(options)).toThrow(message);
});

describe("the map of regimes", () => {
  test("holds every pair of horizons, each as the model gives it", () => {
    const { cells, current } = regimeMap({ horizonA: 99 });
    expect(cells).toHaveLength(7 * 9);
    expect(current).toEqual({ horizonA: 6, horizonB: 5 });
    for (const { horizonA, horizonB, ...cell } of cells) {
      expect(runTheory({ horizonA, horizonB, ...quick })).toMatchObject(cell);
    }
  });

  test("of a long path stays small, and keeps the graph's own cell", () => {
    const map = regimeMap({ vertices: 1e9, pathA: 1e6, pathB: 1e7, trunk: 7, horizonB: 1e7 - 3 });
    expect(map.cells.length).toBeLessThanOrEqual(46 * 46);
    expect(map.cells).toContainEqual(expect.objectContaining({ ...map.current, regime: "joint-dominance" }));
  });
});
