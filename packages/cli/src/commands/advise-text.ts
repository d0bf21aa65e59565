import {
  type Advice,
  type CandidateAdvice,
  type StepTransition,
  SOLVABILITY_THRESHOLD_BASIS,
  varietyInWords,
} from "@crosstrain/advisor";
import { counted, percent, whole } from "@crosstrain/core";
import { print, printTable } from "../terminal.ts";
import { rateText } from "./rate-text.ts";

const MAX_LISTED = 10;

/** Names and labels are the user's: one that is empty or holds a line break must not pass for our own text. */
function plain(text: string): string {
  return text !== "" && text === text.trim() && !/[\n\t,→]/.test(text) ? text : JSON.stringify(text);
}

function someSteps(labels: readonly string[]): string {
  const rest = labels.length - MAX_LISTED;
  const shown = labels.slice(0, MAX_LISTED).map(plain);
  return `${shown.join(", ")}${rest > 0 ? ` and ${whole(rest)} more` : ""}`;
}

function someTransitions(transitions: readonly StepTransition[]): string[] {
  const rest = transitions.length - MAX_LISTED;
  const shown = transitions.slice(0, MAX_LISTED).map(({ from, to }) => `  ${plain(from)} → ${plain(to)}`);
  return rest > 0 ? [...shown, `  and ${whole(rest)} more (--json lists all)`] : shown;
}

function passRate({ solvability }: CandidateAdvice): string {
  if (solvability.status === "unmeasured") return "unmeasured";
  const [low, high] = solvability.interval;
  const cutOff = solvability.cutOff ? `, ${percent(solvability.cutOff.share)} cut off` : "";
  return `${rateText({ mean: solvability.passAt1, low, high })}${cutOff}`;
}

function subSkillLines({ subSkills: { shared, missing } }: CandidateAdvice): string[] {
  const lines = [
    `Shares ${shared.length} of ${counted(shared.length + missing.length, "step")}: ${someSteps(shared)}`,
  ];
  return missing.length > 0 ? [...lines, `Lacks: ${someSteps(missing)}`] : lines;
}

function coverageLines({ coverage }: CandidateAdvice): string[] {
  const { targetAlone, withCandidate } = coverage.longestUncoveredRun;
  const part = (who: string, { transitions, share }: typeof coverage.target): string[] => {
    if (transitions.length === 0) return [];
    const size = `${counted(transitions.length, "transition")}, ${percent(share)} of all moves`;
    return [`${who} (${size}):`, ...someTransitions(transitions)];
  };
  return [
    `Regime: ${coverage.regime}. Longest uncovered run: ${whole(targetAlone)} without it, ${whole(withCandidate)} with it.`,
    ...part("Only it covers", coverage.candidateOnly),
    ...part("Neither covers", coverage.neither),
  ];
}

function solvabilityLines(candidate: CandidateAdvice): string[] {
  const { solvability } = candidate;
  if (solvability.status === "unmeasured") return ["Unmeasured: no rollouts."];
  const { rollouts, problems, gradientShare } = solvability;
  return [
    `pass@1 ${passRate(candidate)}, from ${counted(rollouts, "rollout")} of ${counted(problems, "problem")}.`,
    gradientShare === null
      ? "No problem was tried twice, so the share of groups that carry a gradient is unknown."
      : `${percent(gradientShare)} of rollout groups carry a gradient.`,
  ];
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.map((line, i) => `  ${(i === 0 ? title : "").padEnd(13)}${line}`);
}

function details(candidate: CandidateAdvice): string {
  const variety = varietyInWords(candidate);
  return [
    `\n${plain(candidate.task)}: ${candidate.verdict}. ${candidate.reason}`,
    ...(candidate.unlabelled
      ? []
      : [
          ...section("Sub-skills", subSkillLines(candidate)),
          ...section("Coverage", coverageLines(candidate)),
          ...section("Variety", variety ? [variety] : []),
        ]),
    ...section("Solvability", solvabilityLines(candidate)),
  ].join("\n");
}

/** The ranking first, then each candidate's evidence. */
export async function printAdvice({ target, candidates, threshold }: Advice): Promise<void> {
  const lacking = target.transitions - target.coveredTransitions;
  const ownData =
    target.trainingExamples === 0
      ? "It has no training data of its own, as in RL, so every transition is in the gap."
      : `Its own training data covers ${counted(target.coveredTransitions, "transition")}, and leaves ${lacking === 0 ? "no gap" : `a gap of ${whole(lacking)}`}.`;
  await print(
    target.references === 0
      ? `Target: ${plain(target.task)}, which has no step labels.\n`
      : `Target: ${plain(target.task)}, with ${counted(target.references, "reference solution")}. They use ` +
          `${counted(target.steps, "distinct step")} and ${counted(target.transitions, "transition")} (pairs of neighbouring steps).\n${ownData}\n`,
  );
  await printTable(
    ["Candidate", "Verdict", "Shared steps", "Gap filled", "pass@1 (95% interval)"],
    candidates.map((candidate) => [
      plain(candidate.task),
      candidate.verdict,
      candidate.unlabelled
        ? "no labels"
        : `${whole(candidate.subSkills.shared.length)} of ${whole(target.steps)}`,
      candidate.unlabelled
        ? "no labels"
        : `${whole(candidate.coverage.candidateOnly.transitions.length)} of ${whole(lacking)}`,
      passRate(candidate),
    ]),
  );
  const covered = someTransitions(candidates[0]!.coverage.target.transitions);
  if (covered.length > 0 && lacking > 0)
    await print(["\nThe target's own data covers:", ...covered].join("\n"));
  for (const candidate of candidates) if (candidate.verdict !== "unrelated") await print(details(candidate));
  if (candidates.some(({ solvability }) => solvability.status === "measured")) {
    await print(
      `\npass@1 is held against ${percent(threshold)} (--threshold). ${SOLVABILITY_THRESHOLD_BASIS}`,
    );
  }
}
