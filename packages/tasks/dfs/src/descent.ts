import { ENDING } from "./language.ts";
import type { SearchSpace } from "./search-space.ts";

/** One way from the root down to a leaf, with no backtrack. */
export interface Descent<State> {
  /** What follows the first `[STEP]`, up to the leaf's evaluation. */
  text: string;
  /** The words from the first `[STATE]` to the leaf. */
  wordCount: number;
  leaf: State;
}

export function descend<State>(space: SearchSpace<State>, choose: (state: State) => number): Descent<State> {
  let text = "";
  let wordCount = 0;
  for (let state = space.root; ;) {
    const move = choose(state);
    const next = space.apply(state, move);
    const shown = space.show(next);
    text += `${space.showMove(state, move)} [EVAL] ${shown}`;
    wordCount += 3 + space.wordCount(state) + space.stepLength + space.wordCount(next);
    if (space.outcome(next) !== "open") return { text, wordCount, leaf: next };
    text += ` [STATE] ${shown} [STEP] `;
    state = next;
  }
}

/** A completion that evaluates truly but never searches, as the no-skill baselines do. */
export function singleTry<State>(space: SearchSpace<State>, choose: (state: State) => number): string {
  const { text, leaf } = descend(space, choose);
  return `${text} ${space.outcome(leaf) === "solved" ? ENDING : "[RES] INVALID [END]"}`;
}
