import { passAt1, signalShare } from "@crosstrain/rewards";
import type { CandidateAdvice } from "./advice.ts";
import type { TaskTally } from "./tally.ts";

export function solvabilityOf({
  problems: tallies,
  cutOff,
  problemsAtBest,
}: TaskTally): CandidateAdvice["solvability"] {
  const problems = [...tallies];
  if (problems.length === 0) return { status: "unmeasured" };
  const { value, low, high } = passAt1(problems);
  // A single try says nothing of whether a group of them would differ.
  const groups = problems.filter(({ samples }) => samples > 1);
  const rollouts = problems.reduce((sum, { samples }) => sum + samples, 0);
  return {
    status: "measured",
    passAt1: value,
    interval: [low, high],
    problems: problems.length,
    rollouts,
    gradientShare: groups.length === 0 ? null : signalShare(groups),
    ...(cutOff > 0 && { cutOff: { share: cutOff / rollouts, highIfSolved: passAt1(problemsAtBest).high } }),
  };
}
