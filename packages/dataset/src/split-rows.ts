import { join } from "node:path";
import type { Catalog } from "@crosstrain/catalog";
import {
  drawDocuments,
  drawProblems,
  InputError,
  type MadeRow,
  type Split,
  type SplitState,
  splitState,
} from "@crosstrain/core";
import { type ImportNote, importRows } from "@crosstrain/importers";
import { type DatasetRow, isProblemRow, type RowKind } from "./columns.ts";
import { interleave } from "./interleave.ts";
import { addCase, type ManifestSplit } from "./manifest.ts";
import { idsOf } from "./overlaps.ts";
import type { CopiedPart, ImportedPart, Part, Plan } from "./plan.ts";
import { readSplit } from "./read-rows.ts";
import { rowKey } from "./row-identity.ts";
import { type Encode, encoderFor } from "./encode.ts";

export type ImportNotes = Pick<ManifestSplit, "skipped" | "correctedLabels">;

export interface SplitPlan extends Pick<Plan, "seed" | "vocabulary" | "excluded"> {
  kind: RowKind;
  imported: boolean;
  split: Split;
  parts: Part[];
}

interface Context extends SplitPlan {
  catalog: Catalog;
  state: SplitState;
  encode: Encode;
  notes: ImportNotes;
}

function record(notes: ImportNotes, { kind, ...note }: ImportNote): void {
  if (kind === "label") return addCase(notes.correctedLabels, note);
  addCase(notes.skipped, note);
  notes.skipped.reasons[note.reason] = (notes.skipped.reasons[note.reason] ?? 0) + 1;
}

async function* importedRows(
  { id, files, level, options }: ImportedPart,
  context: Context,
): AsyncGenerator<DatasetRow> {
  const { split, seed, notes } = context;
  const names = new Map(files.map(({ name, path }) => [path, name]));
  const onNote = (note: ImportNote): void =>
    record(notes, { ...note, file: names.get(note.file) ?? note.file });
  const paths = files.map(({ path }) => path);
  for await (const row of importRows(context.catalog.task(id), paths, {
    ...options,
    catalog: context.catalog,
    split,
    seed,
    onNote,
  })) {
    if (level === undefined || row.extra_info.level === level) yield row;
  }
}

async function* copiedRows(
  { folder, entry }: CopiedPart,
  { kind, encode, notes, parts }: Context,
): AsyncGenerator<DatasetRow> {
  if (parts.length === 1)
    Object.assign(notes, structuredClone({ skipped: entry.skipped, correctedLabels: entry.correctedLabels }));
  for await (const row of readSplit(kind, entry, (path) => join(folder, path))) {
    yield isProblemRow(row) ? row : { ...row, tokens: encode(row.text) };
  }
}

async function* givenRows(
  rows: AsyncIterable<DatasetRow>,
  { state, notes, imported, parts, catalog }: Context,
): AsyncGenerator<MadeRow> {
  for await (const row of rows) {
    const excluded =
      state.excluded.size > 0 ? idsOf(row, catalog).find((id) => state.excluded.has(id)) : undefined;
    if (excluded !== undefined) {
      record(notes, {
        kind: "skipped",
        file: "",
        line: 0,
        reason: "excluded",
        message: `The recipe excludes the problem ${excluded}.`,
      });
      continue;
    }
    // Imported rows keep their repeats. Generated ones from two folders may meet in a mix, and must not.
    const repeated = parts.length > 1 && state.seen.claim(rowKey(row), 0) !== undefined;
    if (imported || !repeated) yield { row };
  }
}

function rowsOf(part: Part, context: Context): Generator<MadeRow> | AsyncGenerator<MadeRow> {
  if (part.type === "import") return givenRows(importedRows(part, context), context);
  if (part.type === "copy") return givenRows(copiedRows(part, context), context);
  const request = { ...part, rows: part.rows! };
  return part.type === "task"
    ? drawProblems(context.catalog.task(part.id), request, context.state)
    : drawDocuments(context.catalog.source(part.id), request, context.state, context.encode);
}

/** A split's rows in their final order. What importing has to report is added to `notes`. */
export async function* splitRows(
  plan: SplitPlan,
  catalog: Catalog,
  notes: ImportNotes,
): AsyncGenerator<MadeRow> {
  const { parts, seed, split, excluded } = plan;
  const counts = parts.map(({ rows }) => rows ?? 0);
  const state = splitState(
    seed,
    split,
    counts.reduce((a, b) => a + b, 0),
    excluded,
  );
  const context = { ...plan, catalog, state, notes, encode: encoderFor(plan.vocabulary) };
  const sources = parts.map((part) => rowsOf(part, context));
  if (parts[0]!.rows === undefined) return yield* sources[0]!;
  const taken = counts.map(() => 0);
  try {
    for (const turn of interleave(counts)) {
      const next = await sources[turn]!.next();
      if (next.done) {
        throw new InputError(
          `${parts[turn]!.origin} asks for ${counts[turn]} rows, but there are ${taken[turn]}. Ask for fewer.`,
        );
      }
      taken[turn]!++;
      yield next.value;
    }
  } finally {
    for (const source of sources) await source.return(undefined);
  }
}
