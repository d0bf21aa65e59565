/**
 * Accuracy on a few validation problems is noisy, and a search would fit their luck. Their loss moves with every token,
 * so half of a run's figure is the accuracy that its loss stands for.
 */
import type { MixRun } from "@crosstrain/mixing";
import { meanOf, sumOf } from "@crosstrain/results";

const LOSS_WEIGHT = 0.5;

/** The evaluation that measures the loss on another's problems. */
export const lossTwinOf = (evaluation: string): string => `${evaluation} (loss)`;

function guide(runs: MixRun[], evaluation: string): MixRun[] {
  const losses = runs.map(({ metrics }) => Math.log(metrics[lossTwinOf(evaluation)]!));
  if (!losses.every(Number.isFinite)) return runs;
  const values = runs.map(({ metrics }) => metrics[evaluation]!);
  const [loss, value] = [meanOf(losses), meanOf(values)];
  const slope =
    sumOf(losses.map((each, run) => (each - loss) * (values[run]! - value))) /
    sumOf(losses.map((each) => (each - loss) ** 2));
  // The line is fitted to these runs, so a loss that says nothing of their accuracy changes no ranking.
  if (!(slope < 0)) return runs;
  return runs.map((run, place) => {
    const expected = value + slope * (losses[place]! - loss);
    const guided = values[place]! + LOSS_WEIGHT * (expected - values[place]!);
    return { ...run, metrics: { ...run.metrics, [evaluation]: guided } };
  });
}

/** Evaluations whose loss was not measured stay as they are, and with none the same list comes back. */
export const guidedRuns = (runs: MixRun[], evaluations: string[]): MixRun[] =>
  evaluations.reduce(guide, runs);
