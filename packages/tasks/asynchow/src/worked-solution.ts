import { followersOf, type Plan, withNone, workingOrder } from "./plan.ts";
import { finishTimes } from "./schedule.ts";
import {
  amountText,
  durationOfSeconds,
  durationText,
  SECONDS,
  secondsOf,
  type Unit,
  UNITS,
} from "./units.ts";

export interface WorkedSolution {
  text: string;
  /** The operations that the text shows, in order. */
  operations: { name: string; line: number }[];
}

/** The smallest unit in the plan. Months and years do not divide evenly, so with them it is at most a day. */
function workingUnit(units: ReadonlySet<Unit>): Unit {
  const smallest = UNITS.findLast((unit) => units.has(unit))!;
  const calendar = units.has("month") || units.has("year");
  return calendar && UNITS.indexOf(smallest) < UNITS.indexOf("day") ? "day" : smallest;
}

/** Converts to one unit, then finds each step's earliest finish. */
export function workPlan(plan: Plan, noun: "step" | "node"): WorkedSolution {
  const units = new Set<Unit>();
  for (const { duration } of plan.steps) for (const part of duration) units.add(part.unit);
  const unit = workingUnit(units);
  const scale = SECONDS.usual[unit];
  const lengths = plan.steps.map(({ duration }) => secondsOf(duration) / scale);
  const finish = finishTimes(plan).map((seconds) => seconds / scale);
  const name = (step: number): string => `${noun === "step" ? "Step" : "Node"} ${step + 1}`;
  const operations: WorkedSolution["operations"] = [];
  const note = (operation: string): number => operations.push({ name: operation, line: lines.length });
  const latestOf = (steps: readonly number[]): { time: number; text: string } => {
    const times = steps.map((step) => finish[step]!);
    const time = Math.max(...times);
    if (times.length === 1) return { time, text: String(time) };
    note("take_maximum");
    return { time, text: `max(${times.join(", ")}) = ${time}` };
  };

  const assumed = (["month", "year"] as const)
    .filter((calendar) => units.has(calendar))
    .map((calendar) => ` A ${calendar} counts as ${SECONDS.usual[calendar] / SECONDS.usual.day} days.`);
  const lines = [`Work in ${unit}s.${assumed.join("")}`];
  plan.steps.forEach(({ duration }, step) => {
    if (duration.length === 1 && duration[0]!.unit === unit) return;
    note("convert_unit");
    lines.push(`${name(step)}: ${durationText(duration)} = ${amountText(lengths[step]!, unit)}.`);
  });

  for (const step of workingOrder(plan)) {
    const { after } = plan.steps[step]!;
    if (after.length === 0) {
      note("start_path");
      lines.push(`${name(step)} starts at 0 and ends at ${finish[step]}.`);
      continue;
    }
    const start = latestOf(after);
    note("add_duration");
    lines.push(
      `${name(step)} follows ${after.map((earlier) => earlier + 1).join(", ")}: ` +
        `it starts at ${start.text} and ends at ${start.time} + ${lengths[step]} = ${finish[step]}.`,
    );
  }

  const end = latestOf(withNone(followersOf(plan)));
  const worked = amountText(end.time, unit);
  const answer = unit === "week" ? worked : durationText(durationOfSeconds(end.time * scale));
  if (answer !== worked) note("convert_unit");
  const closing = noun === "step" ? "Everything is done at" : "END is reached at";
  lines.push(`${closing} ${end.text}.${answer === worked ? "" : ` ${worked} = ${answer}.`}`);
  return { text: `${lines.join("\n")}\n<answer>${answer}</answer>`, operations };
}
