import { join } from "node:path";
import type { Catalog } from "@crosstrain/catalog";
import {
  drawDocuments,
  drawProblems,
  InputError,
  type MadeRow,
  type SharedTries,
  type Split,
  type SplitState,
  splitState,
} from "@crosstrain/core";
import { type ImportNote, importRows } from "@crosstrain/importers";
import { type DatasetRow, isProblemRow, type RowKind } from "./columns.ts";
import type { Encode } from "./encode.ts";
import { interleave } from "./interleave.ts";
import { addCase, type ManifestSplit } from "./manifest.ts";
import { idsOf } from "./overlaps.ts";
import type { CopiedPart, ImportedPart, Part, Plan } from "./plan.ts";
import { readSplit } from "./read-rows.ts";
import { rowKey } from "./row-identity.ts";
import { streamOf } from "./split-groups.ts";

export type ImportNotes = Pick<ManifestSplit, "skipped" | "correctedLabels">;

export interface SplitPlan extends Pick<Plan, "seed" | "vocabulary" | "excluded"> {
  kind: RowKind;
  imported: boolean;
  split: Split;
  parts: Part[];
}

/** What the splits that are written together have in common. */
export interface RowSources {
  catalog: Catalog;
  encode: Encode;
  /** By stream, for those that several of them read. */
  tries: ReadonlyMap<string, SharedTries>;
}

interface Context extends SplitPlan, RowSources {
  state: SplitState;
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
  const request = { ...part, rows: part.rows!, shared: context.tries.get(streamOf(part, context.split)!) };
  return part.type === "task"
    ? drawProblems(context.catalog.task(part.id), request, context.state)
    : drawDocuments(context.catalog.source(part.id), request, context.state, context.encode);
}

/** A split's rows in their final order. What importing has to report is added to `notes`. */
export class SplitRows {
  private readonly parts: Part[];
  private readonly sources: ReturnType<typeof rowsOf>[];
  /** Absent where one part gives all the rows that its files hold. */
  private readonly turns: Iterator<number> | undefined;
  private readonly taken: number[];
  private readonly sharedParts: number[];

  constructor(plan: SplitPlan, sources: RowSources, notes: ImportNotes) {
    const { parts, seed, split, excluded } = plan;
    const counts = parts.map(({ rows }) => rows ?? 0);
    const total = counts.reduce((a, b) => a + b, 0);
    const context = { ...plan, ...sources, notes, state: splitState(seed, split, total, excluded) };
    this.parts = parts;
    this.sources = parts.map((part) => rowsOf(part, context));
    this.turns = parts[0]!.rows === undefined ? undefined : interleave(counts);
    this.taken = counts.map(() => 0);
    this.sharedParts = [...parts.keys()].filter((at) => sources.tries.has(streamOf(parts[at]!, split) ?? ""));
  }

  /** How far it has read in the streams that other splits read too. */
  get place(): number {
    return Math.max(0, ...this.sharedParts.map((part) => this.taken[part]!));
  }

  /** Hands over the next rows, and says how many there were. Only rows from files are awaited. */
  async take(count: number, use: (made: MadeRow) => void): Promise<number> {
    const { parts, sources, turns, taken } = this;
    for (let given = 0; given < count; given++) {
      const turn: number | undefined = turns ? turns.next().value : 0;
      if (turn === undefined) return given;
      const coming = sources[turn]!.next();
      const next = coming instanceof Promise ? await coming : coming;
      if (next.done) {
        if (!turns) return given;
        const { origin, rows } = parts[turn]!;
        throw new InputError(`${origin} asks for ${rows} rows, but there are ${taken[turn]}. Ask for fewer.`);
      }
      taken[turn]!++;
      use(next.value);
    }
    return count;
  }

  async close(): Promise<void> {
    for (const source of this.sources) await source.return(undefined);
  }
}
