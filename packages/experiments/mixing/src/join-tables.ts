import { InputError, quote } from "@crosstrain/core";
import { foundNames, plainName } from "@crosstrain/files";
import { disjoint, group } from "d3-array";
import type { Row, Table } from "./table.ts";

/** The surest first: an index may be no more than a row's place in its file. */
const KEYS = [/^run(?:id)?$/, /^id$/, /^(?:run)?name$/, /^(?:index|idx)$/];
const UNNAMED = /^(?:unnamed\d*)?$/;

function keyIn(table: Table, row: Row, column: string): string {
  const number = table.peek(row, column);
  return Number.isSafeInteger(number) ? String(number) : (row.cells.get(column) ?? "");
}

/** The column of each table that names the runs. */
function keyColumns(shares: Table, metrics: Table): [string, string] | undefined {
  const keysOf = (table: Table, column: string): string[] =>
    table.rows.map((row) => keyIn(table, row, column));
  const both = (pattern: RegExp): (string | undefined)[] =>
    [shares, metrics].map((table) =>
      table.columns.find((column) => pattern.test(plainName(column)) && keysOf(table, column).some(Boolean)),
    );
  const ofTheirOwn = shares.columns
    .filter((column) => metrics.columns.includes(column) && !UNNAMED.test(plainName(column)))
    .filter((column) => !shares.isNumeric(column) || keysOf(shares, column).every((key) => /^\d+$/.test(key)))
    .filter((column) => !disjoint(keysOf(metrics, column), keysOf(shares, column)))
    .map((column) => [column, column]);
  const pairs = [...KEYS.map(both), ...ofTheirOwn, both(UNNAMED)].filter(
    (pair): pair is [string, string] => !pair.includes(undefined),
  );
  return pairs.find(([column]) => new Set(keysOf(shares, column)).size === shares.rows.length) ?? pairs[0];
}

/** For each row of metrics, the place of its row of shares, if it has one. Rows with one name are repeats of a mix. */
export function joinTables(
  shares: Table,
  metrics: Table,
  isSameMix: (a: number, b: number) => boolean,
): (number | undefined)[] {
  const keys = keyColumns(shares, metrics);
  if (!keys) {
    throw new InputError(
      `No column names the runs in both ${shares.name} and ${metrics.name}. Give each a column "run". ${foundNames(shares.columns)} ${foundNames(metrics.columns)}`,
    );
  }
  const places = new Map<string, number>();
  for (const [place, row] of shares.rows.entries()) {
    const key = keyIn(shares, row, keys[0]);
    const earlier = places.get(key);
    if (earlier !== undefined && !isSameMix(earlier, place))
      throw shares.fault(row, `Run ${quote(key)} has other shares on line ${shares.rows[earlier]!.line}.`);
    if (key !== "") places.set(key, place);
  }
  const step = metrics.columns.find((column) => /^(?:global|train)?steps?$/.test(plainName(column)));
  for (const [key, rows] of group(metrics.rows, (row) => keyIn(metrics, row, keys[1]))) {
    const later = step && rows.find(({ cells }) => cells.get(step) !== rows[0]!.cells.get(step));
    if (later) throw metrics.fault(later, `Run ${quote(key)} has rows for several steps. Keep one step.`);
  }
  const joined = metrics.rows.map((row) => places.get(keyIn(metrics, row, keys[1])));
  if (joined.every((place) => place === undefined))
    throw new InputError(
      `No value of ${quote(keys[0])} in ${shares.name} is also one of ${quote(keys[1])} in ${metrics.name}.`,
    );
  return joined;
}
