/** The one recommendation: the candidate that does best on validation problems, if the test problems and guards confirm it. */
import type { Candidate } from "./design.ts";
import { rounded } from "./moments.ts";
import { betterSign } from "./outcomes.ts";
import type { StudyComparison, StudyRecommendation } from "./study-results.ts";
import { isBetter } from "./verdicts.ts";

/** All that is known of one candidate. */
export interface Trial {
  candidate: Candidate;
  /** On validation problems, with more being better. */
  standing: number;
  /** Parts two of one median, which few problems often give, so that their order in a file does not. */
  meanGain: number;
  /** The standing of its control. */
  level: number;
  /** Against its control, on the test problems. */
  confirmation: StudyComparison;
  /** Undefined for a guard that it has no run on. */
  guards: (StudyComparison | undefined)[];
  /** In accuracy, where the targets are judged by loss and have answers. */
  answers?: StudyComparison;
  /** How much better its control was at its best checkpoint. */
  overfit?: number;
  /** The filler against the control, and the candidate against the filler. */
  filler?: { gain: StudyComparison; lead: StudyComparison };
}

type Obstacle = NonNullable<StudyRecommendation["obstacle"]>;

const gainOf = ({ difference, outcome }: StudyComparison, of: "median" | "mean" = "median"): number =>
  betterSign(outcome) * difference[of];

/**
 * By how much a candidate must lead the filler. Any rows lower the loss of a small target by putting off overfitting,
 * and junk can do so a little better than filler, so a loss must gain twice as much.
 */
export function fillerMargin(fillerGain: number, outcome: StudyComparison["outcome"]): number {
  return outcome?.kind === "loss" ? Math.abs(fillerGain) : 0;
}

function breaksGuard({ guards }: Trial, of: "median" | "mean" = "median"): boolean {
  return guards.some((each) => each && gainOf(each, of) < -each.guard!.tolerance);
}

function obstacleOf(trial: Trial, others: Trial[]): Obstacle | undefined {
  const { confirmation, guards, filler } = trial;
  if (guards.some((each) => each?.guard!.verdict === "fails")) return "guard-fails";
  if (confirmation.verdict === "unclear") return "unclear";
  if (!isBetter(confirmation)) return "no-gain";
  const isOutdone = ({ candidate, level }: Trial): boolean =>
    candidate.control !== trial.candidate.control && level > trial.standing;
  if (others.some(isOutdone)) return "better-control";
  const { low, high } = confirmation.difference;
  if (Math.min(Math.abs(low), Math.abs(high)) <= (trial.overfit ?? 0)) return "overfitted-control";
  if (guards.some((each) => each?.guard!.verdict !== "holds")) return "guard-unclear";
  // Verdicts speak of the median run, which says nothing of the runs that fail.
  if (gainOf(confirmation, "mean") <= 0 || breaksGuard(trial, "mean")) return "collapses";
  // Rows with wrong answers still teach the wording of a reply, and so lower its loss.
  if (trial.answers && !isBetter(trial.answers)) return "answers";
  if (!filler || gainOf(filler.gain) <= 0) return undefined;
  const margin = fillerMargin(gainOf(filler.gain), confirmation.outcome);
  return isBetter(filler.lead) && gainOf(filler.lead) > margin ? undefined : "filler";
}

/** Best first. One that seems to break a guard comes after all that do not. */
export function ranked(trials: Trial[]): Trial[] {
  return trials.toSorted(
    (a, b) =>
      Number(breaksGuard(a)) - Number(breaksGuard(b)) ||
      rounded(b.standing - a.standing) ||
      b.meanGain - a.meanGain,
  );
}

/** `isAhead` says whether the validation problems tell the first candidate from the second. */
export function recommend(
  trials: Trial[],
  isAhead: (best: Candidate, other: Candidate) => boolean,
): StudyRecommendation {
  const [best, ...others] = ranked(trials) as [Trial, ...Trial[]];
  const { candidate, confirmation, answers, filler } = best;
  const { filler: fillerName, ...chosen } = candidate;
  const obstacle = obstacleOf(best, others);
  return {
    ...chosen,
    recommended: obstacle === undefined,
    obstacle,
    confirmation: confirmation.name,
    answers: answers?.difference,
    tied: others
      .filter((other) => !breaksGuard(other) && !isAhead(candidate, other.candidate))
      .map((other) => other.candidate.condition),
    filler: filler && {
      condition: fillerName!,
      gain: filler.gain.difference.median,
      lead: filler.lead.difference,
      share: gainOf(confirmation) > 0 ? rounded(gainOf(filler.gain) / gainOf(confirmation)) : undefined,
    },
  };
}
