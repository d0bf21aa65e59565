import { passAt1, type ProblemTallies, signalShare } from "@crosstrain/rewards";
import type { CandidateAdvice } from "./advice.ts";

export function solvabilityOf(tallies: ProblemTallies): CandidateAdvice["solvability"] {
  const problems = [...tallies];
  if (problems.length === 0) return { status: "unmeasured" };
  const { value, low, high } = passAt1(problems);
  // A single try says nothing of whether a group of them would differ.
  const groups = problems.filter(({ samples }) => samples > 1);
  return {
    status: "measured",
    passAt1: value,
    interval: [low, high],
    problems: problems.length,
    rollouts: problems.reduce((sum, { samples }) => sum + samples, 0),
    gradientShare: groups.length === 0 ? null : signalShare(groups),
  };
}
