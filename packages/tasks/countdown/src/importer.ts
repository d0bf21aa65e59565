import {
  type ImportContext,
  type Importer,
  ImportError,
  type ImportRow,
  InputError,
  quote,
  wholeNumberOf,
} from "@crosstrain/core";
import { type CountdownProblem, countdownProblem, MAX_COUNTDOWN_NUMBERS } from "./problem.ts";

/** `30,100,93`, `1 1 4 6`, `[6, 13, 19]`, or NumPy's `[ 6 13 19]`. */
function splitNumbers(written: string): string[] {
  const text = written
    .normalize("NFKC")
    .trim()
    .replace(/^[[({]|[\])}]$|['"]/g, "")
    .trim();
  const mayGroupThousands = /\d,\d{3}(?!\d)/.test(text) && (/[\s;|]/.test(text) || /,0\d\d(?!\d)/.test(text));
  if (mayGroupThousands) {
    throw new InputError(
      `The numbers ${quote(written)} are ambiguous: a comma may part two numbers or mark thousands. Write digits only.`,
    );
  }
  return text.split(/[\s,;|]+/).filter(Boolean);
}

function numbersOf(row: ImportRow): unknown[] {
  const cells = row.cells("numbers");
  if (cells.length === 0) throw new InputError("The numbers are missing.");
  if (row.columns("numbers").length > 1) return cells;
  // Bare digits are split here, since a decoder would not see that `[1,200, 3]` is ambiguous.
  const isBare = typeof cells[0] === "string" && !/[a-z]/i.test(cells[0]);
  const list = row.value("numbers");
  return isBare || typeof list !== "object"
    ? splitNumbers(row.text("numbers")!)
    : Array.from(list as unknown[]);
}

function readRow(row: ImportRow, context: ImportContext): CountdownProblem {
  const cells = numbersOf(row);
  if (cells.length > MAX_COUNTDOWN_NUMBERS) {
    const message = `The problem has ${cells.length} numbers; the limit is ${MAX_COUNTDOWN_NUMBERS}.`;
    throw new ImportError(message, { reason: "too_large" });
  }
  const numbers = cells.map((cell) => wholeNumberOf(cell, "The number"));
  if (row.columns("target").length > 1) {
    const names = row.columns("target").join(" and ");
    throw new InputError(`${names} may each hold the target. Choose with --column target=NAME.`);
  }
  const written = row.text("target") ?? context.target;
  if (written === undefined) throw new InputError("The target is missing. Fill it in, or give --target.");
  const target = wholeNumberOf(written, "The target");
  if (target !== (context.target ?? target)) {
    const message = `The row's target is ${target}, and it stands: --target ${context.target} is for rows that give none.`;
    context.warn(row.line, "option_overruled", message);
  }
  return countdownProblem({ numbers, target });
}

export const countdownImporter: Importer<CountdownProblem> = {
  columns: {
    numbers: [
      ..."nums numbers input puzzles puzzle cards operands metadata_numbers".split(" "),
      "reward_model_ground_truth_numbers",
      "(n|num|number|card)[0-9]+",
      "(input|source|given|available|starting)(nums|numbers)",
    ],
    target: [
      ..."target output goal result total metadata_target reward_model_ground_truth_target".split(" "),
      "(the|game|puzzle|countdown|desired|extra_info|ground_truth)?(target|goal|tgt|objective)s?(n|no|#|num|number|val|value|sum|total|result|int|integer)?",
    ],
    answer: ["expression"],
  },
  layouts: [["numbers"]],
  defaults: ["target"],
  check({ target }, firstRow) {
    if (firstRow?.columns("target").length === 0 && target === undefined) {
      throw new InputError(
        "there is no target column. Give --target N, or name the column with --column target=NAME.",
      );
    }
  },
  readRow,
  withBudget: (problem, budget) => countdownProblem({ ...problem, budget }),
  // Many files give the target as the answer. Any other lone number is no claim about an expression.
  judgeLabel: ({ target }, label) =>
    /^\d+(?:\.0+)?$/.test(label) ? (Number(label) === target ? "right" : "unread") : undefined,
  whyUnsolved: {
    needs_fractions:
      "Every solution passes through a fraction, which a trace cannot write. countdown/answer takes it.",
  },
};
