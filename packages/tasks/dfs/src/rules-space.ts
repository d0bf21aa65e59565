import { InputError, quote, type Settings } from "@crosstrain/core";
import type { SearchFamilyRules } from "./family-rules.ts";
import { DEAD, isTruthLeaf, SOLVED } from "./language.ts";
import type { Outcome, SearchRules, SearchSpace } from "./search-space.ts";
import { AS_WRITTEN, type Spelling, spellingOf } from "./spelling.ts";

/** In UTF-16 code units. Every step rewrites the state, so longer ones would make scoring slow. */
const MAX_STATE_LENGTH = 4000;

/** The solver's limits, which only a problem from elsewhere reaches. */
const MAX_VISITS = 200_000;
const MAX_DEPTH = 500;

/** A state with what is known of it so far. Its moves are in the family's own spelling. */
export interface Position<State> {
  readonly outcome: Outcome;
  /** A leaf has none. */
  readonly state?: State;
  readonly moves: readonly string[];
  text?: string;
}

const GOAL: Position<never> = { outcome: "solved", moves: [], text: SOLVED };
const DEAD_END: Position<never> = { outcome: "dead", moves: [], text: DEAD };

const STATE_TEXT = /^[^\s[\]]+(?: [^\s[\]]+)*$/;

/** One problem of a family that is given by its rules, for both the teacher and the verifier. */
export class RulesSpace<State> implements SearchSpace<Position<State>>, SearchRules<Position<State>> {
  readonly goal = SOLVED;
  readonly root: Position<State>;
  readonly stepLength: number;
  /** The solver met a limit, so a state that it called unsolvable may not be. */
  gaveUp = false;
  private visits = 0;

  constructor(
    private readonly rules: SearchFamilyRules<State, Settings>,
    state: State,
    readonly spelling: Spelling = AS_WRITTEN,
  ) {
    this.root = this.positionOf(state);
    this.stepLength = this.root.moves[0]?.split(" ").length ?? 0;
  }

  /** From a first state in any spelling. Gives the cause for refusing it as a string. */
  static read<State>(rules: SearchFamilyRules<State, Settings>, text: unknown): RulesSpace<State> | string {
    const expected = `the state must be a text such as ${quote(rules.example, 200)}`;
    if (typeof text !== "string") return expected;
    if (text.length > MAX_STATE_LENGTH) return `the state passes the limit of ${MAX_STATE_LENGTH} characters`;
    if (!STATE_TEXT.test(text)) return expected;
    const spelling = rules.sharesSpelling ? spellingOf(text) : AS_WRITTEN;
    const state = rules.read(spelling.toOwn(text));
    if (state === undefined || spelling.fromOwn(rules.write(state)) !== text) return expected;
    const space = new RulesSpace(rules, state, spelling);
    if (space.root.outcome !== "open") return "no move can be made from the state";
    space.root.text = text;
    return space;
  }

  static of<State>(rules: SearchFamilyRules<State, Settings>, text: string): RulesSpace<State> {
    const space = RulesSpace.read(rules, text);
    if (typeof space !== "string") return space;
    throw new InputError(`In the ${rules.name} problem ${quote(text)}, ${space}.`);
  }

  private positionOf(state: State | boolean): Position<State> {
    if (typeof state === "boolean") return state ? GOAL : DEAD_END;
    const moves = this.rules.moves(state);
    return moves.length > 0 ? { outcome: "open", state, moves } : DEAD_END;
  }

  private legalMoves({ state, moves }: Position<State>): readonly string[] {
    return this.rules.legalMoves?.(state!) ?? moves;
  }

  /** A move, or the words of an answer, as this problem writes them. */
  spell(own: string): string {
    return this.spelling.asMove(this.spelling.fromOwn(own));
  }

  moves({ moves }: Position<State>): number[] {
    return moves.map((_, index) => index);
  }

  apply({ state, moves }: Position<State>, move: number): Position<State> {
    return this.positionOf(this.rules.apply(state!, moves[move]!));
  }

  showMove({ moves }: Position<State>, move: number): string {
    return this.spell(moves[move]!);
  }

  show(position: Position<State>): string {
    return (position.text ??= this.spelling.fromOwn(this.rules.write(position.state!)));
  }

  outcome(position: Position<State>): Outcome {
    return position.outcome;
  }

  wordCount(position: Position<State>): number {
    return this.show(position).split(" ").length;
  }

  isSolvable(position: Position<State>): boolean {
    return this.effortFrom(position, Infinity) !== undefined;
  }

  /** What the teacher's search takes to the goal. Undefined if it fails, or needs more than `most` backtracks. */
  effortFrom(start: Position<State>, most: number): { backtracks: number; climbs: number } | undefined {
    let backtracks = 0;
    let climbs = 0;
    const reachesGoal = (position: Position<State>, depth: number): boolean => {
      if (position.outcome !== "open") return position.outcome === "solved";
      this.gaveUp ||= depth > MAX_DEPTH || ++this.visits > MAX_VISITS;
      for (let move = 0; move < position.moves.length && backtracks <= most && !this.gaveUp; move++) {
        if (reachesGoal(this.apply(position, move), depth + 1)) return true;
        backtracks++;
      }
      climbs++;
      return false;
    };
    return reachesGoal(start, 0) ? { backtracks, climbs } : undefined;
  }

  play(position: Position<State>, step: readonly string[]): Position<State> | undefined {
    const written = step.join(" ");
    const move = this.spelling.toOwn(written);
    // The way back rules out a name that the problem does not have, but the family's own spelling does.
    if (this.spell(move) !== written || !this.legalMoves(position).includes(move)) return undefined;
    return this.positionOf(this.rules.apply(position.state!, move));
  }

  legalSteps(position: Position<State>): string[][] {
    return this.legalMoves(position).map((move) => this.spell(move).split(" "));
  }

  /** A state has one true description, since order can carry meaning. */
  mismatch(position: Position<State>, words: readonly string[]): number | undefined {
    const shown = this.show(position).split(" ");
    const index = shown.findIndex((word, at) => word !== words[at]);
    return index >= 0 ? index : words.length > shown.length ? shown.length : undefined;
  }

  isStateWord(word: string): boolean {
    return isTruthLeaf(word) || this.show(this.root).split(" ").includes(word);
  }
}
