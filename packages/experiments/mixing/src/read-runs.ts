import { counted, InputError, quote } from "@crosstrain/core";
import { foundNames, type TextOptions } from "@crosstrain/files";
import { sort } from "d3-array";
import { joinTables } from "./join-tables.ts";
import { type Mix, MIX_LIMITS, type MixRun, valueIn } from "./problem.ts";
import { isLabel, mixesOf } from "./share-columns.ts";
import { namesMatching, readTable, type Row, Table } from "./table.ts";

const MAX_MIXES = 100_000;
const LINES_NAMED = 5;
const SUMMARY = /^(?:mean|average|avg|median|(?:grand )?total|sum|std|min|max):?$/i;
/** A run this many times further from the rest than they are from each other has diverged. */
const DIVERGED = 3;

export interface RunTableOptions extends TextOptions {
  /** The columns to read as metrics. `prefix*` stands for several. */
  metrics: string[];
  /** The columns of shares, where they do not add up to 1 or 100. */
  sources?: string[];
}

export interface RunTable {
  sources: string[];
  /** The columns that each of the metrics asked for stands for. */
  columns: Map<string, string[]>;
  /** Each has the line of its metrics. */
  runs: (MixRun & { line: number })[];
  /** What was left out, and why. */
  notes: string[];
}

function columnsFor(wanted: string, table: Table): string[] {
  const columns = namesMatching(wanted, table.columns).filter(
    (column) => !wanted.endsWith("*") || !isLabel(column),
  );
  if (columns.length > 0) return columns;
  const near = table.columns.filter((column) => column.toLowerCase().includes(wanted.toLowerCase()));
  const hint = near.length === 1 ? `Did you mean ${quote(near[0]!, 200)}?` : foundNames(table.columns);
  throw new InputError(`${table.name} has no column ${quote(wanted, 200)}. ${hint}`);
}

/** The cut above which values are so far from all the rest that one of them would swamp the fit. */
function divergedAbove(values: number[]): number {
  const sorted = sort(values);
  const most = Math.ceil(sorted.length / 20);
  const last = sorted.findIndex(
    (value, i) =>
      i >= sorted.length - 1 - most &&
      value > sorted[0]! &&
      sorted[i + 1]! - value > DIVERGED * (value - sorted[0]!),
  );
  return sorted[last] ?? Infinity;
}

/** Reads a table of shares and one of metrics, as RegMix and Olmix write them, or one table with both. */
export async function readRuns(
  files: string[],
  options: RunTableOptions & { minimized?: string[] },
): Promise<RunTable> {
  if (files.length < 1 || files.length > 2)
    throw new InputError("Give a table of shares and a table of metrics, or one table with both.");
  const notes: string[] = [];
  const noteRows = ({ name }: Table, rows: { line: number }[], what: string): void => {
    if (rows.length === 0) return;
    const lines = rows
      .slice(0, LINES_NAMED)
      .map(({ line }) => line)
      .join(", ");
    notes.push(
      `${name}: left out ${counted(rows.length, "row")} ${what} (line ${lines}${rows.length > LINES_NAMED ? ", …" : ""}).`,
    );
  };
  const tables: Table[] = [];
  for (const file of files) {
    const table = await readTable(file, MIX_LIMITS.runs, { encoding: options.encoding });
    const isSummary = ({ cells }: Row): boolean => SUMMARY.test([...cells.values()].find(Boolean) ?? "");
    noteRows(table, table.rows.filter(isSummary), "of totals or means");
    tables.push(
      new Table(
        table.name,
        table.rows.filter((row) => !isSummary(row)),
      ),
    );
  }
  const hasMetrics = ({ columns }: Table): boolean =>
    options.metrics.every((name) => namesMatching(name, columns).length > 0);
  if (!hasMetrics(tables.at(-1)!) && hasMetrics(tables[0]!)) tables.reverse();
  const [shares, metrics] = [tables[0]!, tables.at(-1)!];
  const columns = new Map(options.metrics.map((name) => [name, columnsFor(name, metrics)]));
  const measures = [...new Set([...columns.values()].flat())];
  const { sources, mixes } = mixesOf(shares, {
    named: options.sources && [...new Set(options.sources.flatMap((name) => columnsFor(name, shares)))],
    others: shares === metrics ? measures : [],
  });
  const isSameMix = (a: number, b: number): boolean =>
    sources.every((name) => mixes[a]![name] === mixes[b]![name]);
  const places = shares === metrics ? [...mixes.keys()] : joinTables(shares, metrics, isSameMix);
  const matched = new Set(places.map((place) => JSON.stringify(mixes[place ?? -1])));
  noteRows(
    shares,
    shares.rows.filter((_, place) => !matched.has(JSON.stringify(mixes[place]))),
    `with no match in ${metrics.name}`,
  );
  noteRows(
    metrics,
    metrics.rows.filter((_, i) => places[i] === undefined),
    `with no match in ${shares.name}`,
  );

  const runs = metrics.rows.flatMap((row, i) => {
    const mix = mixes[places[i] ?? -1];
    const entries = measures.map((column) => [column, mix && metrics.number(row, column)] as const);
    const known = entries.filter((entry): entry is [string, number] => entry[1] !== undefined);
    return mix ? [{ line: row.line, mix, metrics: Object.fromEntries(known) }] : [];
  });
  const losses = (options.minimized ?? []).flatMap((name) => columns.get(name) ?? []);
  for (const column of measures) {
    const valueOf = (run: MixRun): number | undefined => valueIn(run.metrics, column);
    noteRows(
      metrics,
      runs.filter((run) => valueOf(run) === undefined),
      `with no value for ${quote(column)}`,
    );
    // With fewer runs, one bad run may be all that shows a harmful source.
    if (!losses.includes(column) || runs.length < Math.max(12, 3 * sources.length)) continue;
    const cut = divergedAbove(runs.flatMap((run) => valueOf(run) ?? []));
    const diverged = runs.filter((run) => valueOf(run)! > cut);
    noteRows(metrics, diverged, `as diverged, with ${quote(column)} far above all the others`);
    for (const run of diverged) delete run.metrics[column];
  }
  return { sources, columns, runs: runs.filter((run) => Object.keys(run.metrics).length > 0), notes };
}

/** Reads mixes of the sources of some runs, a row each. A source that has no column has no share. */
export async function readMixes(
  file: string,
  runs: RunTable,
  options: Omit<RunTableOptions, "metrics"> = {},
): Promise<Mix[]> {
  const table = await readTable(file, MAX_MIXES, { encoding: options.encoding });
  const sourceOf = (column: string): string | undefined => namesMatching(column, runs.sources)[0];
  if (!options.sources) {
    const others = [...runs.columns.values()].flat().filter((column) => !runs.sources.includes(column));
    const { sources, mixes } = mixesOf(table, { others });
    const unknown = sources.find((column) => !sourceOf(column) && mixes.some((mix) => mix[column]! > 0));
    if (unknown !== undefined)
      throw new InputError(
        `${table.name}: no run has the source ${quote(unknown)}, so nothing can be predicted for it.`,
      );
  }
  // A few rows may add up as well without a small source, so the columns go by name.
  const named = table.columns.filter(sourceOf);
  return mixesOf(table, { named }).mixes.map((mix) =>
    Object.fromEntries(named.map((column) => [sourceOf(column)!, mix[column]!])),
  );
}
