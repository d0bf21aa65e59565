import type { Catalog } from "@crosstrain/catalog";
import {
  FirstSeen,
  type MadeRow,
  type ProblemRow,
  type Random,
  randomStream,
  type RowLevel,
  type Split,
  wholeText,
} from "@crosstrain/core";
import { isProblemRow } from "./columns.ts";
import { isFileSource } from "./file-rows.ts";
import { Lengths, rounded } from "./lengths.ts";
import { addCase, type ManifestPart, type ManifestSplit } from "./manifest.ts";
import { promptOf, rowId, rowKey, SplitHash } from "./row-identity.ts";

/** Results are reported on held-out splits, so only those need baselines over every row. */
const TRAIN_BASELINE_ROWS = 1000;

/** What is found out about a row is kept with it, for the other splits that hold it. */
export interface CheckedRow extends MadeRow {
  checked?: { problem: unknown; baselines?: { turn: number; accuracies: [name: string, acc: number][] } };
}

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
  private readonly parts: PartTally[] = [];
  private readonly repeats: ManifestSplit["repeats"] = { count: 0, first: [] };
  /** Only imported rows can repeat. */
  private readonly seen: FirstSeen | undefined;
  private readonly baselineStream: (index: number) => Random;
  private readonly baselineLimit: number;
  private readonly catalog: Catalog;
  private isCorpus = false;

  constructor({
    seed,
    split,
    catalog,
    imported,
  }: {
    seed: number;
    split: Split;
    catalog: Catalog;
    imported: boolean;
  }) {
    this.seen = imported ? new FirstSeen() : undefined;
    this.baselineStream = randomStream(seed, `baselines/${split}`);
    this.baselineLimit = split === "train" ? TRAIN_BASELINE_ROWS : Infinity;
    this.catalog = catalog;
  }

  add({ row, shortened, checked }: CheckedRow): void {
    const tally = isProblemRow(row)
      ? this.tallyOf(row.data_source, row.extra_info.level || undefined)
      : this.tallyOf(row.source);
    if (isProblemRow(row)) {
      this.lengths.prompt.add(promptOf(row).length);
      this.lengths.solution.add(wholeText(row).length);
      if (tally.baselineRows < this.baselineLimit && !isFileSource(row.data_source))
        this.tryBaselines(row, checked!, tally);
      const firstRow = this.seen?.claim(rowKey(row), this.rows);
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
      parts: this.parts.map(partOf),
      repeats: this.repeats,
    };
  }

  private tallyOf(source: string, level?: RowLevel): PartTally {
    for (const tally of this.parts) if (tally.source === source && tally.level === level) return tally;
    this.parts.push({ source, level, rows: 0, shortened: undefined, solved: new Map(), baselineRows: 0 });
    return this.parts.at(-1)!;
  }

  private tryBaselines(row: ProblemRow, checked: NonNullable<CheckedRow["checked"]>, tally: PartTally): void {
    const turn = tally.baselineRows++;
    if (checked.baselines?.turn !== turn) {
      const task = this.catalog.task(row.data_source);
      const accuracies = Object.entries(task.baselines ?? {}).map(([name, baseline]): [string, number] => {
        const completion = baseline.write(checked.problem, this.baselineStream(turn));
        return [name, task.score(row.reward_model.ground_truth, completion, {}).acc];
      });
      checked.baselines = { turn, accuracies };
    }
    for (const [name, acc] of checked.baselines.accuracies)
      tally.solved.set(name, (tally.solved.get(name) ?? 0) + acc);
  }
}
