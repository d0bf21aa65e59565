import { isRowLevel, type RowLevel } from "@crosstrain/core";

// Text that already begins with quotes gets one more, so that reading back is exact.
const RUNS_AS_FORMULA = /^'*[=+\-@\t\r]/;

/** Keeps a spreadsheet from running a cell as a formula. */
export function escapeCell(text: string): string {
  return RUNS_AS_FORMULA.test(text) ? `'${text}` : text;
}

export function unescapeCell(cell: string): string {
  return cell.startsWith("'") && RUNS_AS_FORMULA.test(cell) ? cell.slice(1) : cell;
}

/** The level of ours that a cell names, however it was typed: `Easy`, `easy.` and ` easy ` are all `easy`. */
export function levelOfCell(cell: unknown): RowLevel | undefined {
  const name = String(cell).normalize("NFKC").trim().toLowerCase().replace(/\.$/, "");
  return isRowLevel(name) ? name : undefined;
}
