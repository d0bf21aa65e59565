import type { Solution, Unsolved } from "@crosstrain/core";
import { ENDING } from "./language.ts";
import type { SearchSpace } from "./search-space.ts";
import { START_TOKENS } from "./settings.ts";

export interface TraceLimits {
  budget: number;
  maxTokens: number;
}

/** A state on the way to the goal, with the moves that the search tries there before the right one. */
interface Fork<State> {
  state: State;
  deadMoves: number[];
  move: number;
  next: State;
}

/** The start token, `[GOAL] g [BUDGET] b` and `[RES] VALID [END]`. */
const FRAME_TOKENS = START_TOKENS + 4 + 3;

/** The length of a trace that goes straight to the goal, from the word counts of its open states. */
export function directTraceTokens(stepLength: number, stateWords: readonly number[]): number {
  // Each state stands after [STATE] and, but for the first, after [EVAL]. The goal is one word.
  const words = stateWords.reduce((sum, count) => sum + 2 * count + 3 + stepLength, 0);
  return FRAME_TOKENS + words - stateWords[0]! + 1;
}

class TraceWriter<State> {
  text = "";
  shortened = false;

  /** `spareTokens` is what is left for dead branches once the way to the goal is paid for. */
  constructor(
    private readonly space: SearchSpace<State>,
    private budget: number,
    private spareTokens: number,
  ) {}

  /** Ends with a `[STEP]` that awaits its move, unless the goal is reached. */
  writeFork({ state, deadMoves, move, next }: Fork<State>): void {
    const { space } = this;
    const returning = deadMoves.length > 0 ? this.returnTo(state) : "";
    for (const deadMove of deadMoves) {
      const { text, budget, spareTokens } = this;
      this.spareTokens -= this.returnTokens(state);
      if (this.writeDeadBranch(state, deadMove)) {
        this.text += returning;
      } else {
        this.text = text;
        this.budget = budget;
        this.spareTokens = spareTokens;
        this.shortened = true;
      }
    }
    const shown = space.show(next);
    const rest = space.outcome(next) === "solved" ? ENDING : `[STATE] ${shown} [STEP] `;
    this.text += `${space.showMove(state, move)} [EVAL] ${shown} ${rest}`;
  }

  /** Searches the whole branch and climbs out of it. Gives false as soon as it cannot fit. */
  private writeDeadBranch(state: State, move: number): boolean {
    const { space } = this;
    if (this.budget === 0) return false;
    const next = space.apply(state, move);
    const outcome = space.outcome(next);
    const words = space.wordCount(next);
    // [STEP] … [EVAL] …, then [RES] INVALID or [STATE] …, and at last [BACKTRACK] [BUDGET] n.
    this.spareTokens -= 2 + space.stepLength + words + (outcome === "open" ? 1 + words : 2) + 3;
    if (this.spareTokens < 0 || outcome === "solved") return false;

    const moves = outcome === "open" ? space.moves(next) : undefined;
    // Each move needs a backtrack, and so does leaving this state.
    if (moves && moves.length >= this.budget) return false;

    const shown = space.show(next);
    this.text += `${space.showMove(state, move)} [EVAL] ${shown}`;
    if (!moves) {
      this.text += " [RES] INVALID";
    } else {
      this.spareTokens -= (moves.length - 1) * this.returnTokens(next);
      const returning = moves.length > 1 ? this.returnTo(next) : "";
      for (let i = 0; i < moves.length; i++) {
        this.text += i === 0 ? ` [STATE] ${shown} [STEP] ` : returning;
        if (!this.writeDeadBranch(next, moves[i]!)) return false;
      }
    }
    if (this.budget === 0) return false;
    this.text += ` [BACKTRACK] [BUDGET] ${--this.budget}`;
    return true;
  }

  private returnTo(state: State): string {
    return ` [GOAL] ${this.space.goal} [STATE] ${this.space.show(state)} [STEP] `;
  }

  /** The `[STEP]` is counted with its move. */
  private returnTokens(state: State): number {
    return 3 + this.space.wordCount(state);
  }
}

function findFork<State>(space: SearchSpace<State>, state: State): Fork<State> | undefined {
  const deadMoves: number[] = [];
  for (const move of space.moves(state)) {
    const next = space.apply(state, move);
    if (space.isSolvable(next)) return { state, deadMoves, move, next };
    deadMoves.push(move);
  }
  return undefined;
}

/**
 * Writes a depth-first search as the continuation of its prompt. A dead branch is searched whole, or skipped
 * whole if it would pass a limit, so a trace never leaves a state that still has moves to try.
 */
export function teach<State>(space: SearchSpace<State>, limits: TraceLimits): Solution | Unsolved {
  if (space.outcome(space.root) !== "open") return { unsolved: "unsolvable" };
  const forks: Fork<State>[] = [];
  const stateWords: number[] = [];
  let spareTokens = 0;
  for (let state = space.root; space.outcome(state) === "open";) {
    stateWords.push(space.wordCount(state));
    spareTokens = limits.maxTokens - directTraceTokens(space.stepLength, stateWords);
    if (spareTokens < 0) return { unsolved: "too_large" };
    const fork = findFork(space, state);
    if (!fork) return { unsolved: "unsolvable" };
    forks.push(fork);
    state = fork.next;
  }

  const writer = new TraceWriter(space, limits.budget, spareTokens);
  for (const fork of forks) writer.writeFork(fork);
  return { text: writer.text, shortened: writer.shortened };
}
