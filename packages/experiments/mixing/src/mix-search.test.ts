import { randomStream } from "@crosstrain/core";
import { mean, range, sum } from "d3-array";
import fc from "fast-check";
import { expect, test } from "vitest";
import { MixSearch, rankCorrelation } from "./index.ts";
import { MixSpace, normalDeviate } from "./mix-space.ts";
import { MixingLaw } from "./mixing-law.ts";

const problemOf = (names, more = {}) => ({
  sources: [...names].map((name) => ({ name })),
  targets: [{ metric: "score", direction: "maximize" }],
  ...more,
});

/** Best at a = 0.64 and b = 0.36. */
const scoreOf = ({ a = 0, b = 0, c = 0 }) => 4 * Math.sqrt(a) + 3 * Math.sqrt(b) - 2 * c;

function randomRuns(problem, count, metricsOf, seed = 0) {
  const space = new MixSpace(problem);
  return range(count).map((i) => {
    const random = randomStream(seed, "runs")(i);
    const mix = space.mixOf(space.random(random));
    return { mix, metrics: metricsOf(mix, normalDeviate(random)) };
  });
}

const noisy = (mix, noise) => ({ score: scoreOf(mix) + 0.05 * noise });
const PROBLEM = problemOf("abcd");
const RUNS = randomRuns(PROBLEM, 30, noisy);
const SEARCH = new MixSearch(PROBLEM, RUNS);

test("finds the best mix, without the sources that add nothing", () => {
  const { mix } = SEARCH.best();
  expect(mix.a).toBeCloseTo(0.64, 1);
  expect(mix).toMatchObject({ c: 0, d: 0 });
});

test("ranks unseen runs, and its intervals hold most of them", () => {
  const unseen = randomRuns(PROBLEM, 200, noisy, 1);
  const scores = unseen.map(({ metrics }) => metrics.score);
  const predicted = unseen.map(({ mix }) => SEARCH.predict(mix));
  expect(
    rankCorrelation(
      scores,
      predicted.map((each) => each.mean),
    ),
  ).toBeGreaterThan(0.98);
  expect(mean(predicted, ({ low, high }, i) => +(low < scores[i] && scores[i] < high))).toBeGreaterThan(0.9);
  expect(mean(predicted, ({ low, high }) => high - low)).toBeLessThan(0.8);
});

test("tells what each source is worth, and the response to its share", () => {
  const [a, , c] = SEARCH.worth();
  expect(a.gain.low).toBeLessThan(2);
  expect(a.gain.high).toBeGreaterThan(2);
  expect(a.gain.low).toBeGreaterThan(1);
  expect(c.share).toBe(0.1);
  expect(c.gain.high).toBeLessThan(0);
  expect(a.response[0].mean).toBeCloseTo(3, 0);
  expect(a.response.at(-1).mean).toBeCloseTo(4, 0);
});

test("a run that is left out does not predict itself", () => {
  const runs = RUNS.with(3, { ...RUNS[3], metrics: { score: RUNS[3].metrics.score + 3 } });
  const { run, measured, predicted } = new MixSearch(PROBLEM, runs).leaveOneOut()[3];
  expect([run, measured]).toEqual([3, runs[3].metrics.score]);
  expect(measured - predicted.mean).toBeGreaterThan(2);
});

test("the order of runs and sources changes nothing, and a loss mirrors a score", () => {
  const losses = RUNS.map(({ mix, metrics }) => ({ mix, metrics: { loss: -metrics.score } })).reverse();
  const search = new MixSearch(
    { ...problemOf("dbca"), targets: [{ metric: "loss", direction: "minimize" }] },
    losses,
  );
  expect(search.next(2)).toEqual(SEARCH.next(2));
  expect(search.best().predicted.high).toBe(-SEARCH.best().predicted.low);
  expect(search.worth()[0].gain).toEqual(SEARCH.worth()[0].gain);
});

test("screens each source, then closes in on the best mix under its caps", () => {
  const problem = problemOf("abcde", { baseline: { a: 1 }, maxEpochs: 2 });
  problem.sources[1].fullEpochs = 10;
  expect(new MixSearch(problem).screening().slice(0, 3)).toMatchObject([
    { a: 1 },
    { a: 0.8, b: 0.2 },
    { a: 0.5, c: 0.5 },
  ]);
  const runs = [];
  for (const count of [5, 3, 3]) {
    for (const mix of new MixSearch(problem, runs).next(count))
      runs.push({ mix, metrics: { score: scoreOf(mix) } });
  }
  const { mix } = new MixSearch(problem, runs).best();
  expect(Math.max(mix.b, ...runs.map((run) => run.mix.b))).toBeLessThanOrEqual(0.2);
  expect(scoreOf(mix)).toBeGreaterThan(scoreOf({ a: 0.8, b: 0.2 }) - 0.05);
});

test("a source added later is screened first, and not recommended until it is tried", () => {
  const search = new MixSearch(problemOf(["a", "b", "c", "d", "constructor"]), RUNS);
  expect(search.next(1)[0].constructor).toBeCloseTo(0.6);
  expect(search.best().mix.constructor).toBe(0);
});

test("a batch differs from itself and from pending runs, and a pool's mixes are offered once", () => {
  const pending = SEARCH.next(2);
  const batch = [...pending, ...SEARCH.next(2, { pending })];
  for (const [i, one] of batch.entries())
    for (const other of batch.slice(0, i))
      expect(sum("abcd", (name) => Math.abs(one[name] - other[name]))).toBeGreaterThan(0.05);
  const pool = [RUNS[0].mix, { c: 0.9, d: 0.1 }, { a: 0.6, b: 0.4 }];
  expect(SEARCH.next(5, { pool })).toEqual([pool[2], pool[1]]);
});

test("weighs targets, whichever way each runs", () => {
  const targets = [
    { metric: "x", direction: "maximize", weight: 3 },
    { metric: "y", direction: "minimize" },
  ];
  const problem = problemOf("ab", { targets });
  const runs = randomRuns(problem, 16, ({ a, b }) => ({ x: Math.sqrt(a), y: -Math.sqrt(b) }));
  const { mix, predicted } = new MixSearch(problem, runs).best();
  expect(mix.a).toBeCloseTo(0.9, 1);
  expect(predicted.mean).toBeCloseTo(Math.sqrt(10) / 4, 2);
});

test("keeps a guard by its bound, and says when no mix can", () => {
  const runs = randomRuns(PROBLEM, 24, (mix, noise) => ({ ...noisy(mix, noise), old: mix.d + 0.03 * noise }));
  const bestUnder = (guard) =>
    new MixSearch({ ...PROBLEM, guards: [{ metric: "old", keep: "atLeast", ...guard }] }, runs).best();
  const { mix, guards } = bestUnder({ limit: 0.3 });
  expect(guards[0].isKept).toBe(true);
  expect(guards[0].expected.low).toBeGreaterThanOrEqual(0.3);
  expect(mix.d).toBeGreaterThan(0.3);
  expect(mix.d).toBeLessThan(0.42);
  // The baseline, equal shares, has 0.25.
  const relative = bestUnder({ limit: -0.15, relative: true }).mix;
  expect(relative.d).toBeGreaterThan(0.1);
  expect(relative.d).toBeLessThan(0.22);
  expect(bestUnder({ limit: 2 }).guards[0].isKept).toBe(false);
});

test("knowing a source's size helps to predict the cost of repeating it", () => {
  const truth = ({ a }) => ({ score: 4 * a - 4 * a * Math.log(Math.max(1, 2.5 * a)) });
  const problem = problemOf("abc");
  const runs = randomRuns(problem, 14, truth);
  const errorOf = (search) =>
    mean(randomRuns(problem, 40, truth, 1), ({ mix, metrics }) =>
      Math.abs(search.predict(mix).mean - metrics.score),
    );
  const sized = { ...problem, sources: problem.sources.with(0, { name: "a", fullEpochs: 2.5 }) };
  expect(errorOf(new MixSearch(sized, runs))).toBeLessThan(errorOf(new MixSearch(problem, runs)) / 2);
});

test("a tiny source that is soon used up gets a small share, though no run had one", () => {
  const truth = ({ a = 0, b = 0 }) => ({ score: 0.5 * (1 - Math.exp(-a / 0.015)) + 0.2 * b });
  const runs = [0, 0, 0.15, 0.2, 0.3, 0.5, 0.5, 0.75, 1].map((a, run) => {
    const mix = { a, [run % 2 ? "b" : "c"]: 1 - a };
    return { mix, metrics: truth(mix) };
  });
  const problem = problemOf("abc");
  const sized = { ...problem, sources: problem.sources.with(0, { name: "a", fullEpochs: 300 }) };
  const search = new MixSearch(sized, runs);
  expect(search.best().mix.a).toBeLessThan(0.1);
  expect(search.predict({ a: 0.04, b: 0.96 }).mean).toBeCloseTo(truth({ a: 0.04, b: 0.96 }).score, 1);
});

test("repeats of a mix show the noise, and ties give finite answers", () => {
  const repeats = (spread) =>
    range(12).map((i) => ({ mix: i < 6 ? { a: 1 } : { b: 1 }, metrics: { score: spread * (-1) ** i } }));
  const { low, high } = new MixSearch(problemOf("ab"), repeats(1)).predict({ a: 1 });
  expect(low).toBeLessThan(-1);
  expect(high).toBeGreaterThan(1);
  const tied = new MixSearch(problemOf("ab"), repeats(0));
  expect(tied.best().predicted.mean).toBeCloseTo(0, 2);
  expect(tied.next(3).map(({ a, b }) => a + b)).toEqual(Array(3).fill(expect.closeTo(1, 9)));
});

test("every mix that it makes adds up to 1 and keeps the caps", () => {
  const caps = fc
    .array(fc.integer({ min: 0, max: 100 }), { minLength: 2, maxLength: 8 })
    .filter((each) => sum(each) >= 100);
  const property = fc.property(caps, fc.nat(), (percents, seed) => {
    const space = new MixSpace({
      ...PROBLEM,
      sources: percents.map((cap, i) => ({ name: `s${i}`, maxShare: cap / 100 })),
    });
    const random = randomStream(seed, "caps")(0);
    for (const shares of [
      space.baseline,
      space.random(random),
      space.near(space.random(random), 0.5, random),
    ]) {
      expect(sum(shares)).toBeCloseTo(1, 8);
      expect(shares.every((share, i) => share >= 0 && share <= percents[i] / 100)).toBe(true);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("the law's slopes are its derivatives", () => {
  const parameters = Float64Array.of(0.3, -1, 1.2, 0.5, -0.4, 0.8);
  const at = (values) => new MixingLaw(values).at(Float64Array.of(0.7, 0, 0.3));
  for (const [i, slope] of at(parameters).slopes.entries())
    expect((at(parameters.with(i, parameters[i] + 1e-6)).value - at(parameters).value) / 1e-6).toBeCloseTo(
      slope,
      4,
    );
});

test("tied values share their rank", () => {
  expect(rankCorrelation([1, 2, 2, 3], [1, 2, 3, 4])).toBeCloseTo(Math.sqrt(0.9), 12);
});

test.each([
  [problemOf("a"), [], "at least two sources"],
  [problemOf("aa"), [], 'Two sources are named "a"'],
  [problemOf(range(201).map(String)), [], "at most 200 sources"],
  [PROBLEM, Array(4001).fill(RUNS[0]), "at most 4,000 runs"],
  [PROBLEM, RUNS.slice(0, 1), "known for 1 run"],
  [problemOf("ab"), [{ mix: { z: 1 }, metrics: {} }], '"z", which is not one of the sources'],
  [{ ...PROBLEM, sources: [..."ab"].map((name) => ({ name, maxShare: 0.3 })) }, [], "fill only 60.0%"],
])("refuses bad input %#", (problem, runs, message) => {
  expect(() => new MixSearch(problem, runs).best()).toThrow(message);
});
