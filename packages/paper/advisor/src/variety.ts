/** Variety at the junction, which a transformer needs beside coverage and the paper's learner does not. */
import { counted } from "@crosstrain/core";
import { type CandidateAdvice, MOST_WAYS_IN } from "./advice.ts";
import type { TargetPath } from "./coverage.ts";
import type { TaskTally } from "./tally.ts";

/** The junction is the commonest transition of the gap that the candidate covers. */
export function waysInOf(path: TargetPath, { trainedTransitions }: TaskTally): number | undefined {
  const junction = path.transitions.find(
    ({ index }) => trainedTransitions.has(index) && !path.covered.has(index),
  );
  return junction && trainedTransitions.get(junction.index)!.length;
}

export function varietyInWords({ waysIn }: CandidateAdvice): string | undefined {
  if (waysIn === undefined) return undefined;
  const ways = `It reaches the gap in ${counted(waysIn, "way")}${waysIn === MOST_WAYS_IN ? " or more" : ""}.`;
  return waysIn === 1 ? `${ways} On the Y-graph, one way carried over no new step.` : ways;
}
