import { type Importer, InputError, type LabelVerdict, quote, type Range } from "@crosstrain/core";
import { PLAN_COLUMNS, planKeyOf, planOfRows } from "./plan-table.ts";
import type { Plan } from "./plan.ts";
import { readCodeQuestion } from "./read-code-question.ts";
import { shortestTimeRange } from "./schedule.ts";
import { durationOfSeconds, durationText, SECONDS, unitNamed } from "./units.ts";

/** `datetime.timedelta(days=1, seconds=30)`, or pandas' `1 days 00:00:30`. */
const TIMEDELTA =
  /(?:datetime\.)?timedelta\((0|(?:(?:week|day|hour|minute|second)s=\d+(?:, ?)?)+)\)|(?:Timedelta\()?['"]?(?:(\d+) days?,? )?(\d+):(\d\d):(\d\d)['"]?\)?/g;

function secondsOfTimedelta([, keywords, days = "0", hours, minutes, seconds]: RegExpExecArray): number {
  if (keywords === undefined)
    return ((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds);
  let sum = 0;
  for (const [, unit, amount] of keywords.matchAll(/(\w+)=(\d+)/g))
    sum += Number(amount) * SECONDS.usual[unitNamed(unit!)!];
  return sum;
}

/** The official label is a list of two timedeltas: the lowest and the highest reading. */
function judgeLabel(plan: Plan, label: string): LabelVerdict | undefined {
  const [low, high] = shortestTimeRange(plan);
  const agrees = ([first, second]: number[]): boolean =>
    second === undefined ? low <= first! && first! <= high : first === low && second === high;
  const times = [...label.matchAll(TIMEDELTA)].map(secondsOfTimedelta);
  if (times.length > 0 && times.length <= 2 && /^[[\](),\s]*$/.test(label.replace(TIMEDELTA, "")))
    return agrees(times) ? "right" : "wrong";
  // Numbers with no unit may be seconds, a sum of minutes that were each rounded to two decimals, or anything else.
  const bare = /^[[(]?(\d+(?:\.\d+)?)(?:,? *(\d+(?:\.\d+)?))?[\])]?$/.exec(label)?.slice(1).filter(Boolean);
  if (!bare) return undefined;
  const slack = 0.3 * plan.steps.length;
  const asMinutes = bare.length === 1 ? Number(bare[0]) * 60 : Number.NaN;
  return agrees(bare.map(Number)) || (asMinutes >= low - slack && asMinutes <= high + slack)
    ? "right"
    : "unread";
}

function rangeText(range: Range): string {
  return [...new Set(range)].map((seconds) => durationText(durationOfSeconds(seconds))).join(" to ");
}

export const planImporter: Importer<Plan> = {
  columns: PLAN_COLUMNS,
  // Without `after`, a column that went unrecognised would turn every plan into one with no order.
  layouts: [
    ["step", "duration", "after"],
    ["text", "duration", "after"],
  ],
  defaults: ["unit"],
  check({ unit }) {
    if (unit !== undefined && !unitNamed(unit)) {
      throw new InputError(
        `${quote(unit)} is not a unit of time. Give seconds, minutes, hours, days or the like.`,
      );
    }
  },
  readQuestion: readCodeQuestion,
  groups: { keyOf: planKeyOf, read: planOfRows },
  judgeLabel,
  showAnswer: (plan) => rangeText(shortestTimeRange(plan)),
};
