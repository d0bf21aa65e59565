import type { Configurable, Level, Random, Range, Settings } from "@crosstrain/core";

/** A move, with the state that it was made in. */
export interface Turn<State> {
  state: State;
  move: string;
}

/**
 * A search family as its rules. States and moves are written as words with one space between them, and no word
 * holds a square bracket. Every move must bring the end nearer, so that no state comes twice on one path.
 */
export interface SearchFamilyRules<State, S extends Settings> extends Omit<Configurable<S>, "vocabulary"> {
  /** Such as `maze`, for the tasks `maze/trace` and `maze/answer`. */
  readonly name: string;
  /** The rows' `ability`. Default `logic`. */
  readonly ability?: string;
  /** Stands above the state in the answer view. It explains the notation, and says what an answer lists. */
  readonly question: string;
  /** A written state, shown in error messages. */
  readonly example: string;
  /**
   * Says that the words `a` to `z` are names with no meaning but their order, and that `,` and `;` separate.
   * Recipes can then spell them from the pool that families share.
   */
  readonly sharesSpelling?: boolean;
  /** A level's default for the setting `backtracks`, which keeps the problems that take so many. Default: 0 to 12. */
  readonly backtracks?: Readonly<Partial<Record<Level, Range>>>;

  /** One try at a problem. One that cannot be solved is dropped, and so is `undefined`. */
  draw(random: Random, settings: S): State | undefined;
  /** The moves that the teacher tries, in order, all of one number of words. A state with none is a dead end. */
  moves(state: State): string[];
  /** All that the verifier allows. Default: `moves`. */
  legalMoves?(state: State): string[];
  /** A new state, or `true` at the goal, or `false` at a dead end. */
  apply(state: State, move: string): State | boolean;
  write(state: State): string;
  /** A text that does not come back from `write` unchanged is refused, so this need not check spacing. */
  read(text: string): State | undefined;
  /** Every word that states and moves can hold under these settings. */
  vocabulary(settings: S): readonly string[];
  /** Default: the number of words. */
  size?(state: State): number;

  /** A final answer as people would give it. Default: the moves, in a legal order, up to the goal. */
  readonly answer?: {
    /** The items of the answer that a descent gives. */
    write(turns: readonly Turn<State>[]): string[];
    /** `words` are the answer's, without punctuation. */
    isRight(root: State, words: readonly string[]): boolean;
  };
}
