import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT, tempFolder } from "@crosstrain/testing";
import type { RunScores } from "./read-run.ts";

export const FIXTURES = join(ROOT, "packages/data/logs/fixtures");

export function copyOf(fixture: string, copy = tempFolder()): string {
  cpSync(join(FIXTURES, fixture), copy, { recursive: true });
  return copy;
}

export function fileIn(folder: string, name: RegExp): string {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return join(
    folder,
    names.find((each) => name.test(each))!,
  );
}

/** By evaluation: each problem's value, or else the one figure. */
export function valuesOf({ evaluations, scores }: RunScores): Record<string, number | number[]> {
  return Object.fromEntries(
    evaluations.map(({ name }) => {
      const own = scores.filter(({ evaluation }) => evaluation === name);
      return [name, own[0]!.problem === undefined ? own[0]!.value : own.map(({ value }) => value)];
    }),
  );
}
