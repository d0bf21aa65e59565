/** A table of scores: `condition`, `seed`, `score`, and perhaps `evaluation` and `id`. */
import { InputError, quote } from "@crosstrain/core";
import { displayName, type Fields, NamedColumns, readRecords, type TextOptions } from "@crosstrain/files";
import { listed, type OnNote } from "./log.ts";

export interface Run {
  condition: string;
  seed: number;
}

export interface Score {
  evaluation: string;
  problem?: string;
  value: number;
}

export interface TableOptions extends TextOptions {
  /** What the file's path says of its rows, which then need no such column. */
  run: Partial<Run>;
  onNote: OnNote;
}

export const DEFAULT_EVALUATION = "score";

const EVALUATION = ["evaluation", "task", "benchmark"];
/** Rows that differ in one of these are no repeats of one measurement, and must not be averaged. */
const APART = ["step", "checkpoint", "metric", "split", "filter"];
const NO_VALUE = /^(?:|nan|n\/?a|#n\/a|null|none|-)$/i;
const WORDS = new Map(Object.entries({ true: 1, false: 0, yes: 1, no: 0 }));
const NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i;

/** NaN for an empty cell. */
function scoreOf(cell: unknown): number {
  if (typeof cell === "string" && NUMBER.test(cell) && Number.isFinite(Number(cell))) return Number(cell);
  if (Number.isFinite(cell)) return cell as number;
  const text = String(cell ?? "")
    .normalize("NFKC")
    .trim()
    .replace("−", "-");
  if (NO_VALUE.test(text)) return Number.NaN;
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text))
    throw new InputError(
      `The comma in ${text} may mark decimals or thousands. Write the score with a point.`,
    );
  const digits = text.replace(",", ".").replace(/\s*%$/, "e-2");
  const value = WORDS.get(text.toLowerCase()) ?? (NUMBER.test(digits) ? Number(digits) : Number.NaN);
  if (!Number.isFinite(value)) throw new InputError(`The score ${quote(text)} is not a number.`);
  return value;
}

function seedOf(cell: unknown): number {
  const digits = /^\s*(\d{1,15})(?:[.,]0+)?\s*$/.exec(String(cell))?.[1];
  if (digits === undefined)
    throw new InputError(`The seed ${quote(String(cell ?? ""))} is not a whole number.`);
  return Number(digits);
}

/** Gives one string for all the rows that spell a name alike, which keeps a large table small in memory. */
function names(tidy: (text: string) => string = (text) => text): (cell: unknown) => string {
  const known = new Map<unknown, string>();
  return (cell) => {
    let name = known.get(cell);
    if (name === undefined) {
      if (typeof cell === "object" && cell !== null) throw new InputError("A name must be text or a number.");
      known.set(
        cell,
        (name = tidy(
          String(cell ?? "")
            .normalize()
            .replace(/\s+/g, " ")
            .trim(),
        )),
      );
    }
    return name;
  };
}

/** Gives each score to `add`. A bad row stops the reading. A row whose score is empty is named, and left out. */
export async function readTable(
  file: string,
  { run, onNote, encoding }: TableOptions,
  add: (score: Run & Score) => void,
): Promise<void> {
  const needed = [...(run.condition === undefined ? ["condition", "seed"] : []), "score"].filter(
    (column) => !(column in run),
  );
  const shape = new NamedColumns(
    needed.map((column) => [column]),
    ["condition", "seed", "id", ...EVALUATION, ...APART],
  );
  const nameOf = names();
  // pandas writes 7.0 for 7 in a column with gaps.
  const idOf = names((id) => id.replace(/^(\d+)\.0$/, "$1"));
  const firstOf = new Map<string, string>();
  const empty: string[] = [];

  function readRow(row: Fields): Run & Score {
    if (needed.some((column) => !(column in row))) throw new InputError(shape.whyUnfit(Object.keys(row)));
    const condition = run.condition ?? nameOf(row.condition);
    if (condition === "") throw new InputError("The condition is empty.");
    // A path that names the condition alone may lead to one run, or to a table of several.
    const seed = run.seed ?? seedOf("seed" in row ? row.seed : 0);
    const named = row.evaluation ?? row.task ?? row.benchmark;
    const evaluation = named === undefined ? DEFAULT_EVALUATION : nameOf(named);
    if (evaluation === "") throw new InputError("The evaluation is empty.");
    for (const column of APART) {
      if (row[column] === undefined) continue;
      const [key, value] = [`${column}\n${condition}\n${seed}\n${evaluation}`, nameOf(row[column])];
      if (!firstOf.has(key)) firstOf.set(key, value);
      if (firstOf.get(key) === value) continue;
      throw new InputError(
        `This run has ${evaluation} at more than one ${column}. Keep the rows of one, or name each as an evaluation.`,
      );
    }
    return { condition, seed, evaluation, problem: idOf(row.id) || undefined, value: scoreOf(row.score) };
  }

  for await (const record of readRecords(file, { shape, encoding })) {
    try {
      if ("fault" in record) throw new InputError(record.fault);
      const score = readRow(shape.respelt(record.value));
      if (Number.isNaN(score.value)) empty.push(`${record.line} (${score.condition}, seed ${score.seed})`);
      else add(score);
    } catch (error) {
      throw error instanceof InputError
        ? new InputError(`${displayName(file)}:${record.line}: ${error.message}`)
        : error;
    }
  }
  if (empty.length > 0) onNote(`${displayName(file)} has no score on these lines: ${listed(empty)}.`);
}
