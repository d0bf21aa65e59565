import type { CorpusRow, ProblemRow } from "@crosstrain/core";
import { DataType, Field, Int64, List, Struct, Uint16, Utf8 } from "apache-arrow";
import type { ManifestConfig } from "./manifest.ts";

export type DatasetRow = ProblemRow | CorpusRow;
export type RowKind = ManifestConfig["kind"];

export const isProblemRow = (row: DatasetRow): row is ProblemRow => "data_source" in row;

// Fields are nullable and integers 64-bit, as `datasets` makes them, so that our files concatenate with others'.
const fields = (types: Record<string, DataType>): Field[] =>
  Object.entries(types).map(([name, type]) => new Field(name, type, true));
const struct = (types: Record<string, DataType>): Struct => new Struct(fields(types));
const list = (item: DataType): List => new List(new Field("item", item, true));
const text = new Utf8();
const integer = new Int64();

const ROW_TYPES: Record<RowKind, Struct> = {
  problems: struct({
    data_source: text,
    prompt: list(struct({ role: text, content: text })),
    ability: text,
    reward_model: struct({ style: text, ground_truth: text }),
    extra_info: struct({ id: text, split: text, index: integer, level: text, size: integer }),
    solution: text,
  }),
  corpus: struct({ id: text, source: text, text, tokens: list(new Uint16()) }),
};

const HORIZON = fields({ horizon: struct({ rest: text, tokens: integer }) });
const CUT_TYPES: Record<RowKind, Struct> = {
  problems: new Struct([...ROW_TYPES.problems.children, ...HORIZON]),
  corpus: new Struct([...ROW_TYPES.corpus.children, ...HORIZON]),
};

/** The one statement of a row's columns, which every format follows. In a file, all rows have `horizon` or none has. */
export const rowType = (kind: RowKind, hasHorizon: boolean): Struct =>
  (hasHorizon ? CUT_TYPES : ROW_TYPES)[kind];

/** The first column that is missing from a value, or holds another type. */
export function misfitColumn(type: DataType, value: unknown, name = ""): string | undefined {
  if (DataType.isUtf8(type)) return typeof value === "string" ? undefined : name;
  if (DataType.isInt(type)) return Number.isSafeInteger(value) ? undefined : name;
  if (DataType.isList(type)) {
    if (value instanceof Uint16Array && DataType.isInt(type.valueType)) return undefined;
    return Array.isArray(value) && value.every((item) => !misfitColumn(type.valueType, item, name))
      ? undefined
      : name;
  }
  for (const field of type.children) {
    const child = (value as Record<string, unknown> | null)?.[field.name];
    const misfit = misfitColumn(field.type, child, name ? `${name}.${field.name}` : field.name);
    if (misfit) return misfit;
  }
  return undefined;
}
