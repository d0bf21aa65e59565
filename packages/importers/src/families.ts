import type { Task } from "@crosstrain/core";
import { type CountdownProblem, countdownProblem } from "@crosstrain/countdown";
import { TASKS } from "@crosstrain/rewards";
import { type SatProblem, satProblem } from "@crosstrain/sat";
import { decoded, type Row, valueOf } from "./cells.ts";
import { COMMON_NAMES, type LayoutSpec } from "./columns.ts";
import { COUNTDOWN_LAYOUT, countdownOfRow } from "./countdown-rows.ts";
import type { ColumnRole, ImportOptions } from "./options.ts";
import { PLAN_LAYOUT } from "./plan-table.ts";

/** What importing knows of one kind of problem, beyond what its tasks say. */
export interface Family {
  layout: LayoutSpec;
  /** Reads the rows that give a problem as data, in the column with this role, and not as a question. */
  data?: { role: ColumnRole; read(row: Row, options: ImportOptions): unknown };
  withBudget?(problem: unknown, budget: number): unknown;
}

const FAMILIES: Readonly<Record<string, Family>> = {
  asynchow: { layout: PLAN_LAYOUT },
  countdown: {
    layout: COUNTDOWN_LAYOUT,
    data: { role: "numbers", read: countdownOfRow },
    withBudget: (problem, budget) => countdownProblem({ ...(problem as CountdownProblem), budget }),
  },
  sat: {
    layout: {
      names: {
        clauses: "clauses cnf formula",
        ...COMMON_NAMES,
        answer: `${COMMON_NAMES.answer} assignment satisfiable is_sat sat`,
      },
      shapes: [["clauses"], ["question"]],
    },
    data: { role: "clauses", read: (row) => satProblem({ clauses: decoded(valueOf(row, "clauses")) }) },
    withBudget: (problem, budget) => satProblem({ ...(problem as SatProblem), budget }),
  },
};

/** GCD, Comp, and a user's own task: whatever `task.parse` reads. */
const QUESTIONS: Family = {
  layout: {
    names: { ...COMMON_NAMES, answer: `${COMMON_NAMES.answer} output target result` },
    shapes: [["question"]],
  },
};

export function familyOf(task: Task): Family {
  return Object.hasOwn(FAMILIES, task.problemKind) ? FAMILIES[task.problemKind]! : QUESTIONS;
}

/** The task, then the other views of its problems. */
export function viewsOf(task: Task): Task[] {
  return [task, ...TASKS.filter(({ id, problemKind }) => problemKind === task.problemKind && id !== task.id)];
}

export function isTrace(task: Task): boolean {
  return "searchTree" in task;
}
