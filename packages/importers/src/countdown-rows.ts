import { InputError, quote } from "@crosstrain/core";
import { countdownProblem, MAX_COUNTDOWN_NUMBERS } from "@crosstrain/countdown";
import { asText, isEmpty, type Row, valueOf, wholeNumberOf } from "./cells.ts";
import { COMMON_NAMES, type LayoutSpec } from "./columns.ts";
import { TooLargeError } from "./entries.ts";
import type { ImportOptions } from "./options.ts";

export const COUNTDOWN_LAYOUT: LayoutSpec = {
  names: {
    numbers:
      "nums numbers input puzzles puzzle cards operands metadata_numbers reward_model_ground_truth_numbers " +
      "(n|num|number|card)[0-9]+",
    target: "target output goal result total metadata_target reward_model_ground_truth_target",
    ...COMMON_NAMES,
    answer: `${COMMON_NAMES.answer} expression`,
  },
  shapes: [["numbers"], ["question"]],
};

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

function numbersOf({ fields, columns }: Row): unknown[] {
  const cells = columns.numbers!.map((name) => fields.get(name)).filter((cell) => !isEmpty(cell));
  const [cell] = cells;
  if (cell === undefined) throw new InputError("The numbers are missing.");
  if (columns.numbers!.length > 1) return cells;
  return typeof cell === "object" ? Array.from(cell as ArrayLike<unknown>) : splitNumbers(asText(cell));
}

export function countdownOfRow(row: Row, options: ImportOptions): unknown {
  const cells = numbersOf(row);
  if (cells.length > MAX_COUNTDOWN_NUMBERS) {
    throw new TooLargeError(
      `The problem has ${cells.length} numbers; the limit is ${MAX_COUNTDOWN_NUMBERS}.`,
    );
  }
  const numbers = cells.map((cell) => wholeNumberOf(cell, "The number"));
  const target = valueOf(row, "target") ?? options.target;
  if (target === undefined) throw new InputError("The target is missing. Fill it in, or give --target.");
  return countdownProblem({ numbers, target: wholeNumberOf(target, "The target") });
}
