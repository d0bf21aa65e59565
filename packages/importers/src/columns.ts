import { InputError, quote } from "@crosstrain/core";
import type { ColumnRole, ImportOptions } from "./options.ts";

/** The usual names for each role, between spaces, the likeliest first. A regular expression may match several. */
export type UsualNames = Partial<Record<ColumnRole, string>>;

/** The file's columns for each role. Only `numbers` makes use of more than one. */
export type Columns = Partial<Record<ColumnRole, readonly string[]>>;

export const COMMON_NAMES = {
  question: "question prompt problem query messages input instruction q",
  answer: "answer ground_truth final_answer reward_model_ground_truth label solution",
  split: "extra_info_split split",
} satisfies UsualNames;

/** Without case, spaces or punctuation, so `Depends on ` is `depends_on`. */
export function plainName(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}#]/gu, "");
}

export interface LayoutSpec {
  names: UsualNames;
  /** A record can be read when it has every role of any one of these. */
  shapes: readonly (readonly ColumnRole[])[];
}

/** Matches a file's column names to what one family needs. */
export class Layout {
  private readonly spec: LayoutSpec;
  private readonly chosen: [ColumnRole, string][];
  private readonly usual: [ColumnRole, RegExp[]][];
  private last?: { key: string; columns: Columns };

  constructor(spec: LayoutSpec, { columns = {} }: ImportOptions) {
    this.spec = spec;
    this.chosen = Object.entries(columns) as [ColumnRole, string][];
    this.usual = (Object.entries(spec.names) as [ColumnRole, string][])
      .filter(([role]) => !(role in columns))
      .map(([role, names]) => [
        role,
        names.split(" ").map((name) => new RegExp(`^(?:${name.replaceAll("_", "")})$`)),
      ]);
    const unused = this.chosen.find(([role]) => !(role in spec.names));
    if (unused) {
      throw new InputError(
        `This task has no use for a ${unused[0]} column. Its roles are: ${Object.keys(spec.names).join(", ")}.`,
      );
    }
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
    const has = (role: ColumnRole): boolean => role in columns;
    return this.chosen.every(([role]) => has(role)) && this.spec.shapes.some((shape) => shape.every(has));
  }

  whyUnfit(names: readonly string[]): string {
    const columns = this.columnsIn(names);
    const shown = names.filter(Boolean);
    const found = `Found: ${
      shown
        .slice(0, 12)
        .map((name) => quote(name, 30))
        .join(", ") || "nothing"
    }${shown.length > 12 ? ", …" : ""}.`;
    const absent = this.chosen.find(([role]) => !(role in columns));
    if (absent) return `No column is named ${quote(absent[1])}. ${found}`;
    const met = (shape: readonly ColumnRole[]): number => shape.filter((role) => role in columns).length;
    const nearest = this.spec.shapes.reduce((best, shape) => (met(shape) > met(best) ? shape : best));
    const role = nearest.find((needed) => !(needed in columns))!;
    const usual = this.spec.names[role]!.split(" ", 4);
    return `No ${role} column (${usual.join(", ")}, …). ${found} Add a header, or name it with --column ${role}=NAME.`;
  }

  private match(names: readonly string[]): Columns {
    const columns: Columns = {};
    const free = new Map(names.map((name) => [name, plainName(name)]));
    const take = (role: ColumnRole, matches: string[]): boolean => {
      for (const name of matches) free.delete(name);
      if (matches.length > 0) columns[role] = matches;
      return matches.length > 0;
    };
    const where = (test: (plain: string) => boolean): string[] =>
      [...free].flatMap(([name, plain]) => (test(plain) ? [name] : []));
    const named = (wanted: string): string[] =>
      free.has(wanted) ? [wanted] : where((plain) => plain === plainName(wanted)).slice(0, 1);

    for (const [role, wanted] of this.chosen) {
      const parts = (role === "numbers" && !free.has(wanted) ? wanted.split("+") : [wanted]).map(named);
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
