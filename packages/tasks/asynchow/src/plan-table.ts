import {
  type ImportContext,
  ImportError,
  type ImportRow,
  InputError,
  namesTotal,
  quote,
} from "@crosstrain/core";
import { makePlan, type Plan } from "./plan.ts";
import { parseStepDuration } from "./step-duration.ts";
import { type Duration, secondsOf, unitNamed } from "./units.ts";

const TIME_UNITS = "s|secs?|seconds?|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?|months?|years?";

export const PLAN_COLUMNS = {
  plan: "plan plan_id plan_name project project_id recipe".split(" "),
  goal: ["goal"],
  step: "step step_id step_no step_number step# id task_id node no number # steps".split(" "),
  text: "text description name task task_name step_name activity action title".split(" "),
  duration: [
    ..."duration time length takes durations".split(" "),
    `(duration|time|length)(in)?(${TIME_UNITS})|seconds|mins|minutes|hours|days|weeks`,
  ],
  unit: "unit units time_unit duration_unit".split(" "),
  after: [
    ..."after prerequisites depends_on predecessors prerequisite prereqs prereq depends dependencies".split(
      " ",
    ),
    ..."dependency deps predecessor requires needs follows blocked_by".split(" "),
  ],
};

const NO_STEPS = /^(?:[-–—]|none|null|nil|nan|n\/?a|\[\])?$/i;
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

function durationOf(row: ImportRow, context: ImportContext): Duration {
  if (row.columns("duration").length > 1) {
    throw new InputError(
      `${row.columns("duration").join(" and ")} both hold durations. Choose with --column duration=NAME.`,
    );
  }
  const text = row
    .text("duration")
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
  const inHeader = row
    .columns("duration")[0]!
    .split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/)
    .findLast(unitNamed);
  const unit = row.text("unit") ?? inHeader ?? context.unit;
  if (unit === undefined) {
    throw new InputError(
      `The duration ${quote(text)} has no unit. Write one after it, or give --unit minutes.`,
    );
  }
  if (context.unit !== undefined && unitNamed(context.unit) !== unitNamed(unit)) {
    const message = `The file's unit is ${quote(unit)}, and it stands: --unit ${context.unit} is for durations that have none.`;
    context.warn(row.line, "option_overruled", message);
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

function prerequisitesOf(row: ImportRow, names: ReadonlyMap<string, string | null>): string[] {
  const value = row.value("after") ?? "";
  if (Array.isArray(value)) return value.flatMap((item) => stepsNamed(String(item), names));
  const text = String(value);
  // A list of bare names, such as `[boil, stir]`.
  return stepsNamed(/^\[.*\]$/.test(text) ? text.slice(1, -1).replaceAll("'", "") : text, names);
}

/** With no column of ids, steps go by their text, and by their place from 1. */
function identify(row: ImportRow, index: number): { name: string; text?: string; keys: string[] } {
  const id = row.text("step");
  const text = row.text("text");
  if (id === undefined && (row.columns("step").length > 0 || text === undefined))
    throw new InputError("The step has no name or number.");
  const key = keyOf(id ?? text!);
  const isNumber = NUMBER.test(key);
  const isPhrase = !isNumber && /\p{L}{2}/u.test(key);
  return {
    name: isNumber ? key : (id ?? text!),
    text: text ?? (isPhrase ? id : undefined),
    keys: [key, ...(id === undefined ? [String(index + 1)] : text === undefined ? [] : [keyOf(text)])],
  };
}

/** Gives a fault the line of its row. */
function eachRow<T>(rows: readonly ImportRow[], read: (row: ImportRow, index: number) => T): T[] {
  return rows.map((row, index) => {
    try {
      return read(row, index);
    } catch (error) {
      throw error instanceof InputError ? new ImportError(error.message, { line: row.line }) : error;
    }
  });
}

function isCalledTotal(row: ImportRow): boolean {
  const isNamedSo = row.isTotal || ["plan", "step", "text"].some((role) => namesTotal(row.text(role) ?? ""));
  return isNamedSo && row.text("after") === undefined;
}

/** In whatever language, a spreadsheet's closing row says nothing of what is done, and waits for nothing. */
function isBare(row: ImportRow): boolean {
  return row.columns("text").length > 0 && row.text("text") === undefined && row.text("after") === undefined;
}

/** A plan's rows without a closing one that adds up the others. Any other total is a fault. */
function withoutTotal(rows: readonly ImportRow[], context: ImportContext): readonly ImportRow[] {
  const last = rows.at(-1)!;
  const others = rows.slice(0, -1);
  // No plan of one step would call it step 6: that is a sum of step numbers, or a count.
  const isStray =
    others.length === 0 &&
    isBare(last) &&
    Number(last.text("step") ?? 0) !== 1 &&
    !/\p{L}/u.test(last.text("step") ?? "");
  if (isStray || rows.every(isCalledTotal))
    throw new ImportError("This row is a total, and no plan.", { reason: "total_row" });

  const isSuspect =
    isCalledTotal(last) || (isBare(last) && others.length > 1 && others.every((row) => row.text("text")));
  const seconds = (some: readonly ImportRow[]): number =>
    eachRow(some, (row) => secondsOf(durationOf(row, context))).reduce((sum, each) => sum + each, 0);
  const addsUp = isSuspect && seconds([last]) === seconds(others);
  if (addsUp) context.warn(last.line, "total_row", "This row adds up the steps above it, so it is no step.");
  const steps = addsUp ? others : rows;
  const total = steps.find(isCalledTotal);
  if (!total) return steps;
  throw new ImportError(
    "This row looks like a total, which would count as a step. Remove it, or rename the step.",
    {
      line: total.line,
    },
  );
}

export function planKeyOf(row: ImportRow): string | undefined {
  const name = row.text(row.columns("plan").length > 0 ? "plan" : "goal");
  return name === undefined ? undefined : keyOf(name);
}

/** One plan from its rows. A fault in any row costs the whole plan, which would otherwise get a wrong label. */
export function planOfRows(all: readonly ImportRow[], context: ImportContext): Plan {
  const rows = withoutTotal(all, context);
  const identities = eachRow(rows, identify);
  const names = new Map<string, string | null>();
  for (const { name, keys } of identities) {
    for (const key of keys.slice(1)) names.set(key, names.has(key) ? null : name);
  }
  const seen = new Set<string>();
  eachRow(rows, (_, index) => {
    const { name, keys } = identities[index]!;
    if (seen.has(keys[0]!)) {
      throw new InputError(
        `Step ${quote(name)} is listed twice. If these are several plans, add a column "plan".`,
      );
    }
    seen.add(keys[0]!);
    names.set(keys[0]!, name);
  });
  const steps = eachRow(rows, (row, index) => ({
    ...identities[index]!,
    duration: durationOf(row, context),
    after: prerequisitesOf(row, names),
  }));
  return makePlan(steps, rows.map((row) => row.text("goal")).find(Boolean));
}
