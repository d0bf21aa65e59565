import { type Importer, type ImportRow, InputError, quote } from "@crosstrain/core";
import { foundNames, plainName, type RecordShape } from "@crosstrain/files";
import type { ImportOptions } from "./options.ts";

/** The file's columns for each role. */
export type Columns = Partial<Record<string, readonly string[]>>;

const COMMON_NAMES = {
  question: "question prompt problem query messages input instruction q".split(" "),
  answer: "answer ground_truth final_answer reward_model_ground_truth label solution".split(" "),
  split: ["extra_info_split", "split"],
};

/** In a file of questions alone, these can be nothing else. */
const PLAIN_ANSWERS = ["output", "target", "result"];

/** The family's own roles come first, so that they have the first pick of the columns. */
function usualNames({ columns = { answer: PLAIN_ANSWERS } }: Importer): Map<string, readonly string[]> {
  const names = new Map(Object.entries(columns).filter(([role]) => !Object.hasOwn(COMMON_NAMES, role)));
  for (const [role, common] of Object.entries(COMMON_NAMES))
    names.set(role, [...common, ...(columns[role] ?? [])]);
  return names;
}

/** Matches a file's column names to what one family needs. */
export class Layout implements RecordShape {
  private readonly names: ReadonlyMap<string, readonly string[]>;
  private readonly dataLayouts: readonly (readonly string[])[];
  /** A record can be read when it has every role of any one of these. */
  private readonly shapes: readonly (readonly string[])[];
  private readonly chosen: [role: string, name: string][];
  private readonly usual: [role: string, RegExp[]][];
  private last?: { key: string; columns: Columns };

  constructor(importer: Importer, { columns = {} }: ImportOptions) {
    this.names = usualNames(importer);
    this.dataLayouts = importer.layouts ?? [];
    this.shapes = [...this.dataLayouts, ["question"]];
    this.chosen = Object.entries(columns) as [string, string][];
    this.usual = [...this.names]
      .filter(([role]) => !Object.hasOwn(columns, role))
      .map(([role, names]) => [role, names.map((name) => new RegExp(`^(?:${name.replaceAll("_", "")})$`))]);
    const unused = this.chosen.find(([role]) => !this.names.has(role));
    if (unused) {
      throw new InputError(
        `This task has no use for a ${unused[0]} column. Its roles are: ${[...this.names.keys()].join(", ")}.`,
      );
    }
  }

  /** Whether a row gives its problem as data, and not as a question. */
  holdsData(row: ImportRow): boolean {
    return this.dataLayouts.some((roles) => roles.every((role) => row.columns(role).length > 0));
  }

  columnsIn(names: readonly string[]): Columns {
    const key = names.join("\0");
    if (key !== this.last?.key) this.last = { key, columns: this.match(names) };
    return this.last.columns;
  }

  knownIn(names: readonly string[]): number {
    return Object.keys(this.columnsIn(names)).length;
  }

  fits(names: readonly string[]): boolean {
    const columns = this.columnsIn(names);
    const has = (role: string): boolean => role in columns;
    return this.chosen.every(([role]) => has(role)) && this.shapes.some((shape) => shape.every(has));
  }

  whyUnfit(names: readonly string[]): string {
    const columns = this.columnsIn(names);
    const found = foundNames(names);
    const absent = this.chosen.find(([role]) => !(role in columns));
    if (absent) return `No column is named ${quote(absent[1])}. ${found}`;
    const met = (shape: readonly string[]): number => shape.filter((role) => role in columns).length;
    const nearest = this.shapes.reduce((best, shape) => (met(shape) > met(best) ? shape : best));
    const role = nearest.find((needed) => !(needed in columns))!;
    const usual = this.names.get(role)?.slice(0, 4) ?? [];
    return `No ${role} column (${usual.join(", ")}, …). ${found} Add a header, or name it with --column ${role}=NAME.`;
  }

  private match(names: readonly string[]): Columns {
    const columns: Columns = {};
    const free = new Map(names.map((name) => [name, plainName(name)]));
    const take = (role: string, matches: string[]): boolean => {
      for (const name of matches) free.delete(name);
      if (matches.length > 0) columns[role] = matches;
      return matches.length > 0;
    };
    const where = (test: (plain: string) => boolean): string[] =>
      [...free].flatMap(([name, plain]) => (test(plain) ? [name] : []));
    const named = (wanted: string): string[] =>
      free.has(wanted) ? [wanted] : where((plain) => plain === plainName(wanted)).slice(0, 1);

    for (const [role, wanted] of this.chosen) {
      const parts = (named(wanted).length > 0 ? [wanted] : wanted.split("+")).map(named);
      if (parts.every((part) => part.length > 0)) take(role, parts.flat());
    }
    for (const [role, patterns] of this.usual) {
      patterns.some((pattern) =>
        take(
          role,
          where((plain) => pattern.test(plain)),
        ),
      );
    }
    return columns;
  }
}
