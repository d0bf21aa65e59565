/** Joint horizon coverage: the Y-graph's coverage sets, with transitions between labels for its vertices. */
import { transferRegime } from "@crosstrain/theory";
import type { CandidateAdvice, StepTransition } from "./advice.ts";
import type { Tally, TaskTally } from "./tally.ts";

/** The target's references, against its own training data. Worked out once for all candidates. */
export interface TargetPath {
  tally: Tally;
  /** Commonest first. */
  transitions: { index: number; transition: StepTransition }[];
  covered: TaskTally["trainedTransitions"];
  longestUncoveredRun: number;
}

/** By code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

function longestUncoveredRun(tally: Tally, covers: (transition: number) => boolean): number {
  let longest = 0;
  for (const { transitions } of tally.trajectories.values()) {
    let run = 0;
    for (const transition of transitions) {
      run = covers(transition) ? 0 : run + 1;
      longest = Math.max(longest, run);
    }
  }
  return longest;
}

export function targetPathOf(tally: Tally, { trainedTransitions: covered }: TaskTally): TargetPath {
  const counts = new Map<number, number>();
  for (const { transitions, copies } of tally.trajectories.values()) {
    for (const index of transitions) counts.set(index, (counts.get(index) ?? 0) + copies);
  }
  const transitions = [...counts]
    .map(([index, count]) => {
      const [from, to] = tally.transitions[index]!;
      return { index, transition: { from: tally.labels[from]!, to: tally.labels[to]!, count } };
    })
    .sort(
      ({ transition: a }, { transition: b }) =>
        b.count - a.count || compareText(a.from, b.from) || compareText(a.to, b.to),
    );
  const longest = longestUncoveredRun(tally, (index) => covered.has(index));
  return { tally, transitions, covered, longestUncoveredRun: longest };
}

function movesIn(transitions: readonly StepTransition[]): number {
  return transitions.reduce((sum, { count }) => sum + count, 0);
}

export function coverageOf(path: TargetPath, { trainedTransitions }: TaskTally): CandidateAdvice["coverage"] {
  const byTarget = (index: number): boolean => path.covered.has(index);
  const byCandidate = (index: number): boolean => trainedTransitions.has(index);
  const byEither = (index: number): boolean => byTarget(index) || byCandidate(index);
  const those = (where: (index: number) => boolean): StepTransition[] =>
    path.transitions.filter(({ index }) => where(index)).map(({ transition }) => transition);
  const allMoves = movesIn(those(() => true));
  const part = (where: (index: number) => boolean): CandidateAdvice["coverage"]["target"] => {
    const transitions = those(where);
    return { share: allMoves === 0 ? 0 : movesIn(transitions) / allMoves, transitions };
  };
  const covered = {
    joint: those(byEither).length,
    target: those(byTarget).length,
    auxiliary: those(byCandidate).length,
  };
  return {
    regime: transferRegime(covered, path.transitions.length),
    target: part(byTarget),
    candidateOnly: part((index) => byCandidate(index) && !byTarget(index)),
    neither: part((index) => !byEither(index)),
    longestUncoveredRun: {
      targetAlone: path.longestUncoveredRun,
      withCandidate: longestUncoveredRun(path.tally, byEither),
    },
  };
}
