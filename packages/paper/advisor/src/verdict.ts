import { counted, percent } from "@crosstrain/core";
import { ADVICE_VERDICTS, type CandidateAdvice } from "./advice.ts";
import { compareText } from "./coverage.ts";

type Criteria = Omit<CandidateAdvice, "task" | "verdict" | "reason">;

function fills({ candidateOnly, neither }: CandidateAdvice["coverage"]): string {
  const filled = candidateOnly.transitions.length;
  const lacking = filled + neither.transitions.length;
  const amount =
    filled < lacking ? `${filled} of the ${lacking}` : lacking === 1 ? "the one" : `all ${lacking}`;
  return `It covers ${amount} transition${lacking === 1 ? "" : "s"} that the target's data lacks`;
}

type Judgement = Pick<CandidateAdvice, "verdict" | "reason">;

/** What the base model's pass rate says on its own. The reason is a clause. */
function reachOf(
  solvability: Criteria["solvability"] & { status: "measured" },
  threshold: number,
): Judgement {
  const {
    interval: [low, high],
    cutOff,
  } = solvability;
  const bar = `the ${percent(threshold)} threshold`;
  if (low >= threshold)
    return { verdict: "meets-criteria", reason: `the base model's pass@1 clears ${bar}.` };
  if (high >= threshold) {
    const reason = `the interval of its pass@1 spans ${bar}. Rollouts of more problems would narrow it.`;
    return { verdict: "inconclusive", reason };
  }
  if (cutOff && cutOff.highIfSolved >= threshold) {
    const reason =
      `${percent(cutOff.share)} of its rollouts were cut off at the token limit, enough to explain a pass@1 ` +
      `below ${bar}. Sample again with more tokens.`;
    return { verdict: "inconclusive", reason };
  }
  return { verdict: "out-of-reach", reason: `the base model's pass@1 lies below ${bar}.` };
}

/** Without labels, only the third criterion can be judged, and it alone never meets them all. */
export function verdictWithoutLabels(who: string, { solvability }: Criteria, threshold: number): Judgement {
  const unknown = `${who} has no step labels, so what the two share is unknown.`;
  if (solvability.status === "unmeasured")
    return {
      verdict: "inconclusive",
      reason: `${unknown} Whether the base model can solve it is unmeasured.`,
    };
  const { verdict, reason } = reachOf(solvability, threshold);
  return {
    verdict: verdict === "meets-criteria" ? "inconclusive" : verdict,
    reason: `${unknown} As for solving it, ${reason}`,
  };
}

/** The first of the paper's three criteria that fails gives the verdict. */
export function verdictOf(
  { trainingExamples, subSkills, coverage, solvability }: Criteria,
  threshold: number,
): Judgement {
  if (subSkills.shared.length === 0) {
    const reason =
      trainingExamples === 0
        ? "The evidence holds no training data for it, so it shares no step with the target."
        : "Its data shares no step with the target's solutions.";
    return { verdict: "unrelated", reason };
  }
  if (coverage.candidateOnly.transitions.length === 0) {
    const shares = `It shares ${counted(subSkills.shared.length, "step")} with the target`;
    const reason =
      coverage.neither.transitions.length === 0
        ? `${shares}, but the target's own data leaves no gap.`
        : `${shares}, but covers no transition that the target's data lacks.`;
    return { verdict: "redundant", reason };
  }
  if (solvability.status === "unmeasured") {
    return {
      verdict: "meets-criteria",
      reason: `${fills(coverage)}. Whether the base model can solve it is unmeasured.`,
    };
  }
  const { verdict, reason } = reachOf(solvability, threshold);
  return { verdict, reason: `${fills(coverage)}, ${verdict === "meets-criteria" ? "and" : "but"} ${reason}` };
}

function surePassRate({ solvability }: CandidateAdvice): number {
  return solvability.status === "measured" ? solvability.interval[0] : -1;
}

/** Best first. The name settles a tie, so that the order of the evidence never matters. */
export function compareCandidates(a: CandidateAdvice, b: CandidateAdvice): number {
  const [addsA, addsB] = [a.coverage.candidateOnly, b.coverage.candidateOnly];
  return (
    ADVICE_VERDICTS.indexOf(a.verdict) - ADVICE_VERDICTS.indexOf(b.verdict) ||
    addsB.transitions.length - addsA.transitions.length ||
    addsB.share - addsA.share ||
    b.subSkills.shared.length - a.subSkills.shared.length ||
    surePassRate(b) - surePassRate(a) ||
    compareText(a.task, b.task)
  );
}
