/** Tells a table's shares from its other columns: they are the ones that add up to 1, or to 100, in every row. */
import { InputError, quote } from "@crosstrain/core";
import { foundNames, plainName } from "@crosstrain/files";
import { cumsum, least, median, range, sum } from "d3-array";
import { Matrix, pseudoInverse } from "ml-matrix";
import { checkCount, type Mix } from "./problem.ts";
import type { Row, Table } from "./table.ts";

const LABEL = /^(?:|unnamed\d*|run|runid|runname|id|name|index|idx|seed|steps?)$/;
const SAMPLE_ROWS = 300;
/** A row that is further off counts no more, so that one typing error does not decide which columns are shares. */
const FAR_OFF = 0.2;

export function isLabel(column: string): boolean {
  return LABEL.test(plainName(column));
}

interface Reading {
  columns: string[];
  total: number;
  /** The mean distance of a row's sum from the total, as a part of it. */
  error: number;
}

function bestReading(table: Table, candidates: string[], total: number): Reading {
  const sample = table.rows.slice(0, SAMPLE_ROWS);
  const cell = (row: Row, column: string): number => table.peek(row, column) / total || 0;
  const columns = candidates.filter((column) => Math.abs(median(sample, (row) => cell(row, column))!) <= 1);
  if (columns.length === 0) return { columns, total, error: FAR_OFF };
  const cells = sample.map((row) => columns.map((column) => Math.max(-2, Math.min(2, cell(row, column)))));
  const errorOf = (sums: number[]): number =>
    sum(sums, (each) => Math.min(FAR_OFF, Math.abs(each - 1))) / sums.length;
  const reading = (chosen: number[]): Reading => ({
    columns: chosen.map((i) => columns[i]!),
    total,
    error: errorOf(cells.map((row) => sum(chosen, (i) => row[i]))),
  });
  const all = reading(range(columns.length));
  const running = cells.map((row) => cumsum([0, ...row]));
  const spans = columns.flatMap((_, start) =>
    range(columns.length, start, -1).map((end) => [start, end] as const),
  );
  const [start, end] = least(spans, ([from, to]: readonly [number, number]) =>
    errorOf(running.map((sums) => sums[to]! - sums[from]!)),
  )!;
  // Shares that stand among other columns get a coefficient of 1 in a regression on the total, and the others 0.
  const coefficients = pseudoInverse(new Matrix(cells), 1e-9).sum("row");
  const scattered = range(columns.length).filter(
    (i) => coefficients[i]! > 0.5 || cells.every((row) => row[i] === 0),
  );
  const fewer = least([reading(range(start, end)), reading(scattered)], (each: Reading) => each.error)!;
  // Rounding must not cost a small source its place.
  return fewer.error < all.error / 2 - 1e-9 ? fewer : all;
}

function sharesIn(table: Table, row: Row, columns: string[]): number[] {
  return columns.map((column) => {
    const share = table.number(row, column) ?? 0;
    if (share < 0) throw table.fault(row, `The share of ${quote(column)} is below 0.`);
    return share;
  });
}

/** Each row's mix. Columns that are `named` may be in any unit, such as tokens. `others` are known not to be shares. */
export function mixesOf(
  table: Table,
  { named, others = [] }: { named?: string[]; others?: string[] },
): { sources: string[]; mixes: Mix[] } {
  const candidates = table.columns.filter(
    (column) => !isLabel(column) && !others.includes(column) && table.isNumeric(column),
  );
  const found = named
    ? undefined
    : least(
        [1, 100].map((total) => bestReading(table, candidates, total)),
        (each: Reading) => each.error,
      )!;
  if (found && found.error > 0.75 * FAR_OFF) {
    throw new InputError(
      `${table.name}: no set of columns adds up to 1, or to 100, in each row. If they are weights or counts, name them with --sources. ${foundNames(table.columns)}`,
    );
  }
  const sources = named ?? found!.columns;
  checkCount(sources.length, "sources");
  const rows = table.rows.map((row) => sharesIn(table, row, sources));
  const inPercents = (share: number): number => (100 * share) / (found?.total ?? 1);
  const isCoarse = rows.every((shares) =>
    shares.every((share) => Math.abs(inPercents(share) - Math.round(inPercents(share))) < 1e-9),
  );
  const slack = Math.min(0.1, 0.011 + sources.length * (isCoarse ? 0.005 : 0.0005));
  const mixes = rows.map((shares, i) => {
    const total = sum(shares);
    if (total === 0) throw table.fault(table.rows[i]!, "The row has no shares.");
    if (found && Math.abs(total / found.total - 1) > slack) {
      throw table.fault(
        table.rows[i]!,
        `The shares add up to ${Number(total.toPrecision(4))}, and not ${found.total}. Correct the row, or name the columns with --sources to have them rescaled. ${foundNames(sources)}`,
      );
    }
    return Object.fromEntries(sources.map((source, k) => [source, shares[k]! / total]));
  });
  return { sources, mixes };
}
