import type { Range } from "./random.ts";

export const LEVELS = ["easy", "hard"] as const;
export type Level = (typeof LEVELS)[number];
/** What a row's `level` may be: one of the two levels, or a difficulty of its task's ladder. */
export type RowLevel = Level | `difficulty-${number}`;

/** What a generator may be told. A recipe can override each key. */
export type Settings = Readonly<Record<string, number | boolean | Range>>;

/** Describes one setting, so that recipes can be checked and documented without knowing the task. */
export type SettingSpec =
  | { type: "integer" | "range"; min: number; max: number; about: string }
  | { type: "share" | "flag"; about: string }
  /** Any JSON value, or none. The task checks it itself. */
  | { type: "json"; about: string };

/** Settings that are each in bounds but cannot work together. */
export interface SettingsFault {
  key: string;
  /** The cause and the fix. */
  message: string;
}

/** Anything that draws from settings: a task or a corpus source. */
export interface Configurable<S extends Settings = Settings> {
  readonly settings: { readonly [Key in keyof S]: SettingSpec };
  readonly levels: Readonly<Record<Level, S>>;
  /** Changes to `easy`'s settings, one for each difficulty from 0 up: from trivial to beyond `hard`. */
  readonly ladder?: readonly Partial<Settings>[];
  checkSettings?(settings: S): SettingsFault | undefined;
  /** Every token that these settings can write. Only what is in the trace language has one. */
  vocabulary?(settings: S): readonly string[];
}
