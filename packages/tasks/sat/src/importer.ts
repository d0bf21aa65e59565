import type { Importer, ImportRow, LabelVerdict } from "@crosstrain/core";
import { formulaOfCell, looksLikeDimacs, readDimacs } from "./dimacs.ts";
import { variablesOf } from "./formula.ts";
import { type SatProblem, satProblem } from "./problem.ts";

/** Splitting a line of DIMACS leaves its numbers as text. */
function literalOf(item: unknown): unknown {
  return typeof item === "string" && /^-?\d+$/.test(item) ? Number(item) : item;
}

function readRow(row: ImportRow): SatProblem {
  const cell = row.value("clauses");
  if (typeof cell === "string" && /^\s*(?:[cp]\s|-?\d)/.test(cell)) return formulaOfCell(cell);
  const value = Array.isArray(cell)
    ? cell.map((clause) => (Array.isArray(clause) ? clause.map(literalOf) : clause))
    : cell;
  // Some writers keep DIMACS's closing 0 in each list.
  const isClosed =
    Array.isArray(value) && value.every((clause) => clause?.length > 1 && clause.at?.(-1) === 0);
  return satProblem({ clauses: isClosed ? value.map((clause) => clause.slice(0, -1)) : value });
}

/** A file's assignment may count variables that no clause has, or only those that one has. A model's may not. */
function judgeLabel({ clauses }: SatProblem, label: string): LabelVerdict | undefined {
  const text = label
    .toLowerCase()
    .replace(/true|t/g, "1")
    .replace(/false|f/g, "0");
  if (!/^[01\s,;[\]()'"]+$/.test(text)) {
    // Variables that count from 0, or one bare number, are someone else's convention.
    return /\b[vx]_?0\b|[{,]\s*['"]?0['"]?\s*:|^\d+(?:\.\d+)?$/.test(text) ? "unread" : undefined;
  }
  const variables = variablesOf(clauses);
  const bits = text.match(/[01]/g) ?? [];
  const isByNumber = bits.length >= variables.at(-1)!;
  if (!isByNumber && bits.length !== variables.length) return "unread";
  const isTrue = new Map(
    variables.map((variable, place) => [variable, bits[isByNumber ? variable - 1 : place] === "1"]),
  );
  const holds = (literal: number): boolean => isTrue.get(Math.abs(literal)) === literal > 0;
  return clauses.every((clause) => clause.some(holds)) ? "right" : "wrong";
}

export const satImporter: Importer<SatProblem> = {
  columns: {
    clauses: ["clauses", "cnf", "formula", "(cnf|sat)?dimacs(cnf)?"],
    answer: ["assignment", "satisfiable", "is_sat", "sat"],
  },
  layouts: [["clauses"]],
  readRow,
  text: { recognises: looksLikeDimacs, read: readDimacs },
  withBudget: (problem, budget) => satProblem({ ...problem, budget }),
  saysSolvable: (label) => (/^[01](?:\.0)?$/.test(label) ? label.startsWith("1") : undefined),
  judgeLabel,
};
