import { hashHex } from "@crosstrain/core";
import { isUsuallyMetadata } from "./layout.ts";
import type { ReadRow } from "./read-row.ts";

/** How many rows are compared with one another. */
const SAMPLE = 2000;

interface Tally {
  place: string;
  first: string;
  varies: boolean;
  rows: number;
  /** The rows in which it reads as a sentence, or is all that tells their prompt from an earlier one. */
  telling: number;
  byPrompt: Map<string, string>;
}

/** Finds the columns that the model would not see, and that may be part of the question. */
export class UnreadColumns {
  private readonly tallies = new Map<string, Tally>();

  add({ unread, prompt }: ReadRow, place: () => string): void {
    for (const [column, value] of unread) {
      let tally = this.tallies.get(column);
      if (!tally && this.tallies.size === SAMPLE) continue;
      tally ??= { place: place(), first: value, varies: false, rows: 0, telling: 0, byPrompt: new Map() };
      this.tallies.set(column, tally);
      tally.varies ||= value !== tally.first;
      if (tally.rows === SAMPLE) continue;
      const key = hashHex(JSON.stringify(prompt));
      tally.rows++;
      if ((tally.byPrompt.get(key) ?? value) !== value || value.split(" ", 4).length === 4) tally.telling++;
      tally.byPrompt.set(key, value);
    }
  }

  /** Each with the first row that has it. A column of one value counts only if it reads as an instruction. */
  found(): [column: string, place: string][] {
    return [...this.tallies].flatMap(([column, { place, varies, rows, telling }]) => {
      const isTelling = telling >= rows / 3;
      return (isUsuallyMetadata(column) ? varies && isTelling : varies || isTelling) ? [[column, place]] : [];
    });
  }
}
