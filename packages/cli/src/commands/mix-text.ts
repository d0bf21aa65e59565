import { counted, percent } from "@crosstrain/core";
import type { GuardCheck, Interval, Mix, MixTarget, SourceWorth } from "@crosstrain/mixing";
import { print, printTable } from "../terminal.ts";

export interface MixAdvice {
  targets: MixTarget[];
  runs: number;
  mix: Mix;
  expected: Interval;
  guards: GuardCheck[];
  next: Mix[];
  worth: SourceWorth[];
  rankCorrelation: number;
  predicted?: Interval[];
}

/** Shows the interval's width to two digits, and no more. */
function inWords({ mean, low, high }: Interval): string {
  const decimals = high > low ? Math.min(12, Math.max(0, 1 - Math.floor(Math.log10(high - low)))) : 2;
  return `${mean.toFixed(decimals)} (${low.toFixed(decimals)} to ${high.toFixed(decimals)})`;
}

const shareInWords = (share: number): string =>
  share === 0 ? "-" : share < 0.0005 ? "<0.1%" : percent(share);

export async function printMixAdvice(advice: MixAdvice): Promise<void> {
  const { targets, runs, mix, expected, guards, next, worth, rankCorrelation, predicted } = advice;
  const objective = targets.length === 1 ? targets[0]!.metric : `the mean of ${targets.length} metrics`;
  await print(
    `The best mix to ${targets[0]!.direction} ${objective}, from ${counted(runs, "run")}, is predicted at ${inWords(expected)}.`,
  );
  for (const { metric, keep, limit, expected: value, isKept } of guards)
    await print(
      `Guard ${metric} ${keep === "atMost" ? "<=" : ">="} ${limit} is ${isKept ? "kept" : "not kept"}: ${inWords(value)}.`,
    );
  await print("");
  await printTable(
    ["Source", "Best mix", "Worth", "At", ...next.map((_, i) => `Next ${i + 1}`)],
    worth
      .toSorted((a, b) => mix[b.source]! - mix[a.source]! || b.gain.mean - a.gain.mean)
      .map(({ source, share, gain }) => [
        source,
        shareInWords(mix[source]!),
        inWords(gain),
        shareInWords(share),
        ...next.map((run) => shareInWords(run[source]!)),
      ]),
  );
  await print(
    "\nWorth is the gain from a source at the share shown, against none. Brackets hold 95% intervals.",
  );
  if (Number.isFinite(rankCorrelation))
    await print(
      `Predicted against measured, leaving each run out: rank correlation ${rankCorrelation.toFixed(3)}.`,
    );
  await print("Train the mix on fresh seeds before you rely on it.");
  if (predicted) await print("");
  for (const [i, each] of (predicted ?? []).entries()) await print(`Mix ${i + 1}: ${inWords(each)}`);
}
