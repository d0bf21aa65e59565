/** What a condition's validation curves say of the moment at which its training ended. */
import { joinCurves, type LearningCurve } from "./curve-outcomes.ts";
import { meanOf } from "./moments.ts";
import { isLossCurve } from "./outcomes.ts";
import type { StudyEvaluation, StudyResults, StudyStageRun } from "./study-results.ts";

type Trained = Pick<StudyResults, "stages"> & { conditions: { name: string; stages: string[] }[] };
type Target = Pick<StudyEvaluation, "task" | "config" | "level" | "metric">;

/** Over the last quarter of training: in accuracy, or as a share of the loss. */
const STILL_IMPROVING = 0.02;

/**
 * Whether a curve follows an evaluation's own metric on validation problems. A curve is named after its task, or after
 * its config where a stage validates on several that share the task.
 */
export function followsTarget(curve: string, { task, config, level, metric }: Target): boolean {
  return [task, config].some((source) => {
    if (source === undefined) return false;
    if (metric?.kind === "loss") return curve === `validation/bitsPerByte/${source}`;
    const [, ofSource, ofLevel] = /^validation\/(.+)\/([^/]*)\/accuracy$/.exec(curve) ?? [];
    return (
      curve === `validation/accuracy/${source}` || (ofSource === source && (!level || ofLevel === level))
    );
  });
}

function lastRuns({ conditions, stages }: Trained, condition: string): StudyStageRun[] {
  const last = conditions.find(({ name }) => name === condition)?.stages.at(-1);
  return stages.find(({ id, parent }) => id === last && parent)?.runs ?? [];
}

/** The mean over seeds, with more being better. A loss is given as a share of its last value. */
function meanCurve(runs: StudyStageRun[], target: Target): LearningCurve["points"] {
  const all = runs.flatMap(({ curves }) => curves);
  const isLoss = target.metric?.kind === "loss";
  const own = all.filter(({ metric }) => followsTarget(metric, target));
  // Older stages kept their validation loss in other units, under other names.
  const other = all.filter(({ metric }) => isLoss && metric.startsWith("validation/") && isLossCurve(metric));
  const { points } = joinCurves([{ steps: 0, curves: own.length > 0 ? own : other }]);
  return isLoss ? points.map(({ step, value }) => ({ step, value: -value / points.at(-1)!.value })) : points;
}

/** Whether it was measured at its last step, with no curve to show whether it had passed its best by then. */
export function isUnwatched(trained: Trained, condition: string, target: Target): boolean {
  const runs = lastRuns(trained, condition).filter(({ keptStep }) => keptStep === undefined);
  return runs.length > 0 && meanCurve(runs, target).length === 0;
}

/** How far a condition that kept its last weights had fallen from its best: in accuracy, or as a share of its loss. */
export function fallFromBest(trained: Trained, condition: string, target: Target): number {
  const runs = lastRuns(trained, condition).filter(({ keptStep }) => keptStep === undefined);
  const values = meanCurve(runs, target).map(({ value }) => value);
  return values.length === 0 ? 0 : Math.max(...values) - values.at(-1)!;
}

/** Each run by itself, since some may have stopped early. */
export function wasStillImproving(trained: Trained, condition: string, target: Target): boolean {
  const gains = lastRuns(trained, condition).map((run) => {
    const points = meanCurve([run], target);
    const split = points.findIndex(({ step }) => step > 0.75 * points.at(-1)!.step);
    const values = points.map(({ value }) => value);
    return split < 2 ? 0 : meanOf(values.slice(split)) - Math.max(...values.slice(0, split));
  });
  return meanOf(gains) > STILL_IMPROVING;
}
