import { makePlan, type NamedStep, parseStepDuration, unitNamed } from "@crosstrain/asynchow";
import { InputError, quote } from "@crosstrain/core";
import { asText, decoded, type Row, splitNamedIn, textOf, valueOf } from "./cells.ts";
import { COMMON_NAMES, type LayoutSpec } from "./columns.ts";
import { type Found, type Skip, skipFor } from "./entries.ts";
import type { ColumnRole, ImportOptions } from "./options.ts";

const TIME_UNITS = "s|secs?|seconds?|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?|months?|years?";

export const PLAN_LAYOUT: LayoutSpec = {
  names: {
    ...COMMON_NAMES,
    plan: "plan plan_id plan_name project project_id recipe",
    goal: "goal",
    step: "step step_id step_no step_number step# id task_id node no number # steps",
    text: "text description name task task_name step_name activity action title",
    duration:
      "duration time length takes durations " +
      `(duration|time|length)(in)?(${TIME_UNITS})|seconds|mins|minutes|hours|days|weeks`,
    unit: "unit units time_unit duration_unit",
    after:
      "after prerequisites depends_on predecessors prerequisite prereqs prereq depends dependencies " +
      "dependency deps predecessor requires needs follows blocked_by",
  },
  // Without `after`, a column that went unrecognised would turn every plan into one with no order.
  shapes: [["step", "duration", "after"], ["text", "duration", "after"], ["question"]],
};

export function isStepRow({ columns }: Row): boolean {
  return "duration" in columns && "after" in columns && ("step" in columns || "text" in columns);
}

const NO_STEPS = /^(?:[-–—]|none|null|nil|nan|n\/?a|\[\])?$/i;
const TOTAL = /^(?:(?:grand |sub-?)?totals?(?: time| duration)?|sum):?$/i;
const NUMBER = /^\d+(?:\.\d*)?(?:e[-+]?\d+)?$/i;
/** Tried in turn, since a step's name may itself hold a comma, an "and" or a space. */
const SEPARATORS = [/[;|\n]/, ",", / and |[&+/]/i, /(?<!step)\s/i];

/** One spelling for `3`, `3.0`, `Step 3` and `#3`, and for a name in any case. */
function keyOf(name: string): string {
  const key = name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^(?:step ?|#)(?=\d)|\.$/g, "");
  // "1.10" and "1.1" are two steps of an outline.
  return NUMBER.test(key) && Number.isSafeInteger(Number(key)) && !/^\d+\.\d*[1-9]0*$/.test(key)
    ? String(Number(key))
    : key;
}

function durationOf(row: Row, options: ImportOptions): NamedStep["duration"] {
  if (row.columns.duration!.length > 1) {
    throw new InputError(
      `${row.columns.duration!.join(" and ")} both hold durations. Choose with --column duration=NAME.`,
    );
  }
  const text = textOf(row, "duration")
    ?.normalize("NFKC")
    .replace(/(?<=\d) (?=\d{3}\b)/g, "")
    .replace(/^(\d+),(\d{1,2})(?!\d)/, "$1.$2");
  if (text === undefined) throw new InputError("The step has no duration.");
  if (/^[1-9]\d{0,2}\.\d{3}(?![\de])/i.test(text)) {
    throw new InputError(
      `The duration ${quote(text)} is ambiguous: the point may mark thousands or decimals. Use whole units.`,
    );
  }
  if (!/^(?:[\d.,]+(?:e[-+]?\d+)?|\d+:\d\d)$/i.test(text)) return parseStepDuration(text);
  const inHeader = row.columns.duration![0]!.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).findLast(unitNamed);
  const unit = textOf(row, "unit") ?? inHeader ?? options.unit;
  if (unit === undefined) {
    throw new InputError(
      `The duration ${quote(text)} has no unit. Write one after it, or give --unit minutes.`,
    );
  }
  return parseStepDuration(`${text} ${unit}`);
}

/** `names` leads from a step's key, or the key of its text, to its name; to `null` where two steps share it. */
function stepsNamed(text: string, names: ReadonlyMap<string, string | null>, depth = 0): string[] {
  const name = names.get(keyOf(text));
  if (name === null) throw new InputError(`The prerequisite ${quote(text.trim())} fits more than one step.`);
  if (name !== undefined) return [name];
  if (NO_STEPS.test(text.trim())) return [];
  const separator = SEPARATORS[depth];
  const pieces = separator === undefined ? [] : text.split(separator);
  const isLast = depth === SEPARATORS.length - 1;
  if (pieces.length === 0 || (isLast && !pieces.every((piece) => piece === "" || names.has(keyOf(piece))))) {
    throw new InputError(`The prerequisite ${quote(text.trim())} is not a step of this plan.`);
  }
  return pieces.flatMap((piece) => stepsNamed(piece, names, depth + 1));
}

function prerequisitesOf(row: Row, names: ReadonlyMap<string, string | null>): string[] {
  const value = decoded(valueOf(row, "after") ?? "");
  if (Array.isArray(value)) return value.flatMap((item) => stepsNamed(asText(item), names));
  const text = asText(value);
  // A list as Python prints it.
  return stepsNamed(/^\[.*\]$/.test(text) ? text.slice(1, -1).replaceAll("'", "") : text, names);
}

/** With no column of ids, steps go by their text, and by their place from 1. */
function identify(row: Row, index: number): { name: string; text?: string; keys: string[] } {
  const id = textOf(row, "step");
  const text = textOf(row, "text");
  if (id === undefined && (row.columns.step || text === undefined))
    throw new InputError("The step has no name or number.");
  if ([id, text].some((name) => TOTAL.test(name ?? "")) && valueOf(row, "after") === undefined) {
    throw new InputError(
      "This row looks like a total, which would count as a step. Remove it, or rename the step.",
    );
  }
  const key = keyOf(id ?? text!);
  const isNumber = NUMBER.test(key);
  const isPhrase = !isNumber && /\p{L}{2}/u.test(key);
  return {
    name: isNumber ? key : (id ?? text!),
    text: text ?? (isPhrase ? id : undefined),
    keys: [key, ...(id === undefined ? [String(index + 1)] : text === undefined ? [] : [keyOf(text)])],
  };
}

/** One plan from its rows. A fault in any row costs the whole plan, which would otherwise get a wrong label. */
function planOfRows(rows: readonly Row[], options: ImportOptions): Found | Skip {
  const first = rows[0]!.line;
  let line = first;
  const eachRow = <T>(read: (row: Row, index: number) => T): T[] => {
    const results = rows.map((row, index) => {
      line = row.line;
      return read(row, index);
    });
    line = first;
    return results;
  };
  const anyText = (role: ColumnRole): string | undefined => eachRow((row) => textOf(row, role)).find(Boolean);
  try {
    const identities = eachRow(identify);
    const names = new Map<string, string | null>();
    for (const { name, keys } of identities) {
      for (const key of keys.slice(1)) names.set(key, names.has(key) ? null : name);
    }
    const seen = new Set<string>();
    eachRow((_, index) => {
      const { name, keys } = identities[index]!;
      if (seen.has(keys[0]!)) {
        throw new InputError(
          `Step ${quote(name)} is listed twice. If these are several plans, add a column "plan".`,
        );
      }
      seen.add(keys[0]!);
      names.set(keys[0]!, name);
    });
    const steps = eachRow((row, index) => ({
      ...identities[index]!,
      duration: durationOf(row, options),
      after: prerequisitesOf(row, names),
    }));
    const problem = makePlan(steps, anyText("goal"));
    return { line, problem, label: anyText("answer"), split: splitNamedIn(anyText("split") ?? "") };
  } catch (error) {
    return skipFor(line, error);
  }
}

/** Sorts rows into plans. An empty plan cell continues the plan above, as merged cells do when saved. */
export class PlanRows {
  count = 0;
  private readonly byPlan = new Map<string, Row[]>();
  private name = "";

  add(row: Row): void {
    this.count++;
    this.name = String(valueOf(row, row.columns.plan ? "plan" : "goal") ?? this.name);
    const key = `${row.list} ${keyOf(this.name)}`;
    const rows = this.byPlan.get(key) ?? [];
    this.byPlan.set(key, rows);
    rows.push(row);
  }

  *plans(options: ImportOptions): Generator<Found | Skip> {
    for (const rows of this.byPlan.values()) yield planOfRows(rows, options);
  }
}
