import type { Range } from "@crosstrain/core";
import { DAY_ACTIVITIES } from "./activities-day.ts";
import { KITCHEN_ACTIVITIES } from "./activities-kitchen.ts";
import { PROJECT_ACTIVITIES } from "./activities-projects.ts";
import { type Unit, unitNamed } from "./units.ts";

export interface ActivityStep {
  text: string;
  /** One of the three steps that make the activity what it is. */
  essential: boolean;
  amounts: Range;
  unit: Unit;
  /** All the steps that come before this one, directly or not, so that any of them can be left out. */
  before: ReadonlySet<number>;
}

export interface Activity {
  goal: string;
  steps: readonly ActivityStep[];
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
  for (const line of lines) {
    const [, key, star, text, min, max, unitName, waits] = STEP.exec(line) ?? [];
    const unit = unitNamed(unitName ?? "");
    const direct = waits?.split(" ").map((earlier) => keys.indexOf(earlier)) ?? [];
    if (!unit || direct.includes(-1) || keys.includes(key!)) throw new Error(`Bad activity step: ${line}`);
    keys.push(key!);
    steps.push({
      text: `${text}.`,
      essential: star === "*",
      amounts: [Number(min), Number(max)],
      unit,
      before: new Set(direct.flatMap((earlier) => [earlier, ...steps[earlier]!.before])),
    });
  }
  return { goal: goal!, steps };
}

let groups: readonly (readonly Activity[])[] | undefined;

/** Activities of one group take a like time, so they can share a plan. Read on first use: scoring needs none. */
export function activityGroups(): readonly (readonly Activity[])[] {
  groups ??= [KITCHEN_ACTIVITIES, DAY_ACTIVITIES, PROJECT_ACTIVITIES].map((text) =>
    text.trim().split("\n\n").map(readActivity),
  );
  return groups;
}
