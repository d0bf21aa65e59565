import type { Outcome, SearchRules, SearchSpace } from "@crosstrain/dfs";
import { findMismatch } from "./compare.ts";
import {
  type Clause,
  clauseOf,
  type Literal,
  type Literals,
  readLiteral,
  showClauses,
  sortClauses,
  sortLiterals,
  variablesOf,
} from "./formula.ts";
import { isSatisfiable } from "./satisfiable.ts";

/** What is left of a formula once some variables are set. */
export interface SatState {
  /** Sorted, each once. A leaf has none. */
  readonly clauses: readonly Clause[];
  /** The literals of the one-literal clauses. To make one false is a dead end. */
  readonly units: Literals;
  readonly text: string;
  readonly outcome: Outcome;
  /** The literal last made true, and the state before that. The root has neither. */
  readonly literal: Literal | undefined;
  readonly parent: SatState | undefined;
}

const NONE: readonly never[] = [];

function leaf(outcome: "solved" | "dead", literal?: Literal, parent?: SatState): SatState {
  return { clauses: NONE, units: NONE, text: outcome === "solved" ? "T" : "F", outcome, literal, parent };
}

function stateOf(unsorted: Clause[], literal?: Literal, parent?: SatState): SatState {
  if (unsorted.length === 0) return leaf("solved", literal, parent);
  const clauses = sortClauses(unsorted);
  const units: Literal[] = [];
  for (const { literals } of clauses) if (literals.length === 1) units.push(literals[0]!);
  return { clauses, units, text: showClauses(clauses), outcome: "open", literal, parent };
}

function isSet(state: SatState, variable: number): boolean {
  for (let step = state; step.parent; step = step.parent) {
    if (Math.abs(step.literal!) === variable) return true;
  }
  return false;
}

/** A formula's search. A move is the literal that it makes true. */
export class SatSpace implements SearchSpace<SatState>, SearchRules<SatState> {
  readonly goal = "T";
  readonly stepLength = 2;
  readonly root: SatState;
  private knownVariables: number[] | undefined;

  /** No clause may be empty. */
  constructor(private readonly formula: readonly Literals[]) {
    this.root = stateOf(formula.map((literals) => clauseOf(sortLiterals(literals))));
  }

  /** Only the verifier needs them. */
  private get variables(): number[] {
    return (this.knownVariables ??= variablesOf(this.formula));
  }

  moves(state: SatState): Literal[] {
    const variable = Math.abs(firstLiteral(state));
    return [variable, -variable];
  }

  apply(state: SatState, literal: Literal): SatState {
    if (state.units.includes(-literal)) return leaf("dead", literal, state);
    const left: Clause[] = [];
    for (const clause of state.clauses) {
      const { literals } = clause;
      if (literals.includes(literal)) continue;
      left.push(
        literals.includes(-literal) ? clauseOf(literals.filter((other) => other !== -literal)) : clause,
      );
    }
    return stateOf(left, literal, state);
  }

  showMove(_: SatState, literal: Literal): string {
    return literal > 0 ? `v${literal} T` : `v${-literal} F`;
  }

  show(state: SatState): string {
    return state.text;
  }

  outcome(state: SatState): Outcome {
    return state.outcome;
  }

  wordCount({ clauses, outcome }: SatState): number {
    return outcome === "open" ? clauses.reduce((sum, clause) => sum + 2 * clause.literals.length, -1) : 1;
  }

  isSolvable({ clauses, outcome }: SatState): boolean {
    return outcome !== "dead" && isSatisfiable(clauses.map((clause) => clause.literals));
  }

  /** Any variable of the problem may be set once on a path, even if no clause that is left holds it. */
  play(state: SatState, [name = "", value]: readonly string[]): SatState | undefined {
    const variable = readLiteral(name);
    if (variable === undefined || variable < 0 || (value !== "T" && value !== "F")) return undefined;
    if (!this.variables.includes(variable) || isSet(state, variable)) return undefined;
    return this.apply(state, value === "T" ? variable : -variable);
  }

  legalSteps(state: SatState): string[][] {
    return this.variables
      .filter((variable) => !isSet(state, variable))
      .flatMap((variable) => ["T", "F"].map((value) => [`v${variable}`, value]));
  }

  mismatch(state: SatState, words: readonly string[]): number | undefined {
    if (state.outcome === "open") return findMismatch(state.clauses, words);
    return words[0] !== state.text ? 0 : words.length > 1 ? 1 : undefined;
  }

  isStateWord(word: string): boolean {
    return /^(?:[TF&|]|!?v\d+)$/.test(word);
  }
}

export function firstLiteral(state: SatState): Literal {
  return state.clauses[0]!.literals[0]!;
}
