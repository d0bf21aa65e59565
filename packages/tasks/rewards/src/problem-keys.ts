import { type Catalog, DEFAULT_CATALOG } from "@crosstrain/catalog";
import { hashHex, type RolloutRow } from "@crosstrain/core";

type Head = Omit<RolloutRow, "completion">;

/** What the rollouts of one problem share, if anything does. */
export function problemKeyOfRollout(row: Head, catalog: Catalog = DEFAULT_CATALOG): string | undefined {
  if (row.id !== undefined) return row.id;
  const task = catalog.tasks.find(({ id }) => id === row.data_source);
  return task?.truthIsProblem ? hashHex(row.ground_truth) : undefined;
}

/** Tells problems apart where ids alone do not, as in joined files that each count from 0. */
export class ProblemKeys {
  private readonly catalog: Catalog | undefined;
  private readonly firstTruths = new Map<string, string>();
  private readonly reused = new Set<string>();
  /** The rollouts of a problem mostly stand together. */
  private last?: { id: string; truth: string; key: string };

  constructor(catalog?: Catalog) {
    this.catalog = catalog;
  }

  /** How many ids came with more than one ground truth. */
  get reusedIds(): number {
    return this.reused.size;
  }

  keyOf(row: Head): string | undefined {
    const { id, ground_truth: truth } = row;
    if (id === undefined) return problemKeyOfRollout(row, this.catalog);
    if (id === this.last?.id && truth === this.last.truth) return this.last.key;
    // An id that was cut from a line would keep all of that text in memory, and its hash does not.
    const idHash = hashHex(id);
    // Writers of JSON differ in their spaces.
    const truthHash = hashHex(truth.replace(/\s+/g, ""));
    const first = this.firstTruths.get(idHash) ?? truthHash;
    this.firstTruths.set(idHash, first);
    if (first !== truthHash) this.reused.add(idHash);
    this.last = { id, truth, key: first === truthHash ? idHash : `${idHash}:${truthHash}` };
    return this.last.key;
  }
}
