import type { Unsolved } from "@crosstrain/core";
import { type Literal, type Literals, variablesOf } from "./formula.ts";

export type SolverEvent = "decision" | "propagation" | "conflict";

export const MAX_SOLVED_VARIABLES = 2000;
/** Counted in clauses and variables visited, not in time, so that the outcome is the same on any machine. */
const MAX_WORK = 400_000_000;
const RESTART_CONFLICTS = 100;
const ACTIVITY_DECAY = 0.95;

/** Inside the solver, variable v from 0 has the codes 2v and, negated, 2v + 1. */
type Codes = number[];

/** Term `index` of 1, 1, 2, 1, 1, 2, 4, …, from 1: the lengths of the runs between restarts. */
function luby(index: number): number {
  const half = 2 ** (31 - Math.clz32(index));
  return index === 2 * half - 1 ? half : luby(index - half + 1);
}

/** Conflict-driven clause learning, with two watched literals, activity scores, saved phases and restarts. */
class Solver {
  /** By code: 1 true, -1 false, 0 unset. */
  readonly values: Int8Array;
  private readonly watchers: Codes[][];
  private readonly levels: Int32Array;
  private readonly reasons: (Codes | undefined)[];
  private readonly activity: Float64Array;
  private readonly phases: Uint8Array;
  private readonly trail: Codes = [];
  /** Where each decision stands in the trail. */
  private readonly decisions: number[] = [];
  private learnt: { clause: Codes; levelCount: number }[] = [];
  private propagated = 0;
  private bump = 1;
  private work = 0;

  constructor(
    private readonly size: number,
    private readonly listener?: (event: SolverEvent) => void,
  ) {
    this.values = new Int8Array(2 * size);
    this.watchers = Array.from({ length: 2 * size }, () => []);
    this.levels = new Int32Array(size);
    this.reasons = Array.from({ length: size });
    this.activity = new Float64Array(size);
    this.phases = new Uint8Array(size);
  }

  /** Undefined if the work limit comes first. */
  solve(clauses: Codes[]): boolean | undefined {
    for (const clause of clauses) {
      if (clause.length > 1) this.watch(clause);
      else if (clause.length === 0 || this.values[clause[0]!]! < 0) return false;
      else if (this.values[clause[0]!] === 0) this.assign(clause[0]!, clause);
    }
    let maxLearnt = 1000 + clauses.length;
    for (let run = 1; this.work < MAX_WORK; run++) {
      const result = this.search(luby(run) * RESTART_CONFLICTS);
      if (result !== undefined) return result;
      this.undoTo(0);
      if (this.learnt.length > maxLearnt) {
        this.forgetHalf();
        maxLearnt += 100;
      }
    }
    return undefined;
  }

  private search(maxConflicts: number): boolean | undefined {
    for (let conflicts = 0; conflicts < maxConflicts && this.work < MAX_WORK;) {
      const conflict = this.propagate();
      if (conflict) {
        this.listener?.("conflict");
        if (this.decisions.length === 0) return false;
        this.learn(this.analyse(conflict));
        conflicts++;
      } else if (this.trail.length === this.size) {
        return true;
      } else {
        this.decide();
      }
    }
    return undefined;
  }

  private watch(clause: Codes): void {
    this.watchers[clause[0]!]!.push(clause);
    this.watchers[clause[1]!]!.push(clause);
  }

  private assign(code: number, reason: Codes | undefined): void {
    this.listener?.(reason ? "propagation" : "decision");
    this.values[code] = 1;
    this.values[code ^ 1] = -1;
    this.levels[code >> 1] = this.decisions.length;
    this.reasons[code >> 1] = reason;
    this.trail.push(code);
  }

  private decide(): void {
    const { activity, values } = this;
    let best = -1;
    for (let variable = 0; variable < this.size; variable++) {
      if (values[2 * variable] === 0 && (best < 0 || activity[variable]! > activity[best]!)) best = variable;
    }
    this.work += this.size;
    this.decisions.push(this.trail.length);
    this.assign(2 * best + this.phases[best]!, undefined);
  }

  /** Sets every literal that is the last hope of its clause, and gives a clause that became false. */
  private propagate(): Codes | undefined {
    const { values, watchers, trail } = this;
    while (this.propagated < trail.length) {
      const falsified = trail[this.propagated++]! ^ 1;
      const clauses = watchers[falsified]!;
      this.work += clauses.length;
      for (let i = clauses.length - 1; i >= 0; i--) {
        const clause = clauses[i]!;
        const other = clause[0]! ^ clause[1]! ^ falsified;
        if (values[other]! > 0) continue;
        let spare = 2;
        while (spare < clause.length && values[clause[spare]!]! < 0) spare++;
        this.work += spare;
        if (spare < clause.length) {
          clause[0] = other;
          clause[1] = clause[spare]!;
          clause[spare] = falsified;
          watchers[clause[1]]!.push(clause);
          clauses[i] = clauses[clauses.length - 1]!;
          clauses.pop();
        } else if (values[other] === 0) {
          this.assign(other, clause);
        } else {
          return clause;
        }
      }
    }
    return undefined;
  }

  /** Resolves back to the first unique implication point, whose literal comes first in the clause. */
  private analyse(conflict: Codes): Codes {
    const { levels, trail, reasons } = this;
    const seen = new Uint8Array(this.size);
    const earlier: Codes = [];
    let pending = 0;
    let index = trail.length;
    let clause = conflict;
    do {
      for (const code of clause) {
        const variable = code >> 1;
        if (seen[variable] || levels[variable] === 0) continue;
        seen[variable] = 1;
        this.activity[variable]! += this.bump;
        if (levels[variable] === this.decisions.length) pending++;
        else earlier.push(code);
      }
      do index--;
      while (!seen[trail[index]! >> 1]);
      clause = reasons[trail[index]! >> 1]!;
    } while (--pending > 0);

    const isImplied = (code: number): boolean =>
      reasons[code >> 1]?.every((cause) => seen[cause >> 1] || levels[cause >> 1] === 0) ?? false;
    const needed = earlier.filter((code) => !isImplied(code));
    return [trail[index]! ^ 1, ...needed.sort((a, b) => levels[b >> 1]! - levels[a >> 1]!)];
  }

  private learn(clause: Codes): void {
    const levels = clause.map((code) => this.levels[code >> 1]!);
    this.undoTo(levels[1] ?? 0);
    if (clause.length > 1) {
      this.watch(clause);
      this.learnt.push({ clause, levelCount: new Set(levels).size });
    }
    this.assign(clause[0]!, clause);
    this.bump /= ACTIVITY_DECAY;
    if (this.bump > 1e100) {
      for (let variable = 0; variable < this.size; variable++) this.activity[variable]! /= this.bump;
      this.bump = 1;
    }
  }

  private undoTo(level: number): void {
    if (level >= this.decisions.length) return;
    this.propagated = this.decisions[level]!;
    this.decisions.length = level;
    for (const code of this.trail.splice(this.propagated)) {
      this.values[code] = this.values[code ^ 1] = 0;
      this.phases[code >> 1] = code & 1;
    }
  }

  /** Keeps the learnt clauses that span the fewest levels, as those prune the most. */
  private forgetHalf(): void {
    this.learnt.sort((a, b) => a.levelCount - b.levelCount);
    const forgotten = new Set(this.learnt.splice(this.learnt.length >> 1).map(({ clause }) => clause));
    this.watchers.forEach((clauses, code) => {
      this.watchers[code] = clauses.filter((clause) => !forgotten.has(clause));
    });
  }
}

/** A model holds one literal for each variable, in order. No clause may hold a literal twice. */
export function solveFormula(
  clauses: readonly Literals[],
  listener?: (event: SolverEvent) => void,
): { model: Literal[] } | Unsolved {
  const variables = variablesOf(clauses);
  if (variables.length > MAX_SOLVED_VARIABLES) return { unsolved: "too_large" };
  const positions = new Map(variables.map((variable, position) => [variable, position]));
  const codeOf = (literal: Literal): number => 2 * positions.get(Math.abs(literal))! + (literal < 0 ? 1 : 0);

  const solver = new Solver(variables.length, listener);
  const satisfiable = solver.solve(clauses.map((clause) => clause.map(codeOf)));
  if (!satisfiable) return { unsolved: satisfiable === undefined ? "too_large" : "unsolvable" };
  return { model: variables.map((variable) => variable * solver.values[codeOf(variable)]!) };
}
