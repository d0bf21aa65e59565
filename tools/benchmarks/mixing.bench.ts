/** The surrogate on RegMix's public runs, beside ridge regression on the square roots of the shares. */
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { randomStream } from "@crosstrain/core";
import { type Mix, type MixRun, MixSearch, rankCorrelation, readRuns } from "@crosstrain/mixing";
import { least, mean, range, sort, sum } from "d3-array";
import { inverse, Matrix } from "ml-matrix";
import { showFigure } from "./measure.ts";

const METRIC = "metric/the_pile_pile_cc_val_loss";
const DRAWS = 20;
const DRAWN_RUNS = 54;
const POOL_SEARCHES = 40;
const PENALTIES = [1e-4, 1e-3, 1e-2, 0.1, 1];

const lossOf = ({ metrics }: MixRun): number => metrics[METRIC]!;

/** Its penalty is the one with the least leave-one-out error. */
function ridge(runs: MixRun[]): (mix: Mix) => number {
  const rootsOf = (mix: Mix): number[] => [1, ...Object.values(mix).map(Math.sqrt)];
  const x = new Matrix(runs.map(({ mix }) => rootsOf(mix)));
  const y = runs.map(lossOf);
  const fits = PENALTIES.map((penalty) => {
    const penalties = Matrix.eye(x.columns, x.columns, penalty).set(0, 0, 0);
    const solver = inverse(x.transpose().mmul(x).add(penalties)).mmul(x.transpose());
    const weights = solver.mmul(Matrix.columnVector(y)).to1DArray();
    const predict = (mix: Mix): number => sum(rootsOf(mix), (root, i) => root * weights[i]!);
    const leverage = (run: number): number => x.getRowVector(run).dot(solver.getColumnVector(run));
    return { predict, error: sum(runs, ({ mix }, i) => ((y[i]! - predict(mix)) / (1 - leverage(i))) ** 2) };
  });
  return least(fits, (a, b) => a.error - b.error)!.predict;
}

async function measure(folder: string): Promise<void> {
  const read = (part: string, size: string): ReturnType<typeof readRuns> =>
    readRuns([`${folder}/${part}_mixture_${size}.csv`, `${folder}/${part}_pile_loss_${size}.csv`], {
      metrics: [METRIC],
    });
  const { sources, runs: pool } = await read("train", "1m");
  const searchOn = (runs: MixRun[], seed: number): MixSearch =>
    new MixSearch(
      {
        sources: sources.map((name) => ({ name })),
        targets: [{ metric: METRIC, direction: "minimize" }],
        seed,
      },
      runs,
    );

  const drawn = range(DRAWS).map((draw) =>
    randomStream(
      0,
      "regmix",
    )(draw)
      .shuffle([...pool])
      .slice(0, DRAWN_RUNS),
  );
  for (const [draws, targets] of [
    [drawn, { "1m": "0.97", "60m": "0.97", "1B": "0.92" }],
    [[pool], { "1m": "0.99", "60m": undefined, "1B": undefined }],
  ] as const) {
    const fits = draws.map((runs) => ({ search: searchOn(runs, 0), baseline: ridge(runs) }));
    for (const [size, target] of Object.entries(targets)) {
      const name = `${draws[0]!.length} runs, at ${size.toUpperCase()}`;
      const { runs: test } = await read("test", size);
      const losses = test.map(lossOf);
      const predictions = fits.map(({ search }) => test.map(({ mix }) => search.predict(mix)));
      const ours = mean(predictions, (each) =>
        rankCorrelation(
          each.map((one) => one.mean),
          losses,
        ),
      )!;
      const theirs = mean(fits, ({ baseline }) =>
        rankCorrelation(
          test.map(({ mix }) => baseline(mix)),
          losses,
        ),
      )!;
      showFigure(name, ours, `rank correlation; ridge ${theirs.toFixed(3)}`, target);
      // The larger models' losses are on another scale, which no run at 1M shows.
      if (size !== "1m") continue;
      const held = predictions.flatMap((each) =>
        each.map(({ low, high }, i) => Number(low <= losses[i]! && losses[i]! <= high)),
      );
      showFigure(`${name}, within the 95% interval`, 100 * mean(held)!, "%", "90 to 98");
    }
  }

  const bestFive: MixRun[] = sort(pool, lossOf).slice(0, 5);
  const mixes = pool.map(({ mix }) => mix);
  const runsNeeded = (choose: (tried: MixRun[], seed: number) => Mix): number[] =>
    range(POOL_SEARCHES).map((seed) => {
      const tried: MixRun[] = [];
      while (!bestFive.includes(tried.at(-1)!)) tried.push(pool[mixes.indexOf(choose(tried, seed))]!);
      return tried.length;
    });
  const ask = (tried: MixRun[], seed: number): Mix => searchOn(tried, seed).next(1, { pool: mixes })[0]!;
  // Both start from the same two random runs, which count.
  const greedy = (tried: MixRun[], seed: number): Mix =>
    tried.length < 2
      ? ask(tried, seed)
      : least(
          mixes.filter((mix) => !tried.some((run) => run.mix === mix)),
          ridge(tried),
        )!;
  const needed = runsNeeded(ask);
  const unit = `runs; greedy ridge ${mean(runsNeeded(greedy))!.toFixed(1)}`;
  showFigure(`to one of the best five of ${pool.length}, on average`, mean(needed)!, unit, "10");
  showFigure(`the longest of those ${POOL_SEARCHES} searches`, Math.max(...needed), "runs");
}

const folder = resolve(process.env.CROSSTRAIN_SHARED ?? "../shared", "data/regmix");
if (existsSync(folder)) await measure(folder);
else console.log(`  Skipped: it needs the folder data/ of github.com/sail-sg/regmix at ${folder}.`);
