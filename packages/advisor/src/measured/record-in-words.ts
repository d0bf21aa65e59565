/** The sentences that stand beside advice, and say how far to trust it. */
import { counted, whole } from "@crosstrain/core";
import { amountOf, percentOf } from "@crosstrain/results";
import { solvesNextToNone } from "./prediction.ts";
import type { ProbeAdvice, Ranged } from "./probe-advice.ts";
import { type Hits, type PredictorRecord, trackRecordOf } from "./track-record.ts";
import type { TransferMatrix } from "./transfer-matrix.ts";

export function hitsText({ right, of }: Hits): string {
  return `${right} of ${of}`;
}

export function correlationText({ mean, low, high }: Ranged): string {
  return `${mean.toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)})`;
}

function figuresOf(whose: string, { correlation, signs }: PredictorRecord, pairs: number): string {
  return (
    `On ${pairs} held-out pairs of tasks, ${whose} rank correlation with the measured effects was ` +
    `${correlationText(correlation)}, and it had the right sign for ${hitsText(signs)} clear effects.`
  );
}

export function predictionInWords({ target, study }: ProbeAdvice): string {
  return (
    `The expected change in accuracy on ${target.task}, in points, when ${study.model} learns worked solutions for ` +
    `${counted(study.steps, "step")} and ${percentOf(study.share)} of the rows come from the candidate. ` +
    `It is read off runs of ${counted(study.probeSteps, "step")}.`
  );
}

export function nextStepInWords({ candidates }: ProbeAdvice): string {
  const best = candidates[0]!;
  if (candidates.every(({ reading }) => solvesNextToNone(reading)))
    return "No run learnt the target, so the order rests on loss alone, and a study of this length may score nothing.";
  return best.change.mean > 0
    ? `${best.task} is the most promising.`
    : `No candidate is expected to beat the target alone. ${best.task} comes nearest.`;
}

function settingOf({ study }: TransferMatrix): string {
  return (
    `That was measured on ${study.model}, trained from random weights on worked solutions for ${whole(study.steps)} steps, ` +
    `with ${percentOf(study.share)} of the rows from the candidate. It is unmeasured for larger models and for RL.`
  );
}

export function probeRecordOf(matrix: TransferMatrix): string[] {
  const { probe, pairs, intervalsHeld, verdicts, meanError, seedAgreement } = trackRecordOf(matrix);
  return [
    figuresOf("the probe's", probe, pairs),
    `It was off by ${amountOf(meanError)} points on average. Its interval, whose width comes from noisier pairs, held the effect ${hitsText(intervalsHeld)} times, ` +
      `and it said “cannot tell” ${pairs - verdicts.of} times.`,
    `One seed of those studies agrees with the other seeds at ${seedAgreement.toFixed(2)}.`,
    settingOf(matrix),
  ];
}

export function labelRecordOf(matrix: TransferMatrix): string[] {
  const { labels, probe, pairs } = trackRecordOf(matrix);
  return [
    figuresOf("this method's", labels, pairs),
    settingOf(matrix),
    `With --probe the correlation was ${correlationText(probe.correlation)}.`,
  ];
}
