import { InputError } from "@crosstrain/core";
import { type Duration, rangeOf, secondsOf } from "./units.ts";

export const MAX_PLAN_STEPS = 1000;

/** With `MAX_PLAN_STEPS`, this keeps every sum exact in a double. It is about 31,000 years. */
export const MAX_STEP_SECONDS = 1e12;

/** The largest size of an easy plan (Appendix D.3). */
export const EASY_SIZE = 14;

export interface PlanStep {
  /** A graph prompt gives none. */
  text?: string;
  duration: Duration;
  /** The steps that must be over before this one starts: indices from 0, rising. */
  after: readonly number[];
}

/** Steps that may run side by side, unless one must wait for another. Prompts number them from 1. */
export interface Plan {
  /** What the steps achieve, to follow "to": "bake a loaf of bread". */
  goal?: string;
  steps: readonly PlanStep[];
}

/** For each step, the steps that wait for it. */
export function followersOf({ steps }: Plan): number[][] {
  const followers = steps.map((): number[] => []);
  steps.forEach(({ after }, step) => {
    for (const earlier of after) followers[earlier]!.push(step);
  });
  return followers;
}

/** Each step comes after those it waits for. Steps in or behind a cycle are left out. */
export function workingOrder(plan: Plan): number[] {
  const followers = followersOf(plan);
  const waiting = plan.steps.map(({ after }) => after.length);
  const order = [...waiting.keys()].filter((step) => waiting[step] === 0);
  for (const step of order) {
    for (const later of followers[step]!) if (--waiting[later]! === 0) order.push(later);
  }
  return order;
}

/** Every step left out of the working order waits for another that was, so walking back must come round. */
function findCycle(plan: Plan): number[] | undefined {
  const ordered = new Set(workingOrder(plan));
  let step = plan.steps.findIndex((_, index) => !ordered.has(index));
  if (step < 0) return undefined;
  const walked: number[] = [];
  while (!walked.includes(step)) {
    walked.push(step);
    step = plan.steps[step]!.after.find((earlier) => !ordered.has(earlier))!;
  }
  return [...walked.slice(walked.indexOf(step)), step].reverse();
}

/** A plan with a cycle. Importers count it as unsolvable, and not as a damaged file. */
export class PlanCycleError extends InputError {}

export interface NamedStep {
  /** How the source refers to this step, such as `3` or `knead`. */
  name: string;
  text?: string;
  duration: Duration;
  after: readonly string[];
}

/**
 * Builds a plan, or throws `InputError` with the cause. Steps named 1 to n keep those numbers;
 * others are numbered in the order given.
 */
export function makePlan(named: readonly NamedStep[], goal?: string): Plan {
  if (named.length === 0) throw new InputError("The plan has no steps.");
  if (named.length > MAX_PLAN_STEPS) {
    throw new InputError(`The plan has ${named.length} steps; the limit is ${MAX_PLAN_STEPS}.`);
  }
  const numbered = named.every(({ name }) => /^[1-9]\d*$/.test(name) && Number(name) <= named.length);
  const ordered = numbered ? [...named].sort((a, b) => Number(a.name) - Number(b.name)) : named;
  const indexByName = new Map<string, number>();
  for (const { name } of ordered) {
    if (indexByName.has(name)) throw new InputError(`Step ${name} is listed twice.`);
    indexByName.set(name, indexByName.size);
  }
  const steps = ordered.map(({ name, text, duration, after }): PlanStep => {
    if (!(secondsOf(duration, "highest") <= MAX_STEP_SECONDS)) {
      throw new InputError(`Step ${name} takes longer than the limit of ${MAX_STEP_SECONDS} seconds.`);
    }
    const indices = [...new Set(after)].map((earlier) => {
      const index = indexByName.get(earlier);
      if (index !== undefined) return index;
      throw new InputError(`Step ${name} waits for step ${earlier}, which the plan does not have.`);
    });
    return { text: oneLine(text), duration, after: indices.sort((a, b) => a - b) };
  });
  const plan = { goal: oneLine(goal), steps };
  const cycle = findCycle(plan);
  if (cycle) {
    throw new PlanCycleError(
      `The plan has a cycle: ${cycle.map((step) => ordered[step]!.name).join(" -> ")}.`,
    );
  }
  return plan;
}

/** A line break in a step's text would read back as another step. */
function oneLine(text: string | undefined): string | undefined {
  return text?.replace(/\s+/g, " ").trim() || undefined;
}

/** Nodes plus edges, counting START, END and their edges, as the official data does. */
export function planSize(plan: Plan): number {
  const followers = followersOf(plan);
  return plan.steps.reduce(
    (size, { after }, step) => size + 1 + Math.max(after.length, 1) + (followers[step]!.length === 0 ? 1 : 0),
    2,
  );
}

/** Lengths in seconds and edges only, so `60 min` and `1 hour` are one plan. */
export function canonicalPlan({ steps }: Plan): string {
  return steps.map(({ duration, after }) => `${rangeOf(duration).join("-")}<${after.join(",")}`).join(" ");
}
