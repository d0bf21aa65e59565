import type { Configurable, Random, Range, SettingsFault } from "@crosstrain/core";
import { type Activity, activityGroups, type ActivityStep } from "./activities.ts";
import { numberSteps } from "./numbering.ts";
import { EASY_SIZE, type Plan, planSize, type PlanStep } from "./plan.ts";
import { shortestTime } from "./schedule.ts";
import { type Duration, secondsOf } from "./units.ts";

export type PlanSettings = { steps: Range; size: Range; shuffled: number; keepShortcuts: number };

/** Every activity has this many essential steps. */
const FEWEST_STEPS = 3;
const MOST_STEPS = 60;

/** A chain has the fewest edges that a plan can have. */
const smallestSize = (steps: number): number => 2 * steps + 3;

/** With no edge that others imply there is no triangle, which bounds the edges (Mantel's theorem). */
const largestSize = (steps: number): number => steps + 2 + Math.floor((steps + 2) ** 2 / 4);

function checkSettings({ steps, size }: PlanSettings): SettingsFault | undefined {
  const [least, most] = [smallestSize(steps[0]), largestSize(steps[1])];
  if (size[1] >= least && size[0] <= most) return undefined;
  return {
    key: "size",
    message: `cannot be met: plans of ${steps[0]} to ${steps[1]} steps have sizes from ${least} to ${most}. Change size or steps.`,
  };
}

export const PLAN_SETTINGS: Configurable<PlanSettings> = {
  settings: {
    steps: { type: "range", min: FEWEST_STEPS, max: MOST_STEPS, about: "Steps in a plan." },
    size: { type: "range", min: 9, max: 1000, about: "Nodes plus edges, with START, END and their edges." },
    shuffled: { type: "share", about: "Plans whose steps are numbered with no regard to their order." },
    keepShortcuts: {
      type: "share",
      about: "How many to keep of the plans whose answer is the sum of all steps, or the longest step.",
    },
  },
  levels: {
    easy: { steps: [3, 5], size: [9, EASY_SIZE], shuffled: 0.4, keepShortcuts: 0.4 },
    hard: { steps: [5, 12], size: [EASY_SIZE + 1, 1000], shuffled: 0.4, keepShortcuts: 0.4 },
  },
  ladder: [3, 4, 5, 6, 8, 10, 12, 16, 24, 36].map((count) => ({ steps: [count, count], size: [9, 1000] })),
  checkSettings,
};

/** Removes an item in constant time, by moving the last one into its place. */
function take<T>(items: T[], index: number): T {
  const item = items[index]!;
  items[index] = items.at(-1)!;
  items.pop();
  return item;
}

/** People give long times in round numbers. */
function drawDuration({ amounts: [min, max], unit }: ActivityStep, random: Random): Duration {
  const grain = max - min >= 25 ? 5 : 1;
  return [{ amount: grain * random.int(Math.ceil(min / grain), Math.floor(max / grain)), unit }];
}

/**
 * The essential steps come first. The three of them mostly form a join, so in half of the plans one of the
 * earlier two takes its chance with the rest, which makes room for chains and forks among small plans.
 */
function chooseSteps({ essential, optional }: Activity, count: number, random: Random): number[] {
  const chosen = essential.slice();
  const others = optional.slice();
  if (random.chance(0.5)) others.push(take(chosen, random.int(0, 1)));
  while (chosen.length < count) chosen.push(take(others, random.int(0, others.length - 1)));
  return chosen;
}

/** Some of an activity's steps, with no edge that the rest imply. Indices start at `offset`. */
function drawSteps(activity: Activity, count: number, offset: number, random: Random): PlanStep[] {
  const { steps } = activity;
  const chosen = chooseSteps(activity, count, random);
  return chosen.map((index) => {
    const step = steps[index]!;
    let implied = 0;
    for (const other of chosen) if (step.before & (1 << other)) implied |= steps[other]!.before;
    const after: number[] = [];
    for (let place = 0; place < count; place++) {
      if (step.before & ~implied & (1 << chosen[place]!)) after.push(offset + place);
    }
    return { text: step.text, duration: drawDuration(step, random), after };
  });
}

/** A plan too long for one activity takes in others of its group. */
function drawPlan(count: number, random: Random): Plan {
  const unused = [...random.pick(activityGroups())];
  const goals: string[] = [];
  const steps: PlanStep[] = [];
  while (steps.length < count) {
    const activity = take(unused, random.int(0, unused.length - 1));
    const left = count - steps.length;
    const most = activity.steps.length;
    const taken = left <= most ? left : random.int(most - 4, Math.min(most, left - FEWEST_STEPS));
    goals.push(activity.goal);
    steps.push(...drawSteps(activity, taken, steps.length, random));
  }
  return { goal: goals.join(" and also "), steps };
}

export function sumOfSteps({ steps }: Plan): number {
  return steps.reduce((sum, { duration }) => sum + secondsOf(duration), 0);
}

export function longestStep({ steps }: Plan): number {
  return Math.max(...steps.map(({ duration }) => secondsOf(duration)));
}

export function generatePlan(random: Random, settings: PlanSettings): Plan | undefined {
  const plan = drawPlan(random.within(settings.steps), random);
  const size = planSize(plan);
  if (size < settings.size[0] || size > settings.size[1]) return undefined;
  const time = shortestTime(plan);
  const hasShortcut = time === sumOfSteps(plan) || time === longestStep(plan);
  if (hasShortcut && !random.chance(settings.keepShortcuts)) return undefined;
  return numberSteps(plan, settings.shuffled);
}
