import { quote } from "@crosstrain/core";

export type Fields = Record<string, unknown>;

/** One row of a file in any format. */
export interface FileRecord {
  /** Counts from 1. In Arrow and Parquet, the number of the row. */
  line: number;
  value: Fields;
  /** The row as it was written, where it is a JSON value of its own. */
  json?: string;
  /** From CSV or the like, whose cells are text whatever they stand for. */
  isTable?: boolean;
  /** Tells apart the lists that a JSON file holds its rows in. */
  list?: number;
}

/** A part of a file that gives no row, with the cause in a sentence. Reading goes on after it. */
export interface RecordFault {
  line: number;
  fault: string;
}

/** What a reader's caller looks for. It tells a table's header from the titles above, and a row from a list of rows. */
export interface RecordShape {
  /** How many of these column names the caller has a use for. */
  knownIn(names: readonly string[]): number;
  fits(names: readonly string[]): boolean;
  whyUnfit(names: readonly string[]): string;
}

export function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

/** Nested keys are joined with dots. */
export function flatten(
  value: Fields,
  prefix = "",
  fields = new Map<string, unknown>(),
): Map<string, unknown> {
  for (const [key, inner] of Object.entries(value)) {
    if (isObject(inner)) flatten(inner, `${prefix}${key}.`, fields);
    else fields.set(prefix + key, inner);
  }
  return fields;
}

/** Without case, spaces or punctuation, so `Depends on ` is `depends_on`. */
export function plainName(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}#]/gu, "");
}

const NAMES_SHOWN = 12;

/** A sentence that lists a file's columns. */
export function foundNames(names: readonly string[]): string {
  const shown = names.filter(Boolean).map((name) => quote(name, 30));
  return `Found: ${shown.slice(0, NAMES_SHOWN).join(", ") || "nothing"}${shown.length > NAMES_SHOWN ? ", …" : ""}.`;
}

const MAX_REMEMBERED_NAMES = 10_000;

/** The shape of rows whose columns have fixed names. They match without regard to case, spaces or punctuation. */
export class NamedColumns implements RecordShape {
  private readonly needed: readonly (readonly string[])[];
  private readonly byPlainName: ReadonlyMap<string, string>;
  private readonly spellings = new Map<string, string | undefined>();

  /** Each needed column is a list of its names, the usual one first. A dot in a name leads into an object. */
  constructor(needed: readonly (readonly string[])[], optional: readonly string[] = []) {
    this.needed = needed;
    this.byPlainName = new Map([...optional, ...needed.flat()].map((name) => [plainName(name), name]));
  }

  private spelling(name: string): string | undefined {
    if (this.spellings.has(name)) return this.spellings.get(name);
    const spelling = this.byPlainName.get(plainName(name));
    if (this.spellings.size < MAX_REMEMBERED_NAMES) this.spellings.set(name, spelling);
    return spelling;
  }

  private missingIn(names: readonly string[]): readonly string[] | undefined {
    const found = names.map((name) => this.spelling(name));
    return this.needed.find((choices) => !choices.some((name) => found.includes(name)));
  }

  knownIn(names: readonly string[]): number {
    return names.filter((name) => this.spelling(name)).length;
  }

  fits(names: readonly string[]): boolean {
    return this.missingIn(names) === undefined;
  }

  whyUnfit(names: readonly string[]): string {
    const [usual, ...others] = this.missingIn(names)!;
    return `No ${usual} column${others.length > 0 ? ` (or ${others.slice(0, 3).join(", ")})` : ""}. ${foundNames(names)}`;
  }

  /** The row, with each known column also under its own spelling. */
  respelt(value: Fields): Fields {
    let row = value;
    for (const key in value) {
      const name = this.spelling(key);
      if (name === undefined || (name === key && !name.includes("."))) continue;
      const [outer, inner] = name.split(".") as [string, string?];
      if (inner !== undefined) row = { ...row, [outer]: { [inner]: value[key], ...(row[outer] as Fields) } };
      else if (!(outer in row)) row = { ...row, [outer]: value[key] };
    }
    return row;
  }
}
