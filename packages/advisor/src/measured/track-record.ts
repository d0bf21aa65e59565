/** How often each predictor was right on the matrix's held-out half. */
import { randomStream } from "@crosstrain/core";
import { meanOf } from "@crosstrain/results";
import { quantile } from "d3-array";
import { predictorOf } from "./prediction.ts";
import type { Ranged } from "./probe-advice.ts";
import { fitLine, rankCorrelation } from "./regression.ts";
import { isClear, type MeasuredPair, type TransferMatrix } from "./transfer-matrix.ts";

const RESAMPLES = 2000;

export interface Hits {
  right: number;
  of: number;
}

export interface PredictorRecord {
  name: string;
  /** With the measured effects. Its 95% interval comes from resampling the pairs. */
  correlation: Ranged;
  /** Among the effects whose interval leaves out zero. */
  signs: Hits;
  /** Among the effects that had one sign on every seed. Three seeds make few effects clear. */
  agreedSigns: Hits;
  /** Of two candidates for one target, whether it put the better first. A tie is half right. */
  orders: Hits;
}

export interface TrackRecord {
  pairs: number;
  probe: PredictorRecord;
  labels: PredictorRecord;
  others: PredictorRecord[];
  /** The measured effects that lay within the probe's interval. */
  intervalsHeld: Hits;
  /** The probe's verdicts other than `cannot-tell` that had the measured effect's sign. */
  verdicts: Hits;
  /** The mean distance from its expected change to the measured effect. */
  meanError: number;
  /** The mean rank correlation of one seed's effects with those of the others. */
  seedAgreement: number;
}

function hitsOf(outcomes: readonly (boolean | number)[]): Hits {
  return { right: outcomes.reduce<number>((sum, outcome) => sum + Number(outcome), 0), of: outcomes.length };
}

function recordOf(
  name: string,
  pairs: MeasuredPair[],
  predict: (pair: MeasuredPair) => number,
): PredictorRecord {
  const points = pairs.map((pair) => ({ pair, guess: predict(pair), effect: pair.effect.mean }));
  const correlationOf = (some: typeof points): number =>
    rankCorrelation(
      some.map(({ guess }) => guess),
      some.map(({ effect }) => effect),
    );
  const stream = randomStream(0, "track-record");
  const resampled = Array.from({ length: RESAMPLES }, (_, index) => {
    const random = stream(index);
    return correlationOf(points.map(() => points[random.int(0, points.length - 1)]!));
  });
  const rivals = points.flatMap((better) =>
    points
      .filter((worse) => worse.pair.target === better.pair.target && worse.effect < better.effect)
      .map((worse) => (1 + Math.sign(better.guess - worse.guess)) / 2),
  );
  const signsWhere = (counts: (pair: MeasuredPair) => boolean): Hits =>
    hitsOf(points.filter(({ pair }) => counts(pair)).map(({ guess, effect }) => guess > 0 === effect > 0));
  return {
    name,
    correlation: {
      mean: correlationOf(points),
      low: quantile(resampled, 0.025)!,
      high: quantile(resampled, 0.975)!,
    },
    signs: signsWhere(isClear),
    agreedSigns: signsWhere(({ effect }) => effect.bySeed.every((value) => value * effect.mean > 0)),
    orders: hitsOf(rivals),
  };
}

function seedAgreement(pairs: MeasuredPair[]): number {
  const seeds = pairs.map(({ effect }) => effect.bySeed);
  return meanOf(
    seeds[0]!.map((_, seed) =>
      rankCorrelation(
        seeds.map((values) => values[seed] ?? 0),
        seeds.map((values) => meanOf(values.toSpliced(seed, 1))),
      ),
    ),
  );
}

/** Only `helps` foretells a gain, and `inconclusive` ranks above the verdicts that deny one. */
function labelScore({ labelVerdict }: MeasuredPair): number {
  return labelVerdict === "helps" ? 1 : labelVerdict === "inconclusive" ? 0 : -1;
}

export function trackRecordOf(matrix: TransferMatrix): TrackRecord {
  const pairs = matrix.pairs.filter(({ heldOut }) => heldOut);
  const design = matrix.pairs.filter(({ heldOut }) => !heldOut);
  const predict = predictorOf(matrix);
  const fromOverlap = fitLine(
    design.map(({ overlap }) => overlap),
    design.map(({ effect }) => effect.mean),
  );
  const foretold = pairs.map(({ reading, effect }) => ({ ...predict(reading), effect: effect.mean }));
  return {
    pairs: pairs.length,
    probe: recordOf("The probe", pairs, ({ reading }) => predict(reading).change.mean),
    labels: recordOf("Step labels", pairs, labelScore),
    others: [
      recordOf("N-gram overlap", pairs, ({ overlap }) => fromOverlap(overlap).mean),
      recordOf("Always helps", pairs, () => 1),
      recordOf("Never helps", pairs, () => -1),
    ],
    intervalsHeld: hitsOf(
      foretold.map(({ change, effect }) => change.low <= effect && effect <= change.high),
    ),
    verdicts: hitsOf(
      foretold
        .filter(({ verdict }) => verdict !== "cannot-tell")
        .map(({ verdict, effect }) => (verdict === "helps") === effect > 0),
    ),
    meanError: meanOf(foretold.map(({ change, effect }) => Math.abs(change.mean - effect))),
    seedAgreement: seedAgreement(pairs),
  };
}
