/// <reference lib="es2024.string" />
import type { Catalog } from "@crosstrain/catalog";
import { FailureError, InputError, SharedTries } from "@crosstrain/core";
import { HeldOutIndex } from "@crosstrain/leaks";
import { BatchBuilder } from "./batch-builder.ts";
import { checkRow, type RowCheck, RowFault } from "./check-row.ts";
import { type DatasetRow, isProblemRow } from "./columns.ts";
import { encoderFor } from "./encode.ts";
import { HeldOut } from "./held-out.ts";
import type { ManifestEntry, ManifestSplit } from "./manifest.ts";
import type { Plan } from "./plan.ts";
import { streamsOf } from "./split-groups.ts";
import { SplitFiles, type SplitPlace } from "./split-files.ts";
import { type ImportNotes, type RowSources, type SplitPlan, SplitRows } from "./split-rows.ts";
import { type CheckedRow, SplitStatistics } from "./split-statistics.ts";
import { stagedPath } from "./staging.ts";
import { describeNote } from "./warnings.ts";

export interface WriteJob extends SplitPlan, SplitPlace, Pick<Plan, "shardRows" | "excludedPrompts"> {
  /** The staged splits whose problems are kept out of train. */
  heldOut?: ManifestEntry[];
}

export interface JobContext {
  catalog: Catalog;
  /** Reports rows done. Throws once another job has failed. */
  advance(rows: number): void;
}

const BATCH_ROWS = 1024;
/** Few enough that a row which another split also wants is still young when that one takes it. */
const TURN_ROWS = 64;

function isWellFormed(row: DatasetRow): boolean {
  if (!isProblemRow(row)) return row.text.isWellFormed();
  const { prompt, solution, reward_model: reward } = row;
  return (
    solution.isWellFormed() &&
    reward.ground_truth.isWellFormed() &&
    prompt.every(({ content }) => content.isWellFormed())
  );
}

class SplitWriter {
  readonly files: SplitFiles;
  private readonly rows: SplitRows;
  private readonly batch: BatchBuilder;
  private readonly statistics: SplitStatistics;
  private readonly check: RowCheck;
  private readonly notes: ImportNotes = {
    skipped: { count: 0, first: [], reasons: {} },
    correctedLabels: { count: 0, first: [] },
  };

  constructor(
    private readonly job: WriteJob,
    sources: RowSources,
  ) {
    const { catalog } = sources;
    this.files = new SplitFiles(job);
    this.rows = new SplitRows(job, sources, this.notes);
    this.batch = new BatchBuilder(job.kind, job.hasHorizon ?? false);
    this.statistics = new SplitStatistics({ ...job, catalog });
    this.check = { split: job.split, imported: job.imported, catalog };
  }

  get place(): number {
    return this.rows.place;
  }

  /** Numbers and rechecks each row, so that nothing is written that `verify` would refuse. */
  private readonly add = (made: CheckedRow): void => {
    const index = this.statistics.rows;
    if (isProblemRow(made.row)) made.row.extra_info.index = index;
    if (!made.checked && !isWellFormed(made.row)) {
      throw new InputError(
        `Row ${index} of ${this.job.config}/${this.job.split} holds half of a UTF-16 surrogate pair, which is no ` +
          "character, and which Arrow and Parquet cannot store. Mend the text where it is made.",
      );
    }
    try {
      made.checked ??= { problem: checkRow(made.row, index, this.check) };
    } catch (error) {
      if (!(error instanceof RowFault)) throw error;
      const { config, split } = this.job;
      const advice = isProblemRow(made.row)
        ? ` The generator and the scorer of ${made.row.data_source} disagree. crosstrain check tests them.`
        : "";
      throw new FailureError(
        `Row ${index} of ${config}/${split} failed its own check: ${error.message}.${advice}`,
      );
    }
    this.statistics.add(made);
    this.batch.add(made.row);
  };

  /** Writes a few rows, and says how many. None means that the split is whole. */
  async takeTurn(): Promise<number> {
    const { batch, files, job } = this;
    const batchRows = Math.min(BATCH_ROWS, job.shardRows - files.rowsInShard);
    const added = await this.rows.take(Math.min(TURN_ROWS, batchRows - batch.length), this.add);
    if (batch.length === batchRows || (added === 0 && batch.length > 0)) await files.write(batch.takeBatch());
    if (files.rowsInShard === job.shardRows) await files.endShard();
    return added;
  }

  async finish(): Promise<ManifestSplit | undefined> {
    this.rows.checkHorizons();
    const { job, notes, statistics } = this;
    if (statistics.rows > 0) {
      const files = await this.files.finish();
      return { ...statistics.summary(), files, overlaps: { count: 0, first: [], samePrompt: 0 }, ...notes };
    }
    if (job.parts.some((part) => part.type === "import" && part.level)) return undefined;
    const [first] = notes.skipped.first;
    const cause = first
      ? ` All ${notes.skipped.count} problem(s) were skipped. The first: ${describeNote(first)}`
      : "";
    throw new InputError(`${job.parts[0]!.origin} yields no rows.${cause}`);
  }

  async close(): Promise<void> {
    await Promise.all([this.rows.close(), this.files.abandon()]);
  }
}

/**
 * Writes splits to the staging folder side by side, so that a row which several hold is drawn and checked once.
 * Each depends on nothing but its job, so any grouping and any worker give the same bytes.
 */
export async function writeSplits(
  jobs: WriteJob[],
  { catalog, advance }: JobContext,
): Promise<(ManifestSplit | undefined)[]> {
  const tries = new Map<string, SharedTries>();
  const streams = jobs.flatMap((job) => [...streamsOf(job).keys()]);
  for (const stream of new Set(streams)) {
    const readers = streams.filter((other) => other === stream).length;
    if (readers > 1) tries.set(stream, new SharedTries(readers));
  }
  const vocabulary = jobs.some(({ kind }) => kind === "corpus") ? jobs[0]!.vocabulary : [];
  const { out, heldOut: places, excludedPrompts = [] } = jobs[0]!;
  const heldOut = places && (await HeldOut.read(places, (path) => stagedPath(out, path)));
  const asked = excludedPrompts.map((content) => ({ turns: [{ role: "user", content }] }));
  const excludedTexts = asked.length > 0 ? new HeldOutIndex([["exclude", asked]]) : undefined;
  const sources = { catalog, tries, heldOut, excludedTexts, encode: encoderFor(vocabulary) };
  const writers = jobs.map((job) => new SplitWriter(job, sources));
  const entries: (ManifestSplit | undefined)[] = [];
  try {
    for (let open = writers; open.length > 0;) {
      const writer = open.reduce((last, other) => (other.place < last.place ? other : last));
      const added = await writer.takeTurn();
      advance(added);
      if (added > 0) continue;
      entries[writers.indexOf(writer)] = await writer.finish();
      open = open.filter((other) => other !== writer);
    }
    return entries;
  } finally {
    await Promise.all(writers.map((writer) => writer.close()));
  }
}
