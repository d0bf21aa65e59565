import { type Catalog, DEFAULT_CATALOG } from "@crosstrain/catalog";
import { InputError, quote, reject, type Verdict, wholeNumberOf } from "@crosstrain/core";
import {
  decodeCell,
  exactJson,
  type Fields,
  type FileRecord,
  isObject,
  levelOfCell,
  NamedColumns,
  readRecords,
  type RecordFault,
  type TextOptions,
} from "@crosstrain/files";
import {
  explainRollout,
  readRollout,
  type RewardOptions,
  type Rollout,
  ROLLOUT_KEYS,
  score,
  type VerdictExplanation,
} from "@crosstrain/rewards";
import { attempt } from "./entries.ts";
import { scoresWholeEntries } from "./families.ts";

export interface GradingOptions extends TextOptions {
  /** The task of rows that name none, or that name one which the catalog lacks. */
  task?: string;
  scoring?: RewardOptions;
  /** Rollouts of any other task are not scored, and get the reason `unwanted`. */
  isWanted?(task: string): boolean;
  /** The tasks that score rows whose `data_source` is the name of a user's file. */
  scorers?: ReadonlyMap<string, string>;
  /** Give each verdict as a `VerdictExplanation`. */
  explain?: boolean;
  /** Rows that the caller has read from the file itself, as from another tool's log. */
  records?: AsyncIterable<FileRecord | RecordFault>;
  /** Hears once of each thing that a reader of the figures should know. */
  onWarning?(message: string): void;
}

export interface GradedRollout {
  line: number;
  rollout: Rollout;
  verdict: Verdict | VerdictExplanation;
}

/** The reasons that a file's row gives, and no verifier. They replace the verifier's where a rollout is not solved. */
const ROW_REASONS = {
  cut_off: "The rollout stopped at the token limit, before it had solved the problem.",
  no_completion: "The file holds no completion for this rollout.",
};

/** One row may hold all the samples of a problem. */
const SAMPLE_LISTS = ["completions", "outputs", "responses", "generations"];
const FINISH_LISTS = ["finish_reasons", "finish_reason"];
const STORED = ["score", "acc"];

const SHAPE = new NamedColumns(
  [
    [...ROLLOUT_KEYS.groundTruth, "reward_model"],
    [...ROLLOUT_KEYS.completion, ...SAMPLE_LISTS],
  ],
  [...Object.values(ROLLOUT_KEYS).flat(), ...FINISH_LISTS, ...STORED, "extra_info"],
);

/** Undoes what writing a row into a table did to it. */
function fromCells(row: Fields): Fields {
  const decoded = { ...row };
  for (const key of ROLLOUT_KEYS.completion) {
    // A model may well begin to write such a list, so one that is not whole stays text.
    const messages = /^\[\s*\{\s*["'](?:role|content)["']/.test(String(row[key]));
    // A table has no other way to write null.
    decoded[key] = messages ? decodeCell(row[key]) : row[key] === "" ? null : row[key];
  }
  for (const key of [...SAMPLE_LISTS, ...FINISH_LISTS]) decoded[key] = decodeCell(row[key]);
  for (const key of ROLLOUT_KEYS.groundTruth) {
    const cell = row[key];
    if (typeof cell === "string" && /^\{\s*'/.test(cell)) decoded[key] = decodeCell(cell);
  }
  return decoded;
}

function samplesOf(row: Fields): Fields[] {
  const key = ROLLOUT_KEYS.completion.find((name) => row[name] !== undefined);
  const list = key ? row[key] : SAMPLE_LISTS.map((name) => row[name]).find((found) => found !== undefined);
  const areSamples = (items: unknown[]): boolean =>
    items.length > 0 &&
    items.every((item) => item === null || typeof item === "string" || Array.isArray(item));
  if (!Array.isArray(list) || !areSamples(list)) return [key ? row : { ...row, completion: list }];
  const finishes = FINISH_LISTS.map((name) => row[name]).find(Array.isArray);
  return list.map((completion, index) => ({
    ...row,
    completion,
    finish_reason: finishes?.[index] ?? row.finish_reason,
  }));
}

/**
 * A study's own task is scored by the user's Python function, and its ground truth is their whole row. Such a rollout
 * keeps the verdict that the study stored, since opening a file must not run code.
 */
function storedVerdict(row: Fields, { ground_truth: truth }: Rollout): Verdict | undefined {
  if (!/^\{[^]*"\s*(?:prompt|question|problem)\s*"\s*:/i.test(truth)) return undefined;
  const [reward, acc] = [row.score, row.acc].map((value) =>
    Number.parseFloat(String(value).replace(",", ".")),
  );
  if (!Number.isFinite(reward) || (acc !== 0 && acc !== 1)) return undefined;
  return { score: reward!, acc, reason: acc === 1 ? "correct" : "wrong_answer", at: 0 };
}

/**
 * A whole number as pandas writes it from a column with gaps, or as a spreadsheet groups its digits, or a list of one
 * answer, as some of verl's datasets hold it. `1.000` may be one or a thousand, so it is left as it is.
 */
function plainerTruth(truth: string): string {
  const cell = decodeCell(truth);
  const only: unknown =
    Array.isArray(cell) && cell.length === 1 && typeof cell[0] !== "object" ? cell[0] : truth;
  const number = attempt(0, () => wholeNumberOf(only, "The ground truth"));
  return typeof number === "number"
    ? String(number)
    : String(only)
        .trim()
        .replace(/^(-?\d{4,})\.0+$/, "$1");
}

class Grader {
  private readonly options: GradingOptions;
  private readonly catalog: Catalog;
  private readonly warnings = new Set<string>();

  constructor(options: GradingOptions) {
    this.options = options;
    this.catalog = options.scoring?.catalog ?? DEFAULT_CATALOG;
    if (options.task !== undefined && !this.knows(options.task)) this.catalog.task(options.task);
  }

  private knows(id: string): boolean {
    return this.catalog.has(id) || (this.options.scoring?.tasks ?? []).some((task) => task.id === id);
  }

  private warn(message: string): void {
    if (!this.warnings.has(message)) this.options.onWarning?.(message);
    this.warnings.add(message);
  }

  private verdictOf(row: Fields, rollout: Rollout): GradedRollout["verdict"] {
    const { task, scoring, explain, isWanted } = this.options;
    const named = rollout.data_source;
    const scorer = this.options.scorers?.get(named);
    if (scorer === undefined && !this.knows(named)) {
      const stored = storedVerdict(row, rollout);
      if (stored) {
        this.warn(
          `${quote(named)} is scored by a study's own reward, which is not run: these are its stored verdicts.`,
        );
        const meaning = "The study's own reward gave this verdict.";
        return explain ? { ...stored, meaning, before: "", after: "" } : stored;
      }
      if (task !== undefined)
        this.warn(`Rows that name the unknown task ${quote(named)} are scored as ${task}.`);
      rollout.data_source = task ?? named;
    } else if (named !== (task ?? named)) {
      this.warn(
        `Rows that name ${named} are scored as that, and not as ${task}: --task is for rows that name none.`,
      );
    }
    if (isWanted && !isWanted(rollout.data_source)) return reject("unwanted", 0);
    const judge = (): GradedRollout["verdict"] =>
      explain
        ? explainRollout(rollout, scoring)
        : score(scorer ?? rollout.data_source, rollout.ground_truth, rollout.completion, scoring);
    try {
      return judge();
    } catch (error) {
      // Only a truth that its task refuses is respelt, since to another task `3.0` and `3` may differ.
      const plainer = plainerTruth(rollout.ground_truth);
      if (!(error instanceof InputError) || plainer === rollout.ground_truth) throw error;
      rollout.ground_truth = plainer;
      return judge();
    }
  }

  /** A generator's own entry, with a completion added, has its ground truth spread over these keys. */
  private withEntryAsTruth(row: Fields): Fields {
    const { question, answer, metadata } = row;
    if (!isObject(metadata) || question === undefined || row.ground_truth || row.gts || row.reward_model)
      return row;
    const id = [row.data_source, row.task, this.options.task]
      .map(String)
      .find((name) => this.catalog.has(name));
    return id !== undefined && scoresWholeEntries(this.catalog.task(id))
      ? { ...row, ground_truth: exactJson({ question, answer, metadata }) }
      : row;
  }

  grade({ line, value, isTable }: FileRecord): GradedRollout[] {
    const named = this.withEntryAsTruth(SHAPE.respelt(value));
    const samples = samplesOf(isTable ? fromCells(named) : named);
    return samples.map((row) => {
      const rollout = readRollout(row, this.options);
      rollout.level &&= levelOfCell(rollout.level) ?? rollout.level.normalize();
      if (samples.length > 1) rollout.id ??= `line ${line}`;
      const verdict = this.verdictOf(row, rollout);
      const reason = rollout.cutOff ? "cut_off" : rollout.failed ? "no_completion" : undefined;
      if (reason === undefined || (verdict.acc === 1 && !rollout.failed)) return { line, rollout, verdict };
      const unpaid = rollout.failed && { score: 0, acc: 0 };
      const meaning = this.options.explain && { meaning: ROW_REASONS[reason] };
      return { line, rollout, verdict: { ...verdict, ...unpaid, ...meaning, reason } };
    });
  }
}

/**
 * Streams a file of rollouts in any format that we read, each with its verdict. `-` is standard input. A row that
 * cannot be scored comes as a fault, and reading goes on.
 */
export async function* gradeRolloutFile(
  file: string,
  options: GradingOptions = {},
): AsyncGenerator<GradedRollout | RecordFault> {
  const grader = new Grader(options);
  for await (const record of options.records ??
    readRecords(file, { shape: SHAPE, encoding: options.encoding })) {
    let entries: (GradedRollout | RecordFault)[];
    try {
      entries = "fault" in record ? [record] : grader.grade(record);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      entries = [{ line: record.line, fault: error.message }];
    }
    for (const entry of entries) yield entry;
  }
}
