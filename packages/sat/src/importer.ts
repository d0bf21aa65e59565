import type { Importer, ImportRow, LabelVerdict } from "@crosstrain/core";
import { formulaOfCell, looksLikeDimacs, readDimacs } from "./dimacs.ts";
import { variablesOf } from "./formula.ts";
import { type SatProblem, satProblem } from "./problem.ts";

function readRow(row: ImportRow): SatProblem {
  const value = row.value("clauses");
  if (typeof value === "string" && /^\s*(?:[cp]\s|-?\d)/.test(value)) return formulaOfCell(value);
  // Some writers keep DIMACS's closing 0 in each list.
  const isClosed = Array.isArray(value) && value.every((clause) => clause?.length > 1 && clause.at?.(-1) === 0);
  return satProblem({ clauses: isClosed ? value.map((clause) => clause.slice(0, -1)) : value });
}

/** The literals of `001`, `TFT`, `[true, false]`, `{"1": true}`, or a solver's `s SATISFIABLE v 1 -2 0`. */
function literalsOfLabel(label: string, variables: readonly number[]): number[] | "unread" | undefined {
  const text = label.toLowerCase().replace(/true/g, "t").replace(/false/g, "f");
  const sign = (value: string): number => ("1t".includes(value) ? 1 : -1);
  if (/^[01tf\s,;[\]()'"]+$/.test(text)) {
    const values = text.match(/[01tf]/g) ?? [];
    if (values.length >= variables.at(-1)!) return values.map((value, index) => sign(value) * (index + 1));
    return values.length === variables.length ? values.map((value, i) => sign(value) * variables[i]!) : "unread";
  }
  if (/^\{[\s\d'",:tf]*\}$/.test(text)) {
    const pairs = [...text.matchAll(/(\d+)['"]?\s*:\s*['"]?([01tf])/g)];
    const isFromOne = pairs.length > 0 && pairs.every(([, variable]) => variable !== "0");
    return isFromOne ? pairs.map(([, variable, value]) => sign(value!) * Number(variable)) : "unread";
  }
  const [, listed] = /^(?:(?:s )?sat(?:isfiable)?:?\s|v\s)([-\dv\s]+)$/.exec(text) ?? [];
  if (listed !== undefined) return listed.match(/-?\d+/g)?.map(Number) ?? "unread";
  // Variables that count from 0, or one bare number, are someone else's convention.
  return /\b[vx]_?0\b|^\d+(?:\.\d+)?$/.test(text) ? "unread" : undefined;
}

function judgeLabel({ clauses }: SatProblem, label: string): LabelVerdict | undefined {
  const literals = literalsOfLabel(label, variablesOf(clauses));
  if (!Array.isArray(literals)) return literals;
  const chosen = new Set(literals.filter(Boolean));
  if ([...chosen].some((literal) => chosen.has(-literal))) return "wrong";
  const holds = (clause: readonly number[]): boolean =>
    clause.some((literal) => chosen.has(literal) || clause.includes(-literal));
  return clauses.every(holds) ? "right" : "wrong";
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
