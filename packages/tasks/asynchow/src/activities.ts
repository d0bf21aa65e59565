import type { Range } from "@crosstrain/core";
import { DAY_ACTIVITIES } from "./activities-day.ts";
import { KITCHEN_ACTIVITIES } from "./activities-kitchen.ts";
import { PROJECT_ACTIVITIES } from "./activities-projects.ts";
import { type Unit, unitNamed } from "./units.ts";

export interface ActivityStep {
  text: string;
  amounts: Range;
  unit: Unit;
  /** All the steps that come before this one, directly or not, so that any can be left out. A bit each. */
  before: number;
}

export interface Activity {
  goal: string;
  steps: readonly ActivityStep[];
  /** The indices of the three steps that make the activity what it is, and of the rest. */
  essential: readonly number[];
  optional: readonly number[];
}

const STEP = /^(\w+)(\*?) (.+) \| (\d+)-(\d+) (\w+)(?: < (.+))?$/;

/**
 * An activity is its goal, then a line for each step: a key, `*` if essential, the text, the range of its
 * duration, and after `<` the keys of the earlier lines that it waits for.
 */
function readActivity(block: string): Activity {
  const [goal, ...lines] = block.split("\n");
  const keys: string[] = [];
  const steps: ActivityStep[] = [];
  const essential: number[] = [];
  const optional: number[] = [];
  for (const line of lines) {
    const [, key, star, text, min, max, unitName, waits] = STEP.exec(line) ?? [];
    const unit = unitNamed(unitName ?? "");
    const direct = waits?.split(" ").map((earlier) => keys.indexOf(earlier)) ?? [];
    if (!unit || direct.includes(-1) || keys.includes(key!)) throw new Error(`Bad activity step: ${line}`);
    (star ? essential : optional).push(keys.length);
    keys.push(key!);
    steps.push({
      text: `${text}.`,
      amounts: [Number(min), Number(max)],
      unit,
      before: direct.reduce((bits, earlier) => bits | (1 << earlier) | steps[earlier]!.before, 0),
    });
  }
  return { goal: goal!, steps, essential, optional };
}

let groups: readonly (readonly Activity[])[] | undefined;

/** Activities of one group take a like time, so they can share a plan. Read on first use: scoring needs none. */
export function activityGroups(): readonly (readonly Activity[])[] {
  groups ??= [KITCHEN_ACTIVITIES, DAY_ACTIVITIES, PROJECT_ACTIVITIES].map((text) =>
    text.trim().split("\n\n").map(readActivity),
  );
  return groups;
}
