/** Difficulty as a number. Each is a level with a name of its own, so all that groups rows by level serves it too. */
import type { InputError } from "./errors.ts";
import { type Configurable, type Level, LEVELS, type RowLevel, type Settings } from "./settings.ts";

/** One level, `[lowest, highest]`, or the whole ladder. */
export type Difficulty = number | readonly [lowest: number, highest: number] | "all";

export function levelAt(difficulty: number): RowLevel {
  return `difficulty-${difficulty}`;
}

/** Undefined for `easy`, `hard` and whatever else is no difficulty level. */
export function difficultyOf(level: string | undefined): number | undefined {
  const digits = /^difficulty-(0|[1-9]\d{0,5})$/.exec(level ?? "")?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export function isRowLevel(level: unknown): level is RowLevel {
  return typeof level === "string" && (LEVELS.includes(level as Level) || difficultyOf(level) !== undefined);
}

/** Each level's whole settings. Empty without a ladder. */
export function ladderOf({ levels, ladder = [] }: Configurable): Settings[] {
  return ladder.map((changes) => ({ ...levels.easy, ...changes }) as Settings);
}

export function settingsAt(owner: Configurable, level: RowLevel): Settings {
  const difficulty = difficultyOf(level);
  return difficulty === undefined ? owner.levels[level as Level] : ladderOf(owner)[difficulty]!;
}

/** The levels that a user's `level` or `difficulty` asks for. With neither, that is `easy`. */
export function levelsAsked(
  { id, ladder = [] }: Configurable & { id: string },
  { level, difficulty }: { level?: Level; difficulty?: Difficulty },
  complain: (path: readonly string[], message: string) => InputError,
): RowLevel[] {
  if (difficulty === undefined) return [level ?? "easy"];
  const refuse = (message: string): InputError => complain(["difficulty"], message);
  if (level !== undefined) throw refuse("cannot stand beside a level. Give one of the two.");
  const top = ladder.length - 1;
  if (top < 0) throw refuse(`needs a ladder, and ${id} has none. Give a level, or settings.`);
  const ends = difficulty === "all" ? [0, top] : [difficulty].flat();
  const [lowest = -1, highest = lowest] = ends;
  if (!ends.every(Number.isInteger) || lowest < 0 || lowest > highest || highest > top)
    throw refuse(`is ${JSON.stringify(difficulty).slice(0, 60)}. The ladder of ${id} runs from 0 to ${top}.`);
  return Array.from({ length: highest - lowest + 1 }, (_, step) => levelAt(lowest + step));
}
