import type { Catalog } from "@crosstrain/catalog";
import {
  FirstSeen,
  type MadeRow,
  type ProblemRow,
  type Random,
  randomStream,
  type RowLevel,
  type Split,
} from "@crosstrain/core";
import { isProblemRow } from "./columns.ts";
import { Lengths, rounded } from "./lengths.ts";
import { addCase, type ManifestPart, type ManifestSplit } from "./manifest.ts";
import { promptOf, rowId, rowKey, SplitHash } from "./row-identity.ts";

/** Results are reported on held-out splits, so only those need baselines over every row. */
const TRAIN_BASELINE_ROWS = 1000;

interface PartTally {
  source: string;
  level?: RowLevel;
  rows: number;
  shortened?: number;
  solved: Map<string, number>;
  baselineRows: number;
}

function partOf({ shortened, solved, ...tally }: PartTally): ManifestPart {
  return {
    ...tally,
    shortenedShare: shortened === undefined ? undefined : rounded(shortened / tally.rows),
    baselines: Object.fromEntries(
      [...solved].map(([name, count]) => [name, rounded(count / tally.baselineRows)]),
    ),
  };
}

/** Gathers what the manifest says of a split as its rows go by. */
export class SplitStatistics {
  rows = 0;
  private readonly hash = new SplitHash();
  private readonly lengths = { prompt: new Lengths(), solution: new Lengths(), text: new Lengths() };
  private readonly parts = new Map<string, PartTally>();
  private readonly repeats: ManifestSplit["repeats"] = { count: 0, first: [] };
  private readonly seen = new FirstSeen();
  private readonly baselineStream: (index: number) => Random;
  private readonly baselineLimit: number;
  private readonly catalog: Catalog;
  private isCorpus = false;

  constructor({ seed, split, catalog }: { seed: number; split: Split; catalog: Catalog }) {
    this.baselineStream = randomStream(seed, `baselines/${split}`);
    this.baselineLimit = split === "train" ? TRAIN_BASELINE_ROWS : Infinity;
    this.catalog = catalog;
  }

  add({ row, shortened }: MadeRow, problem: unknown): void {
    const tally = isProblemRow(row)
      ? this.tallyOf(row.data_source, row.extra_info.level)
      : this.tallyOf(row.source);
    if (isProblemRow(row)) {
      this.lengths.prompt.add(promptOf(row).length);
      this.lengths.solution.add(row.solution.length);
      if (tally.baselineRows < this.baselineLimit) this.tryBaselines(row, problem, tally);
      const firstRow = this.seen.claim(rowKey(row), this.rows);
      if (firstRow !== undefined) addCase(this.repeats, { row: this.rows, id: rowId(row), firstRow });
    } else {
      this.isCorpus = true;
      this.lengths.text.add(row.tokens.length);
    }
    if (shortened !== undefined) tally.shortened = (tally.shortened ?? 0) + Number(shortened);
    this.hash.add(row);
    tally.rows++;
    this.rows++;
  }

  summary(): Pick<ManifestSplit, "rows" | "sha256" | "lengths" | "parts" | "repeats"> {
    const { prompt, solution, text } = this.lengths;
    return {
      rows: this.rows,
      sha256: this.hash.digest(),
      lengths: this.isCorpus
        ? { text: text.statistics("tokens") }
        : { prompt: prompt.statistics("characters"), solution: solution.statistics("characters") },
      parts: [...this.parts.values()].map(partOf),
      repeats: this.repeats,
    };
  }

  private tallyOf(source: string, level?: RowLevel): PartTally {
    const key = level ? `${source} ${level}` : source;
    if (!this.parts.has(key))
      this.parts.set(key, { source, level, rows: 0, solved: new Map(), baselineRows: 0 });
    return this.parts.get(key)!;
  }

  private tryBaselines(row: ProblemRow, problem: unknown, tally: PartTally): void {
    const task = this.catalog.task(row.data_source);
    for (const [name, baseline] of Object.entries(task.baselines ?? {})) {
      const completion = baseline.write(problem, this.baselineStream(tally.baselineRows));
      const { acc } = task.score(row.reward_model.ground_truth, completion, {});
      tally.solved.set(name, (tally.solved.get(name) ?? 0) + acc);
    }
    tally.baselineRows++;
  }
}
