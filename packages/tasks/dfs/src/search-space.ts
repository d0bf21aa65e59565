/** `dead` is a leaf that is not the goal. An `open` state may still lead nowhere. */
export type Outcome = "open" | "dead" | "solved";

interface Notation<State> {
  /** The word after `[GOAL]`. */
  readonly goal: string;
  readonly root: State;
  /** The number of words after `[STEP]`. */
  readonly stepLength: number;
  /** The canonical words of a state. A solved state is one word. */
  show(state: State): string;
  outcome(state: State): Outcome;
}

/** One problem as a writer of traces sees it. A move is a number whose meaning is the family's own. */
export interface SearchSpace<State> extends Notation<State> {
  /** The moves that the teacher tries from an open state, in its order. There is at least one. */
  moves(state: State): number[];
  apply(state: State, move: number): State;
  showMove(state: State, move: number): string;
  /** The number of words in `show(state)`. */
  wordCount(state: State): number;
  isSolvable(state: State): boolean;
}

/** One problem as the verifier sees it: every legal step, not only the teacher's. */
export interface SearchRules<State> extends Notation<State> {
  /** The state after a step from an open state, or undefined if the step is illegal. */
  play(state: State, step: readonly string[]): State | undefined;
  /** Every step that `play` takes. Asked only after a fault, to find its first word. */
  legalSteps(state: State): string[][];
  /**
   * Compares by meaning. Gives undefined if the words describe the state, or else the index of the first
   * word that no true description could have there, which is `words.length` if they only stop short.
   */
  mismatch(state: State, words: readonly string[]): number | undefined;
  /** Whether a word could be part of some state of this family. */
  isStateWord(word: string): boolean;
}
