import { type ImportContext, type Importer, InputError } from "@crosstrain/core";
import { attempt, type Found, type Skip } from "./entries.ts";
import { type Row, splitNamedIn } from "./row.ts";

/** Such a file is held whole, since one problem's rows need not stand together. */
const MAX_ROWS = 200_000;

type Grouping = NonNullable<Importer["groups"]>;

/** Sorts rows into problems. A row with no key continues the problem above, as merged cells do when saved. */
export class RowGroups {
  rows = 0;
  private readonly name: string;
  private readonly grouping: Grouping;
  private readonly byKey = new Map<string, Row[]>();
  private key = "";

  constructor(name: string, grouping: Grouping) {
    this.name = name;
    this.grouping = grouping;
  }

  /** Rows of different lists in a JSON file are never of one problem. */
  add(row: Row, list?: number): void {
    if (++this.rows > MAX_ROWS)
      throw new InputError(
        `${this.name}:${row.line}: more rows than the limit of ${MAX_ROWS}. Split the file.`,
      );
    this.key = this.grouping.keyOf(row) ?? this.key;
    const key = `${list} ${this.key}`;
    const rows = this.byKey.get(key) ?? [];
    this.byKey.set(key, rows);
    rows.push(row);
  }

  *problems(context: ImportContext): Generator<Found | Skip> {
    for (const rows of this.byKey.values()) {
      const { line } = rows[0]!;
      const anyText = (role: string): string | undefined => rows.map((row) => row.text(role)).find(Boolean);
      yield attempt(line, () => ({
        line,
        problem: this.grouping.read(rows, context),
        label: anyText("answer"),
        split: splitNamedIn(anyText("split") ?? ""),
      }));
    }
  }
}
