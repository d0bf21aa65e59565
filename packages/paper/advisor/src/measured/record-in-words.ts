/** The sentences that stand beside advice, and say how far to trust it. */
import { counted, whole } from "@crosstrain/core";
import { amountOf, percentOf, proxyRecordInWords } from "@crosstrain/results";
import type { ProbeAdvice } from "./probe-advice.ts";
import { seedSpread, solvesNextToNone } from "./screening.ts";
import type { MeasuredPair, TransferMatrix } from "./transfer-matrix.ts";

export function predictionInWords({ target, study }: ProbeAdvice): string {
  return (
    `The expected change in accuracy on ${target.task}, in points, when ${study.model} learns worked solutions for ` +
    `${counted(study.steps, "step")} and ${percentOf(study.share)} of the rows come from the candidate. ` +
    `It is read off one run a side, of ${counted(study.probeSteps, "step")}.`
  );
}

export function nextStepInWords({ candidates }: ProbeAdvice): string {
  const best = candidates[0]!;
  if (candidates.every(({ reading }) => solvesNextToNone(reading)))
    return "No run learnt the target, so the order says little, and a study of this length may score nothing.";
  return best.change.mean > 0
    ? `${best.task} is the most promising.`
    : `No candidate is expected to beat the target alone. ${best.task} comes nearest.`;
}

const quoted = (path: string): string =>
  /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;

/** What finds and confirms the best mix, from the probe's own runs on. Advice of version 1 names a plain study. */
export function confirmingCommand({ confirmWith, searchFolder }: ProbeAdvice): string {
  return searchFolder === undefined
    ? `crosstrain study ${quoted(confirmWith)}`
    : `crosstrain mix ${quoted(confirmWith)} --out ${quoted(searchFolder)}`;
}

export function screeningLimits(): string[] {
  return [
    `One seed cannot show how seeds differ. So the interval allows for the ${amountOf(seedSpread())} points by which effects on the small GPT varied between seeds in the transfer matrix, and for the choice of problems.`,
    `The probe's model is a proxy for any larger one. ${proxyRecordInWords()}`,
  ];
}

export function matrixSetting({ study }: TransferMatrix): string {
  return (
    `That was measured on ${study.model}, trained from random weights on worked solutions for ${whole(study.steps)} steps, ` +
    `with ${percentOf(study.share)} of the rows from the candidate. It is unmeasured for larger models and for RL.`
  );
}

/** How the advice from step labels fared where the effects were measured. */
export function labelRecordOf(matrix: TransferMatrix): string[] {
  const { pairs } = matrix;
  const gains = (some: MeasuredPair[]): string =>
    `${some.filter(({ effect }) => effect.mean > 0).length} of the ${some.length}`;
  const met = pairs.filter(({ labelVerdict }) => labelVerdict === "meets-criteria");
  const others = pairs.filter((pair) => !met.includes(pair));
  return [
    `Of ${pairs.length} measured pairs of tasks, the mean run gained in ${gains(met)} that met the criteria, and in ${gains(others)} that did not or could not be judged.`,
    matrixSetting(matrix),
  ];
}
