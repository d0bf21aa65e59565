/** A table of numbers as people save it. */
import { InputError, quote, whole } from "@crosstrain/core";
import {
  displayName,
  flatten,
  foundNames,
  plainName,
  readRecords,
  type RecordShape,
  type TextOptions,
} from "@crosstrain/files";

const MAX_COLUMNS = 1000;
const NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
const DECIMAL_COMMA = /^[-+]?\d+,\d+(?:e[-+]?\d+)?%?$/i;
const THOUSANDS = /^[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/;

/** Any name will do, so the header is the line with the most words. "C++" is not counted, or it would clash with "C". */
const SHAPE: RecordShape = {
  knownIn: (names) =>
    names.filter((name) => !name.includes("+") && /\p{L}/u.test(name) && !NUMBER.test(name.replace(",", ".")))
      .length,
  fits: (names) => SHAPE.knownIn(names) > 0,
  whyUnfit: (names) => `The table needs a header that names its columns. ${foundNames(names)}`,
};

export interface Row {
  line: number;
  cells: Map<string, string>;
}

export class Table {
  readonly name: string;
  readonly rows: Row[];
  readonly columns: string[];
  /** What other cells show the comma in 1,234 to be. */
  private readonly comma: "decimal" | "thousands" | undefined;

  constructor(name: string, rows: Row[]) {
    this.name = name;
    this.rows = rows;
    const columns = new Set<string>();
    for (const { cells } of rows) for (const column of cells.keys()) columns.add(column);
    this.columns = [...columns];
    if (columns.size > MAX_COLUMNS)
      throw new InputError(
        `${name} has more than ${whole(MAX_COLUMNS)} columns. Keep the ones that you need.`,
      );
    const has = (test: (cell: string) => boolean): boolean =>
      rows.some(({ cells }) => [...cells.values()].some(test));
    if (has((cell) => DECIMAL_COMMA.test(cell) && !THOUSANDS.test(cell))) this.comma = "decimal";
    else if (has((cell) => NUMBER.test(cell) && cell.includes("."))) this.comma = "thousands";
  }

  /** NaN for a cell that is no number. */
  peek(row: Row, column: string): number {
    const cell = (row.cells.get(column) ?? "").replace("−", "-").replace(/\s%$/, "%");
    const isGrouped = THOUSANDS.test(cell) && (!DECIMAL_COMMA.test(cell) || this.comma === "thousands");
    const plain = isGrouped ? cell.replaceAll(",", "") : cell.replace(",", ".");
    const digits = plain.replace(/%$/, "");
    return NUMBER.test(digits) ? Number(digits) / (digits === plain ? 1 : 100) : Number.NaN;
  }

  /** Undefined for a cell with no digit, such as an empty one, `NaN` or `failed`. */
  number(row: Row, column: string): number | undefined {
    const cell = row.cells.get(column) ?? "";
    const value = this.peek(row, column);
    if (!/\d/.test(cell) || cell === "#DIV/0!") return undefined;
    const fault = (text: string): InputError =>
      this.fault(row, `${quote(cell)} under ${quote(column)} ${text}`);
    if (Number.isNaN(value)) throw fault("is not a number.");
    if (Math.abs(value) > 1e100) throw fault("is too large to fit.");
    if (!this.comma && DECIMAL_COMMA.test(cell))
      throw fault("could be read in two ways. Write it with a decimal point, or without the comma.");
    return value;
  }

  /** Most of its filled cells are numbers. */
  isNumeric(column: string): boolean {
    const filled = this.rows.filter(
      ({ cells }) =>
        /[\p{L}\d]/u.test(cells.get(column) ?? "") &&
        !/^(?:nan|#?n\/?a|null|none)$/i.test(cells.get(column)!),
    );
    return 2 * filled.filter((row) => !Number.isNaN(this.peek(row, column))).length > filled.length;
  }

  fault(row: Row, text: string): InputError {
    return new InputError(`${this.name}:${row.line}: ${text}`);
  }
}

/** The names that `wanted` stands for: itself, itself but for case and punctuation, or all that begin as `prefix*` does. */
export function namesMatching(wanted: string, names: string[]): string[] {
  if (names.includes(wanted)) return [wanted];
  if (wanted.endsWith("*"))
    return names.filter((name) => name !== "" && name.startsWith(wanted.slice(0, -1)));
  const alike = names.filter((name) => plainName(name) === plainName(wanted));
  return alike.length === 1 ? alike : [];
}

export async function readTable(file: string, maxRows: number, options: TextOptions): Promise<Table> {
  const name = displayName(file);
  const rows: Row[] = [];
  for await (const record of readRecords(file, { ...options, shape: SHAPE })) {
    if ("fault" in record) throw new InputError(`${name}:${record.line}: ${record.fault}`);
    if (rows.length === maxRows)
      throw new InputError(`${name} has more than ${whole(maxRows)} rows, which is the limit.`);
    const cells = [...flatten(record.value)].map(
      ([column, cell]) =>
        [
          column.normalize(),
          String(cell ?? "")
            .normalize("NFKC")
            .trim(),
        ] as const,
    );
    rows.push({ line: record.line, cells: new Map(cells) });
  }
  if (rows.length === 0) throw new InputError(`${name} holds no rows.`);
  return new Table(name, rows);
}
