import { join } from "node:path";
import type { Catalog } from "@crosstrain/catalog";
import {
  cutDocument,
  cutProblem,
  drawDocuments,
  drawProblems,
  idleHorizon,
  InputError,
  isCut,
  type MadeRow,
  NOT_CUT,
  type SharedTries,
  type Split,
  type SplitState,
  splitState,
} from "@crosstrain/core";
import { type ImportNote, importRows } from "@crosstrain/importers";
import { conversationOf, type HeldOutIndex } from "@crosstrain/leaks";
import { inEpochs, interleave } from "@crosstrain/sources";
import { type DatasetRow, isProblemRow, type RowKind } from "./columns.ts";
import type { Encode } from "./encode.ts";
import { isFileSource } from "./file-rows.ts";
import type { HeldOut } from "./held-out.ts";
import { addCase, type ManifestSplit } from "./manifest.ts";
import { idsOf } from "./overlaps.ts";
import type { CopiedPart, DrawnPart, GivenPart, ImportedPart, Part, Plan } from "./plan.ts";
import { readSplit } from "./read-rows.ts";
import { rowKey } from "./row-identity.ts";
import { streamOf } from "./split-groups.ts";

export type ImportNotes = Pick<ManifestSplit, "skipped" | "correctedLabels">;

export interface SplitPlan extends Pick<Plan, "seed" | "vocabulary" | "excluded"> {
  kind: RowKind;
  imported: boolean;
  hasHorizon?: boolean;
  split: Split;
  parts: Part[];
}

/** What the splits that are written together have in common. */
export interface RowSources {
  catalog: Catalog;
  encode: Encode;
  /** By stream, for those that several of them read. */
  tries: ReadonlyMap<string, SharedTries>;
  /** Absent where ids alone keep the splits apart. */
  heldOut?: HeldOut;
  excludedTexts?: HeldOutIndex;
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

async function* handedRows({ open }: GivenPart, { split }: Context): AsyncGenerator<DatasetRow> {
  // The writer numbers each row, and the caller's own must not change.
  for await (const row of open())
    yield isProblemRow(row) ? { ...row, extra_info: { ...row.extra_info, split } } : row;
}

function skip({ notes }: Context, reason: string, message: string): false {
  record(notes, { kind: "skipped", file: "", line: 0, reason, message });
  return false;
}

/** Whether a train row holds no held-out problem of any config. */
function isClean(row: DatasetRow, isImported: boolean, context: Context): boolean {
  const leak = context.split === "train" ? context.heldOut?.find(row, isImported) : undefined;
  return !leak || skip(context, "held_out", `One matches row ${leak.problem} of ${leak.evaluation}.`);
}

function isAllowed(row: DatasetRow, context: Context): boolean {
  const { state, catalog, excludedTexts } = context;
  if (state.excluded.size === 0) return true;
  const id = idsOf(row, catalog).find((each) => state.excluded.has(each));
  if (id !== undefined) return skip(context, "excluded", `The recipe excludes the problem ${id}.`);
  const isMatch =
    isProblemRow(row) && isFileSource(row.data_source) && excludedTexts?.find(conversationOf(row));
  return !isMatch || skip(context, "excluded", "A row holds a problem that the recipe excludes.");
}

async function* keptRows(
  rows: AsyncIterable<DatasetRow>,
  isImported: boolean,
  context: Context,
): AsyncGenerator<DatasetRow> {
  const { state, imported, parts } = context;
  for await (const row of rows) {
    if (!isAllowed(row, context) || !isClean(row, isImported, context)) continue;
    // Imported rows keep their repeats. Generated ones from two folders may meet in a mix, and must not.
    const repeated = parts.length > 1 && state.seen.claim(rowKey(row), 0) !== undefined;
    if (imported || !repeated) yield row;
  }
}

async function* readPart(part: Exclude<Part, DrawnPart>, context: Context): AsyncGenerator<MadeRow> {
  const rows =
    part.type === "import"
      ? keptRows(importedRows(part, context), true, context)
      : part.type === "copy"
        ? keptRows(copiedRows(part, context), part.imported, context)
        : keptRows(handedRows(part, context), true, context);
  const name = `part-${context.parts.indexOf(part)}`;
  for await (const row of part.repeats ? inEpochs(rows, context.seed, name) : rows) yield { row };
}

function rowsOf(part: Part, context: Context): Generator<MadeRow> | AsyncGenerator<MadeRow> {
  if (!("settings" in part)) return readPart(part, context);
  const { heldOut, split, catalog } = context;
  const request = { ...part, rows: part.rows!, shared: context.tries.get(streamOf(part, split)!) };
  const keeps = (row: DatasetRow): boolean => isClean(row, false, context);
  // A corpus document gives away more problems than its own, so the generator is told the ids as well.
  const excluded = new Set([...context.state.excluded, ...(heldOut?.importedIds ?? [])]);
  const state = heldOut && split === "train" ? { ...context.state, excluded, keeps } : context.state;
  return part.type === "task"
    ? drawProblems(catalog.task(part.id), request, state)
    : drawDocuments(catalog.source(part.id), request, state, context.encode);
}

/** A split's rows in their final order. What importing has to report is added to `notes`. */
export class SplitRows {
  private readonly parts: Part[];
  private readonly sources: ReturnType<typeof rowsOf>[];
  /** Absent where one part gives all the rows that its files hold. */
  private readonly turns: Iterator<number> | undefined;
  private readonly taken: number[];
  private readonly sharedParts: number[];
  private readonly mayRepeat: boolean;
  /** The parts of which a row has been cut. Absent where the config has no horizon. */
  private readonly cutParts: Set<Part> | undefined;

  constructor(plan: SplitPlan, sources: RowSources, notes: ImportNotes) {
    const { parts, seed, split, excluded } = plan;
    const counts = parts.map(({ rows }) => rows ?? 0);
    const total = counts.reduce((a, b) => a + b, 0);
    const context = { ...plan, ...sources, notes, state: splitState(seed, split, total, excluded) };
    this.parts = parts;
    this.mayRepeat = split === "train";
    this.cutParts = plan.hasHorizon ? new Set() : undefined;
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
        throw new InputError(
          `${origin} asks for ${rows} rows, but there are ${taken[turn]}. Ask for fewer${this.mayRepeat ? ", or say `repeat: true`" : ""}.`,
        );
      }
      taken[turn]!++;
      use(this.cutParts ? this.cut(next.value, parts[turn]!) : next.value);
    }
    return count;
  }

  /** A copy, since other splits may hold the same row whole. */
  private cut({ row: whole, shortened }: MadeRow, part: Part): MadeRow {
    const { horizon } = part;
    if (!horizon) return { row: { ...whole, horizon: whole.horizon ?? NOT_CUT }, shortened };
    const row = isProblemRow(whole) ? cutProblem(whole, horizon) : cutDocument(whole, horizon);
    if (isCut(row)) this.cutParts!.add(part);
    return { row, shortened };
  }

  checkHorizons(): void {
    for (const [place, part] of this.parts.entries()) {
      const fault = part.horizon && this.taken[place]! > 0 && idleHorizon(part.horizon);
      if (fault && !this.cutParts!.has(part)) throw new InputError(`${part.origin}: its horizon ${fault}`);
    }
  }

  async close(): Promise<void> {
    for (const source of this.sources) await source.return(undefined);
  }
}
